// Runs before the first paint, so that a link to another state never flashes the opening picture,
// nor a remembered choice the usual look.
{
  const { classList, dataset } = document.documentElement;
  classList.toggle("linked", location.hash.length > 1 || /[?&]lesson=/.test(location.search));
  classList.toggle("presenting", /[?#&]present=1/.test(location.search + location.hash));
  classList.toggle("arithmetic", /[#&](arithmetic=1|select=)/.test(location.hash));
  try {
    const theme = localStorage.getItem("unrolled-theme");
    if (theme) dataset.theme = theme;
    if (localStorage.getItem("unrolled-arithmetic") === "open") classList.add("arithmetic");
  } catch {
    // Without storage nothing is remembered.
  }
}

// Enter can come before the modules do. Left alone, it would reload the page and lose the text.
addEventListener("submit", (event) => {
  if (event.defaultPrevented || !(event.target instanceof Element) || event.target.id !== "ask")
    return;
  event.preventDefault();
  document.documentElement.classList.add("entered-early");
});
