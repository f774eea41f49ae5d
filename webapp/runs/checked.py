"""A model run on a sentence or rows of numbers, with every input and result checked."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

import numpy as np

from webapp import limits
from webapp.engine.run import Run
from webapp.engine.training import Gradients
from webapp.engine.values import Array, Role, Value
from webapp.errors import Refusal
from webapp.models.format import as_array
from webapp.models.model import START, Model
from webapp.models.preprocessing import partly_masked
from webapp.runs.writing import Next, Origin, Write, write
from webapp.text.faces import faces
from webapp.text.words import Token

Rows = list[list[float]]
FirstState = dict[str, list[float]]
# A sentence, or tokens that are each looked up whole.
Text = str | list[str]
LARGEST_JOINED = 512


@dataclass(eq=False)
class CheckedRun(Run):
    """A run together with its model and what that read."""

    model: Model
    tokens: list[Token]
    rows: Array | None
    first_state: dict[str, Array]
    # For a writer: what follows each step. The last step lacks one if the writing was cut short.
    following: list[Next]
    # How those that were not given were drawn.
    how: Write = field(default_factory=Write, kw_only=True)

    @cached_property
    def words(self) -> list[Token]:
        """The words that reached the network; none when it read numbers."""
        return [token for token in self.tokens if token.status != "stop"]

    @cached_property
    def places(self) -> list[int]:
        """Where each of those stands among all the sentence's words."""
        return [k for k, token in enumerate(self.tokens) if token.status != "stop"]

    @cached_property
    def typed(self) -> int:
        """How many of a writer's tokens were given to it."""
        return sum(each.origin is Origin.TYPED for each in self.following[: self.steps - 1])

    @property
    def given(self) -> list[Token]:
        """The tokens that are there before the network has written any."""
        return self.tokens[: self.typed + 1] if self.model.writes else self.tokens

    @property
    def knows_nothing(self) -> bool:
        """Whether it read a sentence without one known word."""
        return bool(self.tokens) and all(token.status != "known" for token in self.tokens)

    def checked_loss(self, target: int | list[int]) -> Value:
        """The loss against one class for all rows of the output, or a class for each."""
        classes, rows = self.classes, self.steps if self.every_step else len(self.order)
        if not classes:
            raise Refusal(
                "A target needs a last layer that is a one-unit sigmoid or a softmax. "
                "Change that layer, or leave the target out."
            )
        targets = [target] * rows if isinstance(target, int) else target
        if len(targets) != rows:
            each = "steps" if self.every_step else "rows"
            raise Refusal(f"There are {len(targets)} targets for {rows} {each}. Give one for each.")
        # A step may be left out of the loss, as one is when an unknown word follows it.
        least = -1 if self.every_step else 0
        if max(targets) < 0 or not all(least <= index < classes for index in targets):
            raise Refusal(f"The target must be a class from 0 to {classes - 1}.")
        loss = self.loss_by_step([targets]) if self.every_step else self.loss(targets)
        _check_finite([loss.data], "The loss")
        return loss

    def again(self, model: Model) -> CheckedRun:
        """Another model of the same words, on the same input."""
        return _checked(model, self.tokens, self.rows, self.first_state, self.following)

    def gradients(self, loss: Value) -> Gradients:
        """Run the backward pass."""
        gradients = self.backward(loss)
        _check_finite((g.values for layer in gradients for g in layer.values()), "The gradient")
        return gradients

    def check_drawable(self, gradients: Gradients | None) -> None:
        """Refuse a run with numbers so large that explaining them would overflow."""
        values = self.tape.values
        signals = [v.data for v in values] + [v.grad for v in values if v.grad is not None]
        weights = [array for layer in self.layers for array in layer.arrays.values()]
        weights += [g.values for layer in gradients or [] for g in layer.values()]
        for array in (*_side_by_side(signals), *weights):
            if not max(array.max(initial=0), -array.min(initial=0)) <= limits.LARGEST_DRAWN:
                raise Refusal(
                    "This run has numbers beyond 10¹⁵⁰, so explaining it overflows. Use smaller "
                    "weights or inputs, fewer steps, or a bounded activation such as tanh."
                )


def has_word_rows(run: CheckedRun, W: Value) -> bool:
    """Whether a weight matrix has a row for each word of the vocabulary."""
    is_first = W.role is Role.INPUT_WEIGHTS and not run.source(W.layer)
    return is_first and bool(run.model.lexicon.vocabulary)


def run_model(
    model: Model, text: Text | None, inputs: Rows | None, first_state: FirstState | None = None
) -> CheckedRun:
    """Run the model, or say why it cannot. A writer reads the text as a whole one."""
    if text is not None and inputs is not None:
        raise Refusal("The request has both a sentence and inputs. Give only one of them.")
    state = _first_state(model, first_state or {})
    if inputs is not None:
        return _checked(model, [], _rows(model, inputs), state, [])
    if model.writes:
        return _written(model, _tokens(model, text), [Next(model.lexicon.end, Origin.TYPED)], state)
    return _checked(model, _readable(model, _tokens(model, text), text), None, state, [])


def run_writer(
    model: Model,
    text: Text | None,
    how: Write,
    chosen: Sequence[int] = (),
    first_state: FirstState | None = None,
) -> CheckedRun:
    """Let the model write on from the text, and run it on the whole."""
    if not model.writes:
        raise Refusal("This model does not write. Use one that does, such as “names”.")
    tokens, state = _tokens(model, text), _first_state(model, first_state or {})
    things = f"{model.lexicon.noun}s"
    limits.check(
        len(tokens) + how.tokens, limits.WORDS, "The text with all that it may get", things
    )
    written = write(model, [token.index for token in tokens], how, chosen, state)
    return replace(_written(model, tokens, written, state), how=how)


