"""Two sentences through each of two models: what the page asks for, and what it gets."""

from typing import Annotated

import msgspec
from msgspec import Meta

from webapp.compare.captions import caption
from webapp.compare.drawing import draw
from webapp.compare.pair import NAMES, Pair, check_comparable
from webapp.drawing.picture import Picture
from webapp.drawing.wording import listing
from webapp.errors import Refusal
from webapp.explain.recipe import Page, Recipe, Viewport
from webapp.explain.running import run_recipe
from webapp.models.catalogue import AUTO, Choice, choose
from webapp.models.format import ModelFile
from webapp.runs.checked import CheckedRun

SHORTEST = 340  # two runs do not fit in less


class ComparisonRequest(msgspec.Struct):
    """`auto` is a feedforward network as the first model, and a recurrent one as the second."""

    sentences: Annotated[list[str], Meta(min_length=2, max_length=2)]
    models: Annotated[list[str | ModelFile], Meta(min_length=2, max_length=2)] = msgspec.field(
        default_factory=lambda: [AUTO, AUTO]
    )
    # The viewport for one model's picture.
    viewport: Viewport = Viewport(590, 440)


class ComparedModel(msgspec.Struct):
    """One model's half of the page. `name` is empty for a model that is not shipped."""

    name: str
    title: str
    page: Page
    headline: str
    reason: str
    note: str
    picture: Picture


class Comparison(msgspec.Struct):
    """Both halves, in the order asked for."""

    models: list[ComparedModel]


def compare(request: ComparisonRequest) -> Comparison:
    """Run, draw and describe all four runs, or say which of them cannot be made."""
    viewport = Viewport(request.viewport.width, max(request.viewport.height, SHORTEST))
    halves = []
    for place, model in enumerate(request.models):
        choice = _choose(model, request.sentences, feedforward=place == 0)
        title = choice.model.name or "Your network"
        if not choice.model.lexicon.vocabulary:
            raise Refusal(f"“{title[:60]}” reads numbers, not words. Choose another model.")
        check_comparable(choice.model, title)
        pair = Pair([_run(choice, *named) for named in zip(NAMES, request.sentences, strict=True)])
        picture = draw(pair, viewport)
        page: Page = "recurrent" if pair.recurrent else "feedforward"
        halves.append(ComparedModel(choice.name, title, page, *caption(pair), _note(pair), picture))
    return Comparison(halves)


def _choose(model: str | ModelFile, sentences: list[str], *, feedforward: bool) -> Choice:
    """`auto` keeps to the five-word model only when both sentences allow it."""
    if model != AUTO:
        return choose(model, None)
    choices = [choose(model, sentence, feedforward=feedforward) for sentence in sentences]
    return max(choices, key=lambda choice: len(choice.model.lexicon.vocabulary))


def _run(choice: Choice, name: str, sentence: str) -> CheckedRun:
    try:
        run = run_recipe(Recipe(sentence=sentence), choice.model)
        run.check_drawable(None)
    except Refusal as refusal:
        raise Refusal(f"Sentence {name}: {refusal}") from refusal
    return run


def _note(pair: Pair) -> str:
    """The words that the network does not read."""
    tokens = [token for run in pair.runs for token in run.tokens]
    notes = [
        f"{label}: {listing(words, 2)}."
        for status, label in (("stop", "Dropped"), ("unknown", "Unknown"))
        if (words := [token.word for token in tokens if token.status == status])
    ]
    return " ".join(notes)
