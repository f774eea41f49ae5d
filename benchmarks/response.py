"""How long the page takes to answer each thing that a user does."""

from collections.abc import Iterator, Sequence
from statistics import median

from playwright.sync_api import Page

from benchmarks.harness import SHORT, WORDS_25, WORDS_300, Bench, Figure
from benchmarks.playing import longest_input
from webapp.models.catalogue import shipped

REPEATS = 5
# The model, the input, whether it runs backward too, and the weight to edit.
CASES = [
    ("lecture", SHORT, 0, "1.U.0.0.0"),
    ("reviews-rnn", WORDS_25, 0, "2.U.0.0.0"),
    ("reviews-rnn", WORDS_300, 0, "2.U.0.0.0"),
    ("reviews-rnn", WORDS_300, 1, "2.U.0.0.0"),
    ("reviews-lstm", WORDS_300, 0, "2.U_f.0.0.0"),
    ("reviews-lstm", WORDS_300, 1, "2.U_f.0.0.0"),
    ("lecture-stacked", SHORT, 0, "2.U.0.0.0"),
    ("names", "mar ann", 0, "1.U.0.0.0"),
    ("reviews-writer", SHORT, 0, "2.U_z.0.0.0"),
    ("reviews-writer", longest_input("reviews-writer"), 0, "2.U_z.0.0.0"),
    ("tags-both-ways", WORDS_25, 0, "3.U_z.0.0.0"),
    ("tags-both-ways", longest_input("tags-both-ways"), 0, "3.U_z.0.0.0"),
]
# The clock stops in the first task after the frame that holds the new picture.
TIMED = """async ([action, argument]) => {
  const $ = (id) => document.getElementById(id);
  const set = (id, value) => Object.assign($(id), { value }).dispatchEvent(new Event("input"));
  // The keyboard's cursor finds another neuron each time.
  $("cursor").focus();
  $("cursor").dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowUp" }));
  const neuron = $("cursor").getBoundingClientRect();
  const actions = {
    Enter: () => set("sentence", argument) && $("ask").requestSubmit(),
    scrub: () => set("scrub", Math.round(argument * $("scrub").max)),
    Next: () => $("next").click(),
    Back: () => $("back").click(),
    "click a neuron": () => {
      const { x, y, width, height } = neuron;
      $("stage").dispatchEvent(new MouseEvent("click", { clientX: x + width / 2, clientY: y + height / 2 }));
    },
    temperature: () => set("temperature", argument),
    "edit a weight": () => set("weight", argument),
  };
  const drawn = new Promise((done) => new MutationObserver(done).observe($("stage"), { attributes: true }));
  const start = performance.now();
  actions[action]();
  await Promise.race([drawn, new Promise((_, fail) => setTimeout(fail, 5000, `${action} drew nothing: ${location.hash}`))]);
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const elapsed = performance.now() - start;
  if ($("play").ariaLabel === "Pause") $("play").click();
  await new Promise((done) => setTimeout(done, 150));
  return elapsed;
}"""  # noqa: E501


def _median(page: Page, action: str, arguments: Sequence[str | float]) -> float:
    return median(float(page.evaluate(TIMED, [action, argument])) for argument in arguments)


def measure(bench: Bench) -> Iterator[Figure]:
    """Each Enter replaces a different sentence, and each scrub lands on a beat not yet seen."""
    places = [0.9 - 0.5 * k / REPEATS for k in range(REPEATS)]
    for model, sentence, backward, weight in CASES:
        name = f"{model}, {len(sentence.split())} words" + (", backward" if backward else "")
        with bench.page(model, sentence=sentence, backward=backward) as page:
            for action in ("scrub", "Next", "Back", "click a neuron"):
                yield Figure(f"{name}: {action}", _median(page, action, places), "ms", at_most=100)
            if shipped(model).writes:
                time = _median(page, "temperature", [0.5 + k / 10 for k in range(REPEATS)])
                yield Figure(f"{name}: temperature", time, "ms", at_most=100)
            beat = page.get_attribute("#stage", "data-beat") or 0
        with bench.page(
            model, sentence=sentence, backward=backward, beat=beat, select=weight
        ) as page:
            time = _median(page, "edit a weight", places)
            yield Figure(f"{name}: edit a weight", time, "ms", at_most=100)
            if not backward:
                rest = sentence.split(maxsplit=1)[1]
                sentences = [f"{('bad', 'good')[k % 2]} {rest}" for k in range(REPEATS)]
                yield Figure(f"{name}: Enter", _median(page, "Enter", sentences), "ms")
