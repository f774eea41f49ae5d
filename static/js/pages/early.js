// Runs before the first paint, so that a link to another state never flashes the opening picture,
// nor the dark theme the light one.
document.documentElement.classList.toggle(
  "linked",
  location.hash.length > 1 || /[?&]lesson=/.test(location.search),
);
document.documentElement.classList.toggle("presenting", /[#&]present=1/.test(location.hash));
try {
  if (localStorage.getItem("unrolled-theme") === "dark")
    document.documentElement.dataset.theme = "dark";
} catch {
  // Without storage the theme is the light one.
}

// Enter can come before the modules do. Left alone, it would reload the page and lose the text.
addEventListener("submit", (event) => {
  if (event.defaultPrevented || !(event.target instanceof Element) || event.target.id !== "ask")
    return;
  event.preventDefault();
  document.documentElement.classList.add("entered-early");
});
