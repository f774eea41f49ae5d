// Runs before the first paint, so that a link to another state never flashes the opening picture.
document.documentElement.classList.toggle("linked", location.hash.length > 1);

// Enter can come before the modules do. Left alone, it would reload the page and lose the text.
addEventListener("submit", (event) => {
  if (event.defaultPrevented || !(event.target instanceof Element) || event.target.id !== "ask") return;
  event.preventDefault();
  document.documentElement.classList.add("entered-early");
});