def _written(
    model: Model, given: list[Token], written: list[Next], state: dict[str, Array]
) -> CheckedRun:
    lexicon = model.lexicon
    own = [
        Token(lexicon.vocabulary[place], "known", place)
        for place, _ in written
        if place != lexicon.end
    ]
    following = [Next(token.index, Origin.TYPED) for token in given] + written
    tokens = [Token(START, "known", lexicon.end), *given, *own]
    return _checked(model, tokens, None, state, following)


def _checked(
    model: Model,
    tokens: list[Token],
    rows: Array | None,
    state: dict[str, Array],
    following: list[Next],
) -> CheckedRun:
    network, ids = model.network, [token.index for token in tokens if token.status != "stop"]
    if network.every_step or (rows is not None and not network.cell):
        outputs = (len(ids) if rows is None else len(rows)) * network.layers[-1].units
        limits.check(outputs, limits.OUTPUTS, "The run", "outputs, one for each class and row")
    run = network.read([ids], state) if rows is None else network.feed(rows, state)
    signals = _side_by_side([value.data for value in run.tape.values])
    if not all(np.isfinite(array).all() for array in signals):
        for value in run.tape.values:
            when = f" at step {value.step}" if value.step else ""
            _check_finite([value.data], f"Layer {value.layer}{when}")
    return CheckedRun(
        **vars(run), model=model, tokens=tokens, rows=rows, first_state=state, following=following
    )


def _side_by_side(signals: list[Array]) -> Iterator[Array]:
    """Thousands of small arrays as a few, to check at once. Flattening each takes far longer."""
    yield from (array for array in signals if array.size > LARGEST_JOINED)
    small = (array for array in signals if array.size <= LARGEST_JOINED)
    for _, equally_high in groupby(small, len):
        yield np.concatenate(list(equally_high), axis=1)


def _check_finite(arrays: Iterable[Array], where: str) -> None:
    if not all(np.isfinite(array).all() for array in arrays):
        raise Refusal(
            f"{where} overflows: its numbers grow past what a computer can hold. "
            "Use smaller weights or inputs, fewer steps, or a bounded activation such as tanh."
        )


def _tokens(model: Model, text: Text | None) -> list[Token]:
    lexicon = model.lexicon
    is_blank = not (text.strip() if isinstance(text, str) else text)
    if is_blank and not model.writes:
        raise Refusal("There is no text. Type a sentence, such as “the food is good”.")
    if not lexicon.vocabulary:
        raise Refusal("This model has no vocabulary, so it cannot read words. Give it numbers.")
    if isinstance(text, list):
        limits.check(sum(map(len, text)), limits.CHARACTERS, "The list of words", "characters")
        limits.check(len(text), limits.WORDS, "The list", "words")
        return lexicon.listed(text)
    tokens = lexicon.tokens(text or "")
    limits.check(len(tokens), limits.WORDS, "The sentence", f"{lexicon.noun}s")
    return tokens


def _readable(model: Model, tokens: list[Token], text: Text | None) -> list[Token]:
    if not tokens and (typed := faces(str(text))):
        face, emoji = next(iter(typed.items()))
        raise Refusal(
            f"There are no words here: “{face[:12]}” is only punctuation, which is dropped. "
            f"Type a word, or an emoji such as {emoji}."
        )
    if not tokens:
        raise Refusal("There are no words here, only punctuation. Type at least one word.")
    if all(token.status == "stop" for token in tokens):
        if model.lexicon.preprocessing:
            raise Refusal(
                f"This network drops words that it does not know, such as “{tokens[0].word[:40]}”, "
                "and no other is left. Add a word that it was trained on."
            )
        raise Refusal(
            f"There are only stop words here (“{tokens[0].word}”), and those are dropped "
            "before the network sees them. Add another word."
        )
    return tokens


def _rows(model: Model, inputs: Rows) -> Array:
    limits.check(len(inputs), limits.ROWS, "The input", "rows")
    rows = as_array(inputs, "The input")
    if rows.shape[1] != (width := model.network.layers[0].width):
        raise Refusal(
            f"The input is {len(rows)}×{rows.shape[1]}, but should be {len(rows)}×{width}: "
            f"layer 1 takes {width} number{'' if width == 1 else 's'} in each row."
        )
    steps = model.lexicon.preprocessing
    if steps is None or steps.mask is None or model.lexicon.vocabulary:
        return rows
    unmasked: Array = rows[(rows != steps.mask).any(axis=1)]
    if steps.mask_ends_early and len(unmasked) < len(rows):
        raise partly_masked(f"a row that is all {steps.mask:g}")
    if not len(unmasked):
        raise Refusal(f"This network skips rows that are all {steps.mask:g}. Give it another row.")
    return unmasked


def _first_state(model: Model, given: FirstState) -> dict[str, Array]:
    cell = model.network.cell
    for name, numbers in given.items():
        if cell is None:
            raise Refusal("This model has no recurrent layer. Leave the initial state out.")
        if model.network.both_ways:
            raise Refusal(
                "A network that reads both ways starts from zeros. Give it no first state."
            )
        if name not in cell.state_names:
            names = " and ".join(cell.state_names)
            raise Refusal(f"The initial state has “{name}”, but this layer keeps only {names}.")
        if len(numbers) != cell.units:
            raise Refusal(
                f"The initial state {name} has {len(numbers)} numbers, but should have "
                f"{cell.units}, one for each unit."
            )
    return {name: as_array(numbers, "The initial state") for name, numbers in given.items()}
