"""What the programs share: the input, the weights, the writing loop and the last lines."""

from pprint import pformat
from textwrap import indent
from typing import NamedTuple

import numpy as np

from webapp import limits
from webapp.engine.values import Array
from webapp.errors import Refusal
from webapp.exports.code.levels import levels
from webapp.exports.code.literals import UNPACK, in_decimals, listed, packed
from webapp.runs.checked import CheckedRun
from webapp.runs.writing import Origin
from webapp.text.words import Token

LONGEST_VOCABULARY = 20
# A program with more weights than this packs its arrays, but for the small ones.
MOST_IN_DECIMALS, SMALL_ARRAY = 40_000, 256
# Of an output that is wider than any hidden layer, only so many numbers a row are printed.
LARGEST_PRINTED = 3
EMBEDDING = "# An embedding: a one-hot row picks its word's vector."
ONE_HOT = """\
def one_hot(words):
    # A row for each word. An unknown word is all zeros.
    return np.array([[float(word == known) for known in vocabulary] for word in words])"""
WRITE = """\
def write(beginning, tokens, temperature, seed):
    text = [end_mark, *beginning]
    for _ in range(tokens):
        # Carrying the state on would be faster than reading it all again, and give the same.
        p = predict(one_hot(text))[-1]
        token = vocabulary[draw(p, temperature, seed, step=len(text))]
        if token == end_mark:
            break
        text.append(token)  # the output becomes the next input
    return text[1:]"""
DRAW = """\
def draw(p, temperature, seed, step):
    if temperature == 0:
        return p.argmax()
    # The chances lie end to end, and a number from 0 to 1 falls in one of them. Unrolled
    # makes that number in the same way, so the same seed writes the same text.
    ends = np.cumsum((p / p.max()) ** (1 / temperature))
    lot = int(sha256(f"{seed} {step}".encode()).hexdigest(), 16) / 2**256
    return np.argmax(ends > lot * ends[-1])"""


class Framework(NamedTuple):
    """One library's part of a program."""

    imports: str
    # The network first, to be read first. They include `predict(x)`, from array to array.
    definitions: list[str]
    # What makes the network, once its weights are there.
    making: str = ""
    standard_imports: tuple[str, ...] = ()


def assemble(run: CheckedRun, framework: Framework) -> str:
    """A whole program."""
    if run.stretch and run.stretch.skipping:
        raise Refusal(
            "No program is written for this network, as its mask reaches only its first layer. "
            "Save it as a model file instead."
        )
    standard, definitions = [*framework.standard_imports], [*framework.definitions]
    rows = _rows_kept(run)
    arrays = _arrays(run, rows)
    packs = sum(a.size for named in arrays.values() for a in named.values()) > MOST_IN_DECIMALS
    data, ending = [_input(run)], [framework.making, _printing(run)]
    if run.model.writes:
        standard.append("from hashlib import sha256")
        definitions += [WRITE, DRAW]
        ending.append(_writing(run))
    if run.words or run.model.writes:
        definitions.append(ONE_HOT)
        data.insert(0, _vocabulary(run, rows))
    if packs:
        standard.append("from base64 import b64decode")
        definitions.append(UNPACK)
    data += [_weights(title, named, packs=packs) for title, named in arrays.items()]
    standard.sort(key=lambda line: (line.startswith("from"), line))
    imports = _paragraphs(["\n".join(standard), framework.imports])
    return "\n\n\n".join([imports, *definitions, _paragraphs(data), _paragraphs(ending)]) + "\n"


def _paragraphs(texts: list[str]) -> str:
    return "\n\n".join(text for text in texts if text)


def _rows_kept(run: CheckedRun) -> list[int]:
    """The rows of the first matrix to write out. A writer may come to need any."""
    width = run.width(0)
    if not run.words or run.model.writes or width <= LONGEST_VOCABULARY:
        return list(range(width))
    rows = [word.index for word in run.words if word.index >= 0]
    if padding := run.model.network.padding:
        rows.append(padding.row)
    return list(dict.fromkeys(rows)) or [0]


