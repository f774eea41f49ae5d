"""How smoothly each shipped model plays."""

from collections.abc import Iterator

from benchmarks.harness import SHORT, WORDS_25, Bench, Figure
from webapp.models.catalogue import TITLES, shipped

SECONDS = 5
FRAME_GAPS = """async (seconds) => {
  const frame = () => new Promise(requestAnimationFrame);
  const times = [await frame()];
  document.getElementById("play").click();
  while (times.at(-1) - times[0] < 1000 * seconds) times.push(await frame());
  return times.slice(1).map((time, k) => time - times[k]);
}"""


def measure(bench: Bench) -> Iterator[Figure]:
    """Play the busiest stretch: for a long sentence, a word a beat with the window gliding."""
    for model in TITLES:
        long = not model.startswith("lecture")
        beat = 34 if long and shipped(model).network.cell else 3
        with bench.page(model, sentence=WORDS_25 if long else SHORT, beat=beat) as page:
            gaps = page.evaluate(FRAME_GAPS, SECONDS)
        smooth = sum(gap < 25 for gap in gaps) / len(gaps)
        yield Figure(f"{model}: frame rate", 1000 * len(gaps) / sum(gaps), "fps", at_least=55)
        yield Figure(f"{model}: frames under 25 ms", 100 * smooth, "%")
