// On the static site, each request to Python first goes to the file host, which answers nothing.
// Tests can then watch it and hold it back, as they do with a request to the server.
const { postMessage } = Worker.prototype;
Worker.prototype.postMessage = async function (asked) {
  if (asked.route) await fetch(`api/${asked.route}`, { method: "POST", body: asked.body });
  postMessage.call(this, asked);
};
