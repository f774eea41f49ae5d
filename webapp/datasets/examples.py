"""From rows to sentences and classes. A few bad rows are cut or left out, and named in a note."""

import html
import re
from collections import Counter, defaultdict
from functools import cache
from itertools import takewhile
from typing import NamedTuple

import msgspec

from webapp import limits
from webapp.datasets.labels import ABBREVIATIONS, in_order, is_number, spell
from webapp.datasets.tables import Row, Unit, counted, shortened
from webapp.errors import Refusal
from webapp.text.words import has_words, most_words, split_words

HOW_TO_TYPE = "Give each row a sentence and a label, such as: The food is good, positive"
_SUMMARY = re.compile(r"(grand )?(totals?|sum|count|number|average|mean)\b", re.IGNORECASE)
_MOST_SUMMARIES = 10
_MOST_NAMED = 3
_TAG = re.compile(r"</?[a-z][a-z0-9]*(\s+[\w:-]+\s*=[^<>]*)?\s*/?>", re.IGNORECASE)
# Some well-known sets have lost the ampersand: "the nation #39;s".
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,31};)| (#\d{2,4};|quot;)")


class Examples(msgspec.Struct):
    """Sentence k is of class `classes[targets[k]]`."""

    texts: list[str]
    targets: list[int]
    classes: list[str]
    notes: list[str] = []
    # Lines to write have this, and no classes. Their targets are all 0.
    by: Unit | None = None


class _Example(NamedTuple):
    row: int
    text: str
    label: str


def examples_of(rows: list[Row], header: Row | None, text: int, label: int) -> Examples:
    """The rows that have both a sentence and a label, in the columns `text` and `label`."""
    found = [_Example(row.number, plain(row.cell(text)), spell(row.cell(label))) for row in rows]
    stray_labels = _stray_labels(Counter(example.label for example in found))
    heading = (plain(header.cell(text)), spell(header.cell(label))) if header else None
    summaries = _summaries(found)
    kept: list[_Example] = []
    left_out: dict[str, list[int]] = defaultdict(list)
    for row, example in zip(rows, found, strict=True):
        if not has_words(example.text):
            left_out["with no sentence"].append(example.row)
        elif (example.text, example.label) == heading:
            left_out["repeating the header"].append(example.row)
        elif example in summaries:
            left_out["summing up the others"].append(example.row)
        elif not example.label:
            written = shortened(row.cell(label), 20)
            cause = f"with “{written}” in place of a label" if written else "with no label"
            left_out[cause].append(example.row)
        elif example.label in stray_labels:
            left_out[stray_labels[example.label]].append(example.row)
        else:
            kept.append(example)
    if not kept:
        raise Refusal(f"No row has both a sentence and a label. {HOW_TO_TYPE}")
    notes = [f"Left out {counted(numbers, cause)}." for cause, numbers in left_out.items()]
    cut = cache(_cut)  # a small workbook can repeat one long text in every row
    texts = [cut(example.text) for example in kept]
    if long := [e.row for e, text in zip(kept, texts, strict=True) if text != e.text]:
        size = f"to {limits.WORDS} words or {limits.CHARACTERS:,} characters"
        notes.append(f"Cut {counted(long, size)}.")
    kept = _spelled_out(kept, notes)
    classes = _classes(kept, notes)
    places = {name: place for place, name in enumerate(classes)}
    return Examples(texts, [places[example.label] for example in kept], classes, notes)


def plain(text: str) -> str:
    """A `Row.cell` without HTML: an entity becomes its character, and a tag a space."""
    if ";" not in text and "<" not in text:
        return text
    if ";" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1] or entity[2]}"), text)
    return " ".join(_TAG.sub(" ", text).split())


def _summaries(examples: list[_Example]) -> list[_Example]:
    """Closing rows such as “Total” or “Count of positive”, but not “Total disaster”."""
    closing = examples[-_MOST_SUMMARIES:][::-1]
    closing = list(takewhile(lambda example: _SUMMARY.match(example.text), closing))
    labels = {example.label for example in examples[: len(examples) - len(closing)]}
    return [e for e in closing if _SUMMARY.fullmatch(e.text.rstrip(":")) or e.label not in labels]


def _cut(text: str) -> str:
    """As much of a text as the stage can show, ending between words if it can."""
    length = limits.CHARACTERS
    while True:
        if len(text) > length:
            head = text[: length + 1].rpartition(" ")[0]
            text = head if len(head) > length / 2 else text[:length]
        if len(text) <= limits.WORDS or most_words(text) <= limits.WORDS:
            return text
        words = len(split_words(text, unspaced=True))
        if words <= limits.WORDS:
            return text
        length = len(text) * limits.WORDS // words


def _stray_labels(counts: Counter[str]) -> dict[str, str]:
    """What stands in the label column but is no class, with the reason."""
    del counts[""]
    strays = {}
    numbers = sum(count for label, count in counts.items() if is_number(label))
    if numbers >= 0.8 * counts.total() and sum(map(is_number, counts)) > 1:
        rare = max(2, counts.total() / 50)
        words = [label for label, n in counts.items() if not is_number(label) and n <= rare]
        for word in words:
            named = f"the word “{shortened(word, 20)}”" if len(words) <= _MOST_NAMED else "a word"
            strays[word] = f"with {named} among numeric labels"
    if "-" in counts and "+" not in counts and len(counts) > 2:
        strays["-"] = "with a dash for a label"
    return strays


def _spelled_out(examples: list[_Example], notes: list[str]) -> list[_Example]:
    """Where a file has both "pos" and "positive", they are one class."""
    labels = {example.label for example in examples}
    full = {short: word for short, word in ABBREVIATIONS.items() if {short, word} <= labels}
    notes += [f"Took “{short}” and “{word}” as one class." for short, word in full.items()]
    return [e._replace(label=full[e.label]) if e.label in full else e for e in examples]


def _classes(examples: list[_Example], notes: list[str]) -> list[str]:
    counts = Counter(example.label for example in examples)
    if len(counts) == 1:
        rows = "Every row that is kept" if notes else "Every row"
        cause = f"{rows} has the label “{shortened(examples[0].label)}”."
        cure = "A network needs at least two classes to tell apart: add rows of another."
        raise Refusal(" ".join([*notes, cause, cure]))
    lone = [example for example in examples if counts[example.label] == 1]
    if len(counts) > limits.CLASSES:
        rare = min(examples, key=lambda example: counts[example.label])
        raise Refusal(
            f"There are {len(counts):,} different labels, such as “{shortened(rare.label)}” in row "
            f"{rare.row:,}, and the limit is {limits.CLASSES}. Check that this is the label column."
        )
    if lone and len(examples) > 2 * len(counts):
        described = f"with a label that no other row has, such as “{shortened(lone[0].label)}”"
        notes.append(f"Check {counted([example.row for example in lone], described)}.")
    return in_order(counts)