def _vocabulary(run: CheckedRun, rows: list[int]) -> str:
    lexicon = run.model.lexicon
    lines = []
    if len(rows) < len(lexicon.vocabulary):
        known = f"{len(lexicon.vocabulary):,} {lexicon.noun}s"
        lines += [
            f"# The model knows {known}. Only the rows that this sentence uses",
            "# are kept, here and in the first matrix.",
        ]
    lines.append(listed("vocabulary = ", [lexicon.vocabulary[row] for row in rows]))
    if run.model.writes:
        lines.append(f"end_mark = {lexicon.end_mark!r}")
    return "\n".join(lines)


def _spelled(run: CheckedRun, tokens: list[Token]) -> list[str]:
    """As the vocabulary has them."""
    vocabulary = run.model.lexicon.vocabulary
    return [vocabulary[token.index] if token.index >= 0 else token.word for token in tokens]


def _input(run: CheckedRun) -> str:
    if run.rows is not None:
        each = "time step" if run.recurrent else "example"
        return f"# A row for each {each}.\n{in_decimals('x', run.rows)}"
    what = "The sentence, without stop words."
    if run.model.writes:
        what = "The text. The end mark goes in first, to start it."
    lines = [f"# {what}", listed("words = ", _spelled(run, run.words))]
    if run.stretch and (padding := run.model.network.padding):
        filler = run.model.lexicon.vocabulary[padding.row]
        lines.append(f"padding = [{filler!r}] * {run.stretch.count}")
        lines.append(
            f"x = one_hot({'padding + words' if run.stretch.before else 'words + padding'})"
        )
    else:
        lines.append("x = one_hot(words)")
    if not run.recurrent:
        lines.append("x = x.sum(axis=0, keepdims=True)  # word counts: the order is lost")
    return "\n".join(lines)


def _arrays(run: CheckedRun, rows: list[int]) -> dict[str, dict[str, Array]]:
    """Each layer's title, with its variables and their numbers."""
    found = {}
    for level in levels(run):
        for layer, number, names in level.sides:
            arrays = dict(layer.arrays)
            if number == 1:
                arrays["W"] = arrays["W"][rows]
            title = f"Layer {number}: {layer.kind}{', backward' if layer.backward else ''}"
            found[title] = dict(zip(names, arrays.values(), strict=True)) | level.first_state
    return found


def _weights(title: str, arrays: dict[str, Array], *, packs: bool) -> str:
    lines = [f"# {title}. Matrices are [from][to]."]
    for name, array in arrays.items():
        spell = packed if packs and array.size > SMALL_ARRAY else in_decimals
        lines.append(spell(name, array))
    return "\n".join(lines)


def _printing(run: CheckedRun) -> str:
    outputs, lines = run.outputs, ["y = predict(x)"]
    width = outputs.shape[1]
    if run.stretch and run.every_step:
        words = "-len(words) :" if run.stretch.before else ": len(words)"
        lines.append(f"y = y[{words}]  # without the padding's outputs")
    if width > limits.LISTED_UNITS:
        lines += [
            f"# A row of y has {width:,} numbers. These are the largest of each row.",
            f"print(np.sort(y)[:, ::-1][:, :{LARGEST_PRINTED}].round(6).tolist())",
        ]
        outputs = np.sort(outputs)[:, ::-1][:, :LARGEST_PRINTED]
    else:
        lines.append("print(y.round(6).tolist())")
    expected = pformat(outputs.round(6).tolist(), compact=True)
    lines.append(indent(f"Unrolled gives\n{expected}", "# "))
    if run.model.writes:
        lines.append("print([vocabulary[k] for k in y.argmax(axis=1)])  # the likeliest to follow")
    elif run.every_step and run.classes == width == len(run.model.labels):
        lines.append(listed("labels = ", run.model.labels))
        lines.append("print([labels[k] for k in y.argmax(axis=1)])")
    return "\n".join(lines)


def _writing(run: CheckedRun) -> str:
    gap = "" if run.model.lexicon.tokeniser == "letters" else " "
    # A token that the user chose would not be drawn, so the beginning takes it in.
    chosen = [k for k, each in enumerate(run.following, 1) if each.origin is Origin.CHOSEN]
    given, how = max([run.typed, *chosen]), run.how
    tokens = how.tokens - (given - run.typed)
    if given == run.steps:
        tokens = 0  # the end mark was chosen
    lines = [
        listed("beginning = ", _spelled(run, run.words[1 : given + 1])),
        f"text = write(beginning, {tokens=}, temperature={how.temperature}, seed={how.seed})",
        f'print("{gap}".join(text))',
    ]
    return "\n".join(lines)
