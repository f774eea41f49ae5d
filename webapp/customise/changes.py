"""What the Customise page's controls do to a recipe. Weights are kept wherever they still fit."""

from dataclasses import replace

import msgspec

from webapp.customise.pasting import targets
from webapp.errors import Refusal
from webapp.explain.cells import VIEWS
from webapp.explain.recipe import Recipe
from webapp.explain.running import model_of
from webapp.explain.stories import build_story
from webapp.models.design import Design, build, design_of
from webapp.models.edits import edited
from webapp.models.format import ModelFile, dump, written
from webapp.models.model import Model

# A longer paste becomes part of the model, which keeps the link short.
LONGEST_EDIT = 2_000
LONGEST_RECORD = 50_000


class Settings(msgspec.Struct):
    """What the controls show for the network on screen."""

    design: Design
    # The place and the title of each matrix that can be pasted over.
    matrices: list[tuple[str, str]]
    reads_words: bool
    width: int
    # What to type as the first state; empty for a feedforward network.
    first_state: str
    # For each other kind of cell that has several forms, the one that suits the notation.
    variants: dict[str, int]


class Change(msgspec.Struct):
    """What the page switches to. Without a model, the one on screen stays."""

    edits: list[str]
    model: ModelFile | None = None
    # Set for a network with new weights, along with an input that it can run.
    fresh: bool = False
    sentence: str | None = None
    numbers: str | None = None


class Redesign(msgspec.Struct):
    """The form before and after a change."""

    recipe: Recipe
    before: Design
    after: Design


class Paste(msgspec.Struct):
    """A matrix as typed, and the place of the one that it replaces."""

    recipe: Recipe
    place: str
    text: str


def settings(recipe: Recipe) -> Settings:
    """Describe the recipe's network."""
    model = model_of(recipe).model
    places = [
        (target.place, f"{target.title}, {written(target.shape)}")
        for target in targets(build_story(recipe, model))
    ]
    cell = model.network.cell
    zeros = ""
    if cell and not model.network.both_ways:
        zeros = "\n".join(" ".join("0" * cell.units) for _ in cell.state_names)
    width = model.network.layers[0].width
    design = design_of(model)
    variants = {
        kind: 0 if recipe.notation == "rows" else view.book_variant
        for kind, view in VIEWS.items()
        if view.variants and kind != design.cell
    }
    return Settings(design, places, bool(model.lexicon.vocabulary), width, zeros, variants)


def redesign(request: Redesign) -> Change:
    """Activations become edits, names and stop words keep the weights, and the rest rebuilds."""
    recipe, before, after = request.recipe, request.before, request.after
    base = _unedited(recipe)
    layers = edited(base, recipe.edits).network.layers
    same_input = (after.source, after.sentences) == (before.source, before.sentences)
    lexicon = after.lexicon(base.lexicon if same_input else None)
    plan = after.plan(len(lexicon.vocabulary))
    shapes = [(type(layer), layer.units, layer.backward) for layer in layers]
    if (
        (lexicon.vocabulary, lexicon.tokeniser) != (base.lexicon.vocabulary, base.lexicon.tokeniser)
        or (after.seed, after.width, after.variant) != (before.seed, before.width, before.variant)
        or [(each.kind, each.units, each.backward) for each in plan] != shapes
    ):
        return _start(build(after, lexicon), recipe, base, after.sentences)
    edits = recipe.edits + [
        f"{number}.activation:{planned.activation}"
        for number, (layer, planned) in enumerate(zip(layers, plan, strict=True), 1)
        if layer.activation != planned.activation
    ]
    named = [(each.stop_words, each.labels(), each.has_step_outputs) for each in (before, after)]
    if named[0] == named[1]:
        return Change(edits)
    network = replace(base.network, every_step=after.has_step_outputs and bool(base.network.cell))
    changed = replace(base, network=network, lexicon=lexicon, labels=after.labels(), name="")
    return Change(edits, dump(changed))


def paste(request: Paste) -> Change:
    """Replace one matrix, given the way round that the notation displays it."""
    recipe, base = request.recipe, _unedited(request.recipe)
    story = build_story(recipe, model_of(recipe).model)
    target = {target.place: target for target in targets(story)}.get(request.place)
    if target is None:
        raise Refusal("This network has no such matrix. Choose one from the list.")
    pasted = target.edits(request.text)
    edits, length = [*recipe.edits, *pasted], sum(len(edit.partition(":")[2]) for edit in pasted)
    model = edited(base, edits)
    # While some weights are still random, the edits are the record of which ones are not.
    if length <= LONGEST_EDIT or (model.untrained and length <= LONGEST_RECORD):
        return Change(edits)
    return Change([], dump(replace(model, name="")))


def _unedited(recipe: Recipe) -> Model:
    return model_of(msgspec.structs.replace(recipe, edits=[], cut=False)).model


def _start(model: Model, recipe: Recipe, old: Model, sentences: str) -> Change:
    """Go to a new network, with the input on screen if the network can make something of it."""
    change = Change([], dump(model), fresh=True, sentence=recipe.sentence)
    words = model.lexicon.vocabulary
    fits = model.network.layers[0].width == old.network.layers[0].width
    if not words or (recipe.numbers and words == old.lexicon.vocabulary):
        change.numbers = (recipe.numbers or "") if fits else ""
    elif words != old.lexicon.vocabulary:
        first_line = sentences.strip().partition("\n")[0][:120]
        for sentence in (recipe.sentence or "", first_line, model.lexicon.joined(words[:4])):
            statuses = {token.status for token in model.lexicon.tokens(sentence)}
            if statuses - {"stop"} == {"known"}:
                change.sentence = sentence
                break
    return change
