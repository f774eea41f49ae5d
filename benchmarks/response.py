"""How long the page takes to answer Enter, Next and the scrubber."""

from collections.abc import Iterator
from statistics import median

from playwright.sync_api import Page

from benchmarks.harness import SHORT, WORDS_25, WORDS_300, Bench, Figure

REPEATS = 7
# The clock stops in the first task after the frame that holds the new picture.
TIMED = """async ([action, argument]) => {
  const $ = (id) => document.getElementById(id);
  const drawn = new Promise((done) => new MutationObserver(done).observe($("stage"), { attributes: true }));
  const start = performance.now();
  if (action === "enter") {
    $("sentence").value = argument;
    $("ask").requestSubmit();
  } else if (action === "scrub") {
    $("scrub").value = Math.round(argument * $("scrub").max);
    $("scrub").dispatchEvent(new Event("input"));
  } else $(action).click();
  await drawn;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const elapsed = performance.now() - start;
  if ($("play").ariaLabel === "Pause") $("play").click();
  await new Promise((done) => setTimeout(done, 150));
  return elapsed;
}"""  # noqa: E501


def _median(page: Page, action: str, arguments: list[str] | list[float]) -> float:
    return median(float(page.evaluate(TIMED, [action, argument])) for argument in arguments)


def measure(bench: Bench) -> Iterator[Figure]:
    """Each Enter replaces a different sentence, and each scrub lands on a beat not yet seen."""
    for model, sentence, target in [
        ("lecture", SHORT, 100),
        ("reviews-rnn", WORDS_25, 200),
        ("reviews-rnn", WORDS_300, None),
    ]:
        name = f"{model}, {len(sentence.split())} words"
        rest = sentence.split(maxsplit=1)[1]
        sentences = [f"{('bad', 'good')[k % 2]} {rest}" for k in range(REPEATS)]
        places = [1 - k / REPEATS for k in range(REPEATS)]
        with bench.page(model) as page:
            yield Figure(f"{name}: Enter", _median(page, "enter", sentences), "ms", at_most=target)
            yield Figure(f"{name}: scrub", _median(page, "scrub", places), "ms")
            yield Figure(f"{name}: Next", _median(page, "next", places), "ms")
