// In a tab that `unrolled.show` opened: tells the script behind it when it may end.
{
  const name = crypto.randomUUID();
  const tell = (/** @type {string} */ event) => navigator.sendBeacon(`/tab/${event}/${name}`);
  tell("opened");
  addEventListener("pageshow", ({ persisted }) => persisted && tell("opened"));
  addEventListener("pagehide", () => tell("closed"));
}
