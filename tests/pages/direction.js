// The lines that hold someone's text, and those of them in which ours is not drawn from left to right.
(selector) => {
  const theirs = /[\u0590-\u08ff]|evil/;
  const lines = [...document.querySelectorAll(selector)].filter((line) =>
    theirs.test(line.textContent),
  );
  const disordered = lines.filter((line) => {
    const boxes = [];
    const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      for (const { index } of walker.currentNode.data.matchAll(
        /[!-~“”←]|[\u0590-\u08ff]+(?: [\u0590-\u08ff]+)*/g,
      )) {
        const range = new Range();
        range.setStart(walker.currentNode, index);
        range.setEnd(walker.currentNode, index + 1);
        boxes.push(range.getBoundingClientRect());
      }
    }
    return boxes
      .slice(1)
      .some((box, k) => Math.abs(box.top - boxes[k].top) < 3 && box.left < boxes[k].left - 1);
  });
  return { lines: lines.length, disordered: disordered.map((line) => line.textContent) };
};
