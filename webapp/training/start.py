"""Both ends of a run: settling its network, words and plan, and making a model of its result."""

import msgspec

from webapp import limits
from webapp.errors import Refusal
from webapp.explain.running import model_of
from webapp.models.model import Lexicon, Model, Tokeniser
from webapp.training.checkpoint import DAMAGED, Checkpoint, pack
from webapp.training.labellers import fit_labeller
from webapp.training.plan import Plan, Schedule
from webapp.training.regimes import habits, plan_for
from webapp.training.suited import check_suits
from webapp.training.survey import KINDS, Choices, Survey
from webapp.training.trainer import Progress
from webapp.training.writers import fit_writer

DECIMALS = 5


class Start(msgspec.Struct):
    """A run, ready for its first task."""

    plan: Plan
    progress: Progress
    vocabulary: list[str]
    stop_words: list[str]
    split_unspaced: bool
    # The model's classes, and which of them each of the data's classes is.
    classes: list[str]
    units: list[int]
    # The words worth drawing, with their places in the vocabulary.
    shown: list[tuple[int, str]]
    steps: int
    tasks: int
    # The task to jump to in order to finish early.
    last_measure: int
    notes: list[str]
    # The data's words that are left out so that they carry no sentiment.
    neutral: list[str]
    # As in `Fitted`: what training would change in the user's own network.
    changes: list[str]
    names_differ: bool
    tokeniser: Tokeniser = "words"
    end_mark: str = ""

    def lexicon(self) -> Lexicon:
        """The words of the network being trained."""
        return Lexicon(
            self.vocabulary, self.stop_words, self.split_unspaced, self.tokeniser, self.end_mark
        )


def start(choices: Choices, survey: Survey, most_weights: int | None = None) -> Start:
    """Fit a network to the data, and settle what the user left open."""
    _check(choices, survey)
    own = model_of(choices.network).model if choices.network else None
    if own:
        check_suits(own, survey.by)
    fit = fit_writer if survey.by else fit_labeller
    fitted, regime = fit(own, choices, survey, most_weights)
    plan, lexicon = plan_for(fitted, regime, choices, survey), fitted.model.lexicon
    schedule = Schedule(plan)
    return Start(
        plan=plan,
        progress=Progress(pack(fitted.model.network)),
        vocabulary=lexicon.vocabulary,
        stop_words=lexicon.stop_words,
        split_unspaced=lexicon.split_unspaced,
        tokeniser=lexicon.tokeniser,
        end_mark=lexicon.end_mark,
        classes=fitted.model.labels,
        units=fitted.units,
        shown=fitted.shown,
        steps=schedule.steps,
        tasks=schedule.length,
        last_measure=schedule.last_measure,
        notes=fitted.notes + habits(plan),
        neutral=fitted.neutral,
        changes=fitted.changes,
        names_differ=fitted.names_differ,
    )


def finish(run: Start, name: str) -> Model:
    """The model of a run as it stands."""
    network = Checkpoint(run.plan, run.progress.memory).network
    if network.layers[0].width != len(run.vocabulary):
        raise Refusal(DAMAGED)
    for layer in network.layers:
        # Adding zero turns −0.0 into 0.0.
        layer.arrays = {key: array.round(DECIMALS) + 0.0 for key, array in layer.arrays.items()}
    return Model(network, run.lexicon(), run.classes, name)


def _check(choices: Choices, survey: Survey) -> None:
    if survey.by:
        is_whole = bool(survey.counts and survey.held_out)
    else:
        is_whole = len(survey.classes) > max(1, *(target for _, target in survey.sample))
    if not is_whole:
        raise Refusal(DAMAGED)
    limits.check(len(survey.classes), limits.CLASSES, "The data", "classes")
    letters = sum(map(len, survey.classes))
    limits.check(letters, limits.CLASS_CHARACTERS, "The list of labels", "characters")
    if choices.cell not in KINDS:
        raise Refusal(f"There is no cell “{choices.cell[:20]}”. Use one of: {', '.join(KINDS)}.")
