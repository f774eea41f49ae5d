"""Formats whose rows name their own fields: JSON Lines, a JSON list, and fastText's."""

import json
import re
from collections.abc import Iterator
from typing import Any

from webapp import limits
from webapp.datasets.tables import Row, Table, counted, limited, trimmed
from webapp.errors import Refusal

_OBJECT = r'\{\s*"[^"\n]*"\s*:'
_CELLS = r'\[\s*("[^\n]*"|\d+)\s*,([^\n]*\],?)?$'
# Comments may come first, and the rows may stand in a list.
_JSON = re.compile(rf"(\s*(#|//)[^\n]*\n){{0,9}}\s*(\[\s*)?({_OBJECT}|{_CELLS})", re.MULTILINE)
_FASTTEXT_LABEL = re.compile(r"__label__([^\s,]+),?")
_EXAMPLE = '{"text": "The food is good", "label": "positive"}'


def is_json(text: str) -> bool:
    """Whether the text begins with an object, or with a list of objects or of cells."""
    return bool(_JSON.match(text))


def read_json(text: str, what: str, most_rows: int | None) -> Table:
    """A column for each key, in the order in which the keys first appear."""
    broken: list[int] = []
    columns: dict[str, int] = {}

    def rows() -> Iterator[Row]:
        for number, item in _items(text):
            if (record := _record(item)) is None:
                broken.append(number)
                continue
            for key in record:
                columns.setdefault(key, len(columns))
            limits.check(len(columns), limits.COLUMNS, what, "or more columns")
            if cells := trimmed([_text(record.get(key)) for key in columns]):
                yield Row(number, cells)

    found = limited(rows(), what, most_rows)
    if len(found) <= len(broken) or len(found) < 2:
        raise Refusal(f"{what} is JSON, but not a list of rows. Give each line one: {_EXAMPLE}")
    notes = [f"Left out {counted(broken, 'of broken JSON')}."] if broken else []
    return Table(found, names=[_text(key) for key in columns], notes=notes)


def _record(item: Any) -> dict[str, Any] | None:
    """The item's fields by name. Those of an object within it are columns too."""
    if isinstance(item, list):
        return {f"Column {number}": value for number, value in enumerate(item, 1)}
    if not isinstance(item, dict):
        return None
    record: dict[str, Any] = {}
    for key, value in item.items():
        if isinstance(value, dict):
            record |= {f"{key} {inner}": part for inner, part in value.items()}
        else:
            record[key] = value
    return record


def _items(text: str) -> Iterator[tuple[int, Any]]:
    """The items of one list, or else each line. None stands for a line that is not JSON."""
    whole = _parsed(text)
    if isinstance(whole, list):
        return enumerate(whole, 1)
    lines = enumerate(text.split("\n"), 1)
    return ((number, _parsed(line.rstrip(", "))) for number, line in lines if line.strip())


def _parsed(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except ValueError, RecursionError:
        return None


def _text(value: Any) -> str:
    """A list, of tokens or of labels, becomes its items with spaces between."""
    items = value if isinstance(value, list) else [value]
    text = " ".join(str(item) for item in items if isinstance(item, str | int | float))
    # JSON can spell half of an emoji, which is no character.
    return text.encode(errors="ignore").decode()


def is_fasttext(text: str) -> bool:
    """Whether the first line has a `__label__`."""
    return bool(_FASTTEXT_LABEL.search(text.lstrip().partition("\n")[0]))


def read_fasttext(text: str, what: str, most_rows: int | None) -> Table:
    """Each line is a sentence with `__label__NAME` in it."""
    rows = (
        Row(number, [_FASTTEXT_LABEL.sub("", line), " ".join(_FASTTEXT_LABEL.findall(line))])
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip()
    )
    return Table(limited(rows, what, most_rows), names=["text", "label"])
