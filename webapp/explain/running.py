"""From a recipe to its model, and to the run of that model on its input."""

from itertools import product

from webapp import limits
from webapp.engine.layers import Dense
from webapp.engine.network import Network
from webapp.errors import Refusal
from webapp.explain.recipe import Recipe
from webapp.launch import advised
from webapp.models.catalogue import Choice, choose
from webapp.models.edits import edited
from webapp.models.model import Model
from webapp.runs.checked import CheckedRun, FirstState, Rows, run_model, run_writer
from webapp.runs.writing import Write
from webapp.text.matrices import parse_matrix

# An input this narrow starts as a truth table, and a wider one as this many one-hot rows.
TRUTH_TABLE_WIDTH, EXAMPLE_ROWS = 2, 3


def model_of(recipe: Recipe) -> Choice:
    """The recipe's model, with its edits made."""
    sentence = recipe.sentence if recipe.numbers is None else None
    choice = choose(recipe.model, sentence, feedforward=recipe.page == "feedforward")
    return choice._replace(model=edited(choice.model, recipe.edits, cut=recipe.cut))


def run_recipe(recipe: Recipe, model: Model) -> CheckedRun:
    """Run the recipe's input, if the model is one that can be drawn."""
    _check_drawable(model.network)
    rows, first_state = _rows(recipe, model), _first_state(recipe, model)
    if rows is not None or not (model.writes and recipe.write):
        return run_model(model, recipe.sentence if rows is None else None, rows, first_state)
    most_steps = min(limits.WORDS, limits.OUTPUTS // model.network.layers[-1].units - 1)
    room = most_steps - len(model.lexicon.tokens(recipe.sentence or ""))
    how = Write(max(0, min(limits.WRITTEN, room)), recipe.temperature, recipe.draw)
    return run_writer(model, recipe.sentence, how, recipe.chosen, first_state)


def _check_drawable(network: Network) -> None:
    in_time = network.layers[: network.depth_in_time]
    levels = network.level(len(in_time))
    if levels > limits.DRAWN_LEVELS or any(isinstance(layer, Dense) for layer in in_time):
        raise Refusal(
            f"The stage draws up to {limits.DRAWN_LEVELS} recurrent layers, with no dense layer "
            "before or between them. Remove the others, or run "
            f"{advised('trace SENTENCE --model FILE')}."
        )


def _rows(recipe: Recipe, model: Model) -> Rows | None:
    """The numbers to run, if not a sentence. Where none are typed yet, some to start from."""
    if recipe.numbers:
        rows = parse_matrix(recipe.numbers, "The input")
        # A series of single numbers is typed on one line.
        is_series = model.network.cell and model.network.layers[0].width == len(rows) == 1
        return [[number] for number in rows[0]] if is_series else rows
    if recipe.numbers is None and model.lexicon.vocabulary:
        return None
    width = model.network.layers[0].width
    if width > limits.UNITS:
        raise Refusal(
            f"This network takes {width:,} numbers in each row, too many to type. "
            "Choose a smaller one, or build one under Customise."
        )
    if width <= TRUTH_TABLE_WIDTH:
        return [list(row) for row in product((0.0, 1.0), repeat=width)]
    return [[1.0 if i == j else 0.0 for j in range(width)] for i in range(EXAMPLE_ROWS)]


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
