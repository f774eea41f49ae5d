// What is wrong with the slides as the browser drew them, in words. Empty when nothing is.
const faults = [];
const root = document.documentElement;
const slides = document.querySelectorAll(".slide");
if (!slides.length) faults.push("there are no slides");
if (root.scrollWidth > root.clientWidth) faults.push("the page scrolls sideways");

const outside = (inner, outer) =>
  Math.max(
    outer.left - inner.left,
    inner.right - outer.right,
    outer.top - inner.top,
    inner.bottom - outer.bottom,
  ) > 1;
const deck = document.getElementById("deck").getBoundingClientRect();
let above = deck.top;
for (const slide of slides) {
  const edge = slide.getBoundingClientRect();
  const fault = (what) => faults.push(`${slide.ariaLabel} ${what}`);
  if (Math.abs(edge.width - deck.width) > 1 || outside(edge, deck))
    fault("does not fit the window");
  if (Math.abs(edge.height - (edge.width * 9) / 16) > 1) fault("is not 16:9");
  if (edge.top < above - 1 || edge.top > above + 30) fault("does not follow the one before");
  above = edge.bottom;
  const card = slide.querySelector(".explanation").getBoundingClientRect();
  if (outside(card, edge)) fault("cuts off its card");
  const parts = [...slide.querySelectorAll(".explanation :is(p, .term, .chart)")];
  const shown = parts.map((part) => part.getBoundingClientRect()).filter((box) => box.width);
  if (!shown.length) fault("has an empty card");
  if (shown.some((box) => outside(box, card))) fault("has arithmetic outside its card");
}
return faults;
