"""Run the exported PyTorch and Keras programs, and compare what they print with the engine.

    python -m scripts.check_exports PYTHON

PYTHON has torch and keras installed. It needs nothing of Unrolled.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from itertools import product

import numpy as np

from webapp.engine.activations import ACTIVATIONS
from webapp.engine.cells import CELLS
from webapp.engine.layers import Dense, Embedding, Layer
from webapp.engine.network import Network
from webapp.explain.recipe import Recipe
from webapp.explain.stories import build_story
from webapp.explain.story import Story
from webapp.exports.code import WRITERS
from webapp.models.catalogue import TITLES, shipped
from webapp.models.model import Lexicon, Model

TOLERANCES = {"PyTorch": 1e-6, "Keras": 2e-5}
RUNNER = "import json, sys\nfor program in json.load(sys.stdin): exec(program, {})"


def stories() -> Iterator[tuple[str, Story]]:
    """Every shipped model, then every kind of layer with every activation and kind of input."""
    for name in TITLES:
        yield name, build_story(Recipe(sentence="The food is not good, zzyzx"), shipped(name))
    cases = product([*CELLS, "dense"], ACTIVATIONS, ["one-hot", "embedding", "numbers"])
    for seed, case in enumerate(cases):
        yield " ".join(case), _random_story(np.random.default_rng(seed), *case)


def _random_story(rng: np.random.Generator, kind: str, activation: str, source: str) -> Story:
    vocabulary = [f"w{k}" for k in range(rng.choice([4, 40]))]
    plan: list[tuple[type[Layer], str]] = [(Embedding, "linear")] if source == "embedding" else []
    plan.append((CELLS.get(kind, Dense), activation))
    plan += [(Dense, str(name)) for name in rng.choice(list(ACTIVATIONS), rng.integers(3))]
    layers, width = [], len(vocabulary)
    recipe = Recipe(sentence=" ".join([*rng.choice(vocabulary, 4), "stranger", "w1"]))
    if source == "numbers":
        recipe.numbers = json.dumps(rng.normal(size=(3, width)).tolist())
    for layer_type, name in plan:
        units = int(rng.integers(2, 5))
        arrays = {
            key: rng.normal(0, 0.5, shapes[rng.integers(len(shapes))])
            for key, shapes in layer_type.shapes(width, units).items()
        }
        layers.append(layer_type(arrays, name))
        width = units
    network = Network(layers)
    if (cell := network.cell) and rng.integers(2):
        first = rng.normal(size=(len(cell.state_names), cell.units))
        recipe.first_state = json.dumps(first.tolist())
    return build_story(recipe, Model(network, Lexicon(vocabulary)))


def main(python: str) -> int:
    """Report each library's largest difference, and each program past its tolerance."""
    cases, failed = dict(stories()), False
    for library, tolerance in TOLERANCES.items():
        printed = subprocess.run(
            [python, "-c", RUNNER],
            input=json.dumps([WRITERS[library](story) for story in cases.values()]),
            stdout=subprocess.PIPE,
            text=True,
            check=True,
            env={"KERAS_BACKEND": "torch", **os.environ},
        ).stdout.splitlines()
        gaps = {
            name: np.abs(np.array(json.loads(line)) - story.run.outputs).max()
            for (name, story), line in zip(cases.items(), printed, strict=True)
        }
        print(f"{library}: {len(gaps)} programs, largest difference {max(gaps.values()):.1e}")
        for name, gap in gaps.items():
            if not gap <= tolerance:
                print(f"  {name} is off by {gap:.1e}")
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
