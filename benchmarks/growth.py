"""Ten times the words should cost at most ten times as much, and long play no more memory."""

from collections.abc import Iterator
from itertools import count

from playwright.sync_api import CDPSession

from benchmarks.harness import WORDS_300, Bench, Figure, median_ms

# Ten minutes of Play show at most 800 beats, at 0.75 s each. The first fill the page's caches.
WARM_BEATS, BEATS = 200, 800
# Next draws and moves a beat as Play does. Here each is cut short after a frame.
STEP = """async (beats) => {
  const stage = document.getElementById("stage");
  let drawn;
  const watch = new MutationObserver(() => drawn());
  watch.observe(stage, { attributes: true });
  for (let k = 0; k < beats; k += 1) {
    await new Promise((done) => {
      drawn = done;
      document.getElementById("next").click();
    });
    await new Promise(requestAnimationFrame);
  }
  watch.disconnect();
}"""


def measure(bench: Bench) -> Iterator[Figure]:
    """The request is the one that opens a run, and no sentence is sent twice."""
    for model, backward in (("reviews-rnn", False), ("reviews-rnn", True), ("reviews-lstm", True)):
        name = model + (", backward" if backward else "")
        short, long = (_cost(bench, model, words, backward=backward) for words in (30, 300))
        for k, unit in enumerate(("ms", "kB")):
            yield Figure(f"{name}: 30 words", short[k], unit)
            yield Figure(f"{name}: 300 words", long[k], unit)
            yield Figure(f"{name}: growth in {unit}", long[k] / short[k], "×", at_most=10)
    with bench.page("reviews-rnn", sentence=WORDS_300) as page:
        session = page.context.new_cdp_session(page)
        page.evaluate(STEP, WARM_BEATS)
        heap, nodes = _held(session)
        page.evaluate(STEP, BEATS)
        heap_after, nodes_after = _held(session)
    yield Figure(f"browser's heap after {WARM_BEATS} beats", heap, "MB")
    yield Figure(f"browser's heap, {BEATS} beats later", heap_after, "MB", at_most=1.1 * heap)
    yield Figure(f"DOM nodes after {WARM_BEATS} beats", nodes, "")
    yield Figure(f"DOM nodes, {BEATS} beats later", nodes_after, "", at_most=1.1 * nodes)


def _cost(bench: Bench, model: str, words: int, *, backward: bool) -> tuple[float, float]:
    rest, serial = " ".join(WORDS_300.split()[1:words]), count()

    def post() -> bytes:
        recipe = {"model": model, "sentence": f"{next(serial)} {rest}", "backward": backward}
        return bench.post("storyboard", **recipe, beats=[0, 1])

    return median_ms(post, 9), len(post()) / 1e3


def _held(session: CDPSession) -> tuple[float, int]:
    session.send("HeapProfiler.collectGarbage")
    heap = session.send("Runtime.getHeapUsage")["usedSize"] / 1e6
    return heap, session.send("Memory.getDOMCounters")["nodes"]
