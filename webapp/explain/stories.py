"""From a recipe to its story."""

from dataclasses import replace

from webapp.explain.cells import VIEWS
from webapp.explain.notation import STYLES, Notation
from webapp.explain.recipe import Recipe
from webapp.explain.restated import letters_of, restated
from webapp.explain.running import run_recipe
from webapp.explain.script.backward import backward_passages
from webapp.explain.script.forward import forward_passages
from webapp.explain.story import Backward, Script, Story
from webapp.models.address import Address
from webapp.models.model import Model
from webapp.runs.derivatives import Derivatives
from webapp.runs.predictions import assumed_targets


def build_story(recipe: Recipe, model: Model) -> Story:
    """The story of a recipe run through its model."""
    run = restated(run_recipe(recipe, model), recipe.notation)
    targets = assumed_targets(run, recipe.target)
    loss = run.checked_loss(targets) if targets else None
    gradients = run.gradients(loss) if loss and recipe.backward else None
    run.check_drawable(gradients)
    views = {each.layer: VIEWS[each.cell.kind] for each in run.passes}
    unscripted = Story(
        recipe=recipe,
        run=run,
        notation=Notation(
            STYLES[recipe.notation], model.network, letters_of(model.network, recipe.notation)
        ),
        views=views,
        targets=targets,
        loss=loss,
        backward=Backward(gradients, Derivatives(run)) if gradients else None,
        script=Script(run, ()),
        pinned=tuple(map(Address.parse, recipe.pinned)),
    )
    passages = [*forward_passages(unscripted), *backward_passages(unscripted)]
    return replace(unscripted, script=Script(run, passages))
