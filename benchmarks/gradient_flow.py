"""How quickly gradient flow follows its sliders, and what a race costs."""

from collections.abc import Iterator
from statistics import median
from time import perf_counter

from benchmarks.harness import LAPTOP, Bench, Figure
from webapp.memory.race import STEPS

# The clock stops in the first task after the frame that holds the new picture.
DRAGGED = """async ([id, value]) => {
  const drawn = new Promise((done) =>
    new MutationObserver(done).observe(document.getElementById("flow"), { attributes: true }));
  const start = performance.now();
  Object.assign(document.getElementById(id), { value }).dispatchEvent(new Event("input"));
  await drawn;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""
OVER = f"() => document.getElementById('race').dataset.step === '{STEPS}'"
PLACES = {"loop": (0.6, 0.85, 1.4, 2.1, 2.8), "bias": (-1, 0.5, 1.75, 2.5, 4)}


def measure(bench: Bench) -> Iterator[Figure]:
    """Each slider goes to places that it has not been at."""
    for gap in (30, 299):
        with bench.browser.new_page(viewport=LAPTOP) as page:
            page.goto(f"{bench.url}/compare#mode=gradients&gap={gap}")
            page.wait_for_selector("#flow[data-sentence]")
            for slider, places in PLACES.items():
                time = median(float(page.evaluate(DRAGGED, [slider, place])) for place in places)
                yield Figure(f"gap {gap}: drag the {slider}", time, "ms", at_most=100)
            began = perf_counter()
            page.get_by_role("button", name="Race these three").click()
            page.wait_for_function(OVER, timeout=120_000)
            yield Figure(f"gap {gap}: the race", perf_counter() - began, "s")
