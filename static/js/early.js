// Runs before the first paint, so that a link to another state never flashes the opening picture.
document.documentElement.classList.toggle("linked", location.hash.length > 1);
