"""The network behind a question: made from dice, run by the engine, and opened on the stage."""

import zlib
from base64 import urlsafe_b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import msgspec

from webapp.engine.cells.lstm import LSTM
from webapp.engine.values import Role
from webapp.explain.links import link_to
from webapp.explain.recipe import NotationName, Page, Recipe
from webapp.explain.running import model_of
from webapp.explain.stories import build_story
from webapp.explain.story import Story
from webapp.models.format import DirectedLayerFile, Format1, Format2, LayerFile, ModelFile
from webapp.practice.dice import Dice
from webapp.practice.display import matrix

HALVES = (-1, -0.5, 0, 0.5, 1)
WHOLE = (-2, -1, 0, 1, 2)


def dense(
    dice: Dice, width: int, units: int, activation: str, values: Sequence[float] = HALVES
) -> LayerFile:
    """A dense layer with weights drawn from `values`."""
    W, (b,) = dice.matrix(width, units, values), dice.matrix(1, units, values)
    return LayerFile("dense", activation, W=[*W], b=[*b])


def recurrent(
    dice: Dice, width: int, units: int, activation: str, values: Sequence[float] = HALVES
) -> LayerFile:
    """A simple RNN layer with weights drawn from `values`."""
    layer = dense(dice, width, units, activation, values)
    return msgspec.structs.replace(layer, type="rnn", U=dice.matrix(units, units, values))


def lstm(dice: Dice, width: int, units: int, values: Sequence[float] = HALVES) -> LayerFile:
    """An LSTM layer with weights drawn from `values`."""
    columns = LSTM.gate_count * units
    layer = dense(dice, width, columns, "tanh", values)
    return msgspec.structs.replace(layer, type="lstm", U=dice.matrix(units, columns, values))


def turned(layer: LayerFile) -> DirectedLayerFile:
    """The same layer, reading from the last word to the first."""
    return DirectedLayerFile(**msgspec.structs.asdict(layer), direction="backward")


def typed(rows: list[list[float]]) -> str:
    """Rows of numbers as a link carries them."""
    return "; ".join(" ".join(f"{n:g}" for n in row) for row in rows)


@dataclass
class Scene:
    """A network, its input, and the beat to open it at: a phase's name, its layer and its step."""

    layers: list[LayerFile]
    at: tuple[str, int, int]
    sentence: str | None = None
    vocabulary: list[str] = field(default_factory=list)
    numbers: str | None = None
    first: str = ""
    notation: NotationName = "rows"
    backward: bool = False
    # The true class, as a link carries it.
    target: str = ""
    # What opens with the beat: the sum of the number at an address, or the parameter ledger.
    select: str = ""
    panel: Literal["", "ledger"] = ""
    # With an end mark the network is a writer, which goes on from the sentence or only scores it.
    end_mark: str = ""
    write: bool = True
    temperature: float = 1

    @property
    def model(self) -> ModelFile:
        """The network as a model file, in the earliest format that can describe it."""
        both_ways = any(isinstance(layer, DirectedLayerFile) for layer in self.layers)
        if not self.end_mark and not both_ways:
            return Format1(
                name="Practice", untrained=True, vocabulary=self.vocabulary, layers=self.layers
            )
        return Format2(
            name="Practice",
            untrained=True,
            vocabulary=self.vocabulary,
            output="every step" if self.end_mark else "last step",
            end_mark=self.end_mark,
            layers=[DirectedLayerFile(**msgspec.structs.asdict(layer)) for layer in self.layers],
        )

    @cached_property
    def story(self) -> Story:
        """The same run that the stage tells."""
        recipe = Recipe(
            page="recurrent" if self.layers[0].U else "feedforward",
            model=self.model,
            sentence=self.sentence,
            numbers=self.numbers,
            first_state=self.first,
            notation=self.notation,
            backward=self.backward,
            target=[int(self.target)] if self.target else [],
            write=self.write,
            temperature=self.temperature,
        )
        return build_story(recipe, model_of(recipe).model)

    def row(self, layer: int, name: str, step: int = 0) -> list[float]:
        """The numbers of one of the run's vectors."""
        return [float(n) for n in self.story.get(layer, name, step).matrix()[0]]

    def shown(self, name: str, step: int = 0, layer: int = 1) -> str:
        """One of the run's values under its symbol, as HTML."""
        value = self.story.get(layer, name, step)
        heads = self.vocabulary if value.role is Role.INPUT_WEIGHTS else []
        return matrix(self.story.notation.symbol(value), value.matrix(), heads)

    @property
    def link(self) -> str:
        """The relative address of the beat."""
        packed = urlsafe_b64encode(zlib.compress(msgspec.json.encode(self.model)))
        places = [(beat.phase.name, beat.layer, beat.step) for beat in self.story.beats]
        state = {
            "sentence": self.sentence,
            "numbers": self.numbers,
            "first": self.first,
            "model": f"link:{packed.decode().rstrip('=')}",
            "notation": self.notation,
            "backward": int(self.backward),
            "target": self.target,
            "write": "" if self.write else "0",
            "temperature": "" if self.temperature == 1 else f"{self.temperature:g}",
            "select": self.select,
            "panel": self.panel,
            "arithmetic": 1,
            "beat": places.index(self.at),
        }
        page: Page = "recurrent" if self.story.run.recurrent else "feedforward"
        return link_to(page, {name: value for name, value in state.items() if value})


def at_output(layers: list[LayerFile], numbers: str) -> Scene:
    """A classifier with its first output picked: the verdict alone only says “untrained”."""
    last = len(layers)
    return Scene(layers, ("verdict", last, 0), numbers=numbers, select=f"{last}.a.0.0.0")
