"""The page of the race: what it asks for at each turn, and the charts and words that it gets."""

import msgspec

from webapp.compare.cells import ChartWidth, ComparedCell, Picks, reading_title
from webapp.compare.lane import quantity
from webapp.drawing.wording import count, number, percent, quote
from webapp.explain.recipe import Recipe
from webapp.explain.running import run_recipe
from webapp.memory import race_charts
from webapp.memory.race import STEPS, Race, Runner, line_up, take_turn
from webapp.memory.results import Results, results
from webapp.memory.task import CELLS, Task, as_model, with_gap
from webapp.models.catalogue import AUTO, choose
from webapp.models.format import ModelFile, dump
from webapp.models.model import Model
from webapp.runs.predictions import outputs_so_far
from webapp.training.resting import Stopwatch


class RaceRequest(Task):
    """Without a `race`, it lines one up. A model that is not `auto` reads in its runner's place."""

    race: Race | None = None
    models: Picks = msgspec.field(default_factory=lambda: [AUTO] * len(CELLS))
    width: ChartWidth = 600


class RaceReply(msgspec.Struct):
    """The race after one more turn. `curves` is HTML."""

    race: Race
    sentence: str
    opinions: tuple[str, str]
    curves: str
    headline: str
    reason: str
    cells: list[ComparedCell]
    recorded: Results
    # The trained networks, once it is over.
    trained: list[ModelFile]
    # How long to leave the server to others before the next turn, in seconds.
    rest: float


def run_race(request: RaceRequest) -> RaceReply:
    """Take a turn, and show where the three stand."""
    stopwatch = Stopwatch()
    race = take_turn(request, request.race) if request.race else line_up(request)
    runners = [
        as_model(network, f"The race’s {title}")
        for title, network in zip(CELLS.values(), race.networks(request), strict=True)
    ]
    cells = []
    for picked, model, runner in zip(request.models, runners, race.runners, strict=True):
        if picked == AUTO:
            cells.append(_reading(request, "", model, _standing(race, runner)))
        else:
            choice = choose(picked, None)
            cells.append(_reading(request, choice.name, choice.model, "Not in the race."))
    return RaceReply(
        race=race,
        sentence=request.sentence,
        opinions=request.opinions,
        curves=race_charts.learning_curves(race),
        headline=_headline(race, request.gap),
        reason=_in_general(request) if race.is_over else "All three learn from the same sentences.",
        cells=cells,
        recorded=results(),
        trained=[dump(model) for model in runners] if race.is_over else [],
        rest=stopwatch.rest(),
    )


def _standing(race: Race, runner: Runner) -> str:
    if runner.learned_at is not None:
        return f"Learned in {count(runner.learned_at, 'step')}."
    state = "Did not learn" if race.is_over else "Learning" if race.step else "Untrained"
    return f"{state}: {runner.accuracy[-1]:.0%} right."


def _reading(request: RaceRequest, name: str, model: Model, standing: str) -> ComparedCell:
    """One model on two sentences that differ in their first word alone."""
    title = reading_title(model)
    own, other = (
        run_recipe(Recipe(sentence=with_gap(opinion, request.gap)), model)
        for opinion in request.opinions
    )
    unit = int(own.outputs[0].argmax())
    courses = {run.tokens[0].word: outputs_so_far(run)[:, unit] for run in (own, other)}
    written = percent if own.classes else number
    ends = [f"{written(float(course[-1]))} after {quote(word)}" for word, course in courses.items()]
    reason = f"In the end {quantity(own)} is {' and '.join(ends)}."
    words = [token.word for token in own.tokens]
    chart = race_charts.readings(courses, own.places, words, request.width)
    return ComparedCell(name, title, standing, reason, chart)


def _headline(race: Race, gap: int) -> str:
    across = f"a gap of {count(gap, 'word')}"
    if not race.is_over:
        return f"Step {race.step} of {STEPS}: learning across {across}."
    titles = dict(zip(CELLS.values(), race.runners, strict=True))
    learned = [f"the {title}" for title, runner in titles.items() if runner.learned_at is not None]
    failed = [f"the {title}" for title, runner in titles.items() if runner.learned_at is None]
    if not failed:
        return f"With this seed, all three learn across {across}."
    if not learned:
        return f"With this seed, none learns across {across} in {STEPS} steps."
    does = "does" if len(failed) == 1 else "do"
    learn = "learns" if len(learned) == 1 else "learn"
    return (
        f"With this seed, {' and '.join(learned)} {learn} across {across}, "
        f"and {' and '.join(failed)} {does} not."
    )


def _in_general(task: Task) -> str:
    usual, claim = Task(), "Gates help a network learn across a long gap."
    if task.bias < usual.bias:
        return (
            f"{claim} Training changes the gates, so a poor start can still win. Try other seeds."
        )
    if (task.loop, task.bias) != (usual.loop, usual.bias):
        return f"{claim} One race is one case: try other seeds."
    nearest = min(results(), key=lambda gap: abs(gap - task.gap))
    recorded = results()[nearest]
    scores = ", ".join(f"{CELLS[kind]} {sum(seeds)}" for kind, seeds in recorded.items())
    return f"{claim} Seeds that learn a gap of {nearest}, out of {len(recorded['rnn'])}: {scores}."
