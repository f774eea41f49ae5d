"""From a recipe to its story."""

from itertools import product

from webapp.engine.layers import Embedding
from webapp.errors import Refusal
from webapp.explain.cells import VIEWS
from webapp.explain.notation import STYLES, Notation
from webapp.explain.recipe import Recipe
from webapp.explain.restated import restated
from webapp.explain.script.backward import backward_beats
from webapp.explain.script.forward import forward_beats
from webapp.explain.story import Story
from webapp.models.address import Address
from webapp.models.catalogue import Choice, choose
from webapp.models.edits import edited
from webapp.models.model import Model
from webapp.runs.checked import FirstState, Reading, Rows, read
from webapp.runs.derivatives import Derivatives
from webapp.text.matrices import parse_matrix


def model_of(recipe: Recipe) -> Choice:
    """The recipe's model, with its edits made."""
    sentence = recipe.sentence if recipe.numbers is None else None
    choice = choose(recipe.model, sentence, feedforward=recipe.page == "feedforward")
    return choice._replace(model=edited(choice.model, recipe.edits, cut=recipe.cut))


def build_story(recipe: Recipe, model: Model) -> Story:
    """The story of a recipe run through its model."""
    network = model.network
    before = network.layers[: max(0, network.depth_in_time - 1)]
    if not all(isinstance(layer, Embedding) for layer in before):
        raise Refusal(
            "The stage draws one recurrent layer, with at most an embedding before it. "
            "Remove the other layers before it, or run this model with “unrolled trace”."
        )
    rows = _rows(recipe, model)
    sentence = recipe.sentence if rows is None else None
    reading = read(model, sentence, rows, _first_state(recipe, model))
    reading = restated(reading, recipe.notation)
    targets = _targets(reading, recipe.target)
    view = VIEWS[network.cell.kind] if network.cell else None
    story = Story(
        recipe,
        reading,
        Notation(STYLES[recipe.notation], network, view.symbols if view else {}),
        targets,
        reading.loss(targets) if targets else None,
        [Address.parse(text) for text in recipe.pinned],
        view,
    )
    story.beats = list(forward_beats(story))
    if recipe.backward and story.loss:
        story.gradients = reading.gradients(story.loss)
    reading.check_drawable(story.gradients)
    if story.gradients:
        story.derivatives = Derivatives(reading.run)
        story.beats += backward_beats(story)
    return story


def _rows(recipe: Recipe, model: Model) -> Rows | None:
    """The numbers to run, if not a sentence. Where none are typed yet, some to start from."""
    if recipe.numbers:
        return parse_matrix(recipe.numbers, "The input")
    if recipe.numbers is None and model.lexicon.vocabulary:
        return None
    width = model.network.layers[0].width
    if width > 64:
        raise Refusal(
            f"This network takes {width:,} numbers in each row, too many to type. "
            "Choose a smaller one, or build one under Customise."
        )
    if width <= 2:
        return [list(row) for row in product((0.0, 1.0), repeat=width)]
    return [[float(i == j) for j in range(width)] for i in range(3)]


def _first_state(recipe: Recipe, model: Model) -> FirstState | None:
    """A row for each part of the state, in the cell's order."""
    cell = model.network.cell
    if not recipe.first_state.strip() or cell is None:
        return None
    rows = parse_matrix(recipe.first_state, "The first state")
    if len(rows[0]) == 1 < cell.units:
        rows = [[row[0] for row in rows]]
    if len(rows) > len(cell.state_names):
        names = " and ".join(cell.state_names)
        raise Refusal(f"The first state has {len(rows)} rows, but this layer keeps only {names}.")
    return dict(zip(cell.state_names, rows, strict=False))


def _targets(reading: Reading, given: list[int]) -> list[int]:
    """The true labels: those given, or else the classes that the network favours."""
    run = reading.run
    if not run.classes or reading.knows_nothing or run.output.step:
        return []
    outputs = run.outputs
    lone = outputs.shape[1] < run.classes
    favoured = (outputs[:, 0] >= 1 / 2).astype(int) if lone else outputs.argmax(axis=1)
    return given or favoured.tolist()
