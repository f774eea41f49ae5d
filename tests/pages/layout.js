// What is wrong with the page's layout as the browser drew it, in words. Empty when nothing is.
(smallest) => {
  const faults = [];
  const root = document.documentElement;
  const compact = innerWidth < 700 || innerHeight < 500;
  if (root.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  if (innerWidth >= 1024 && root.scrollHeight > innerHeight) faults.push("the page scrolls");

  /** Each visible piece of text in an element, boxed about as tightly as its ink. */
  const texts = (holder) => {
    const found = [];
    const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      const parent = node.parentElement;
      const text = node.data.replaceAll("\u200b", "").trim();
      if (!text || !parent.checkVisibility({ visibilityProperty: true })) continue;
      const size = parseFloat(getComputedStyle(parent).fontSize);
      if (size < smallest - 0.05) faults.push(`“${text}” is ${size} px`);
      const range = new Range();
      range.selectNode(node);
      for (const { left, right, top, bottom } of range.getClientRects()) {
        const middle = (top + bottom) / 2;
        const lists = [parent.closest(".listed, .influence"), compact && parent.closest("#sheet")];
        if (lists.some((list) => list && bottom > list.getBoundingClientRect().bottom)) continue; // reached by scrolling
        const line = parent.closest("text, math") ?? node;
        found.push({
          text,
          line,
          left,
          right,
          top: middle - 0.36 * size,
          bottom: middle + 0.36 * size,
        });
      }
    }
    return found;
  };
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;

  let measured = 0;
  const holders = [
    ".scene, .narration, #sheet, .half .explanation, .timeline, #cells :is(.lane, .scores)",
    ".presenting :is(#lesson, #drawer, #trainer .card, .task, .flow, .race)",
  ];
  for (const holder of document.querySelectorAll(holders.join())) {
    // Presenting moves the timeline's buttons up beside the sentence.
    const edge = (
      holder.matches(".presenting .timeline") ? document.body : holder
    ).getBoundingClientRect();
    const found = texts(holder);
    measured += found.length;
    found.forEach((a, k) => {
      const outside = Math.max(
        edge.left - a.left,
        a.right - edge.right,
        edge.top - a.top,
        a.bottom - edge.bottom,
      );
      if (outside > 1) faults.push(`“${a.text}” sticks out of ${holder.id || holder.className}`);
      for (const b of found.slice(k + 1)) {
        if (a.line !== b.line && overlap(a, b)) faults.push(`“${a.text}” overlaps “${b.text}”`);
      }
    });
  }
  if (!measured) faults.push("there is no text to measure");
  return faults;
};
