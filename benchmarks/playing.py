"""How smoothly each shipped model plays 300 words, forward and backward, and on a slow CPU."""

import json
from collections.abc import Iterator

from benchmarks.harness import WORDS_300, Bench, Figure
from webapp.models.catalogue import TITLES, shipped

SECONDS = 2
SLOWDOWN = 4
FRAME_GAPS = """async (seconds) => {
  const frame = () => new Promise(requestAnimationFrame);
  const play = document.getElementById("play");
  const times = [await frame()];
  play.click();
  while (times.at(-1) - times[0] < 1000 * seconds) times.push(await frame());
  if (play.ariaLabel === "Pause") play.click();
  return times.slice(1).map((time, k) => time - times[k]);
}"""


def measure(bench: Bench) -> Iterator[Figure]:
    """Play from the middle of each pass, where a word takes one beat and the window glides."""
    for model in TITLES:
        sentence = longest_input(model)
        page_name = "recurrent" if shipped(model).network.cell else "feedforward"
        recipe = {"model": model, "sentence": sentence, "page": page_name, "backward": True}
        outline = json.loads(bench.post("storyboard", **recipe))["outline"]
        verdict, beats = outline["verdict_beat"], len(outline["seconds"])
        for direction, beat in (("forward", verdict // 2), ("backward", (verdict + beats) // 2)):
            with bench.page(model, sentence=sentence, backward=1, beat=beat) as page:
                page.wait_for_timeout(200)
                gaps = page.evaluate(FRAME_GAPS, SECONDS)
                session = page.context.new_cdp_session(page)
                session.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
                slow = page.evaluate(FRAME_GAPS, SECONDS)
            name, smooth = f"{model}, {direction}", sum(gap < 25 for gap in gaps) / len(gaps)
            yield Figure(f"{name}: frame rate", _rate(gaps), "fps", at_least=55)
            yield Figure(f"{name}: frames under 25 ms", 100 * smooth, "%", at_least=95)
            yield Figure(f"{name}: CPU slowed {SLOWDOWN}×", _rate(slow), "fps", at_least=30)


def longest_input(model: str) -> str:
    """300 words that the model knows, since an unknown word sends no pulses."""
    lexicon = shipped(model).lexicon
    words = [word for word in lexicon.vocabulary if word != lexicon.end_mark]
    if not 0 < len(words) < 100:
        words = lexicon.split(WORDS_300)
    return lexicon.joined((words * 300)[:300])


def _rate(gaps: list[float]) -> float:
    return 1000 * len(gaps) / sum(gaps)
