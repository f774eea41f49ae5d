"""Labelled sentences from a file as a teacher has it, with each choice made on the way."""

from collections import Counter

import msgspec

from webapp import limits
from webapp.datasets import typed
from webapp.datasets.columns import Column, describe, label_columns, text_column
from webapp.datasets.examples import HOW_TO_TYPE, Examples, examples_of, plain
from webapp.datasets.files import read_table
from webapp.datasets.header import find_header, has_a_plain_name, names_labels
from webapp.datasets.tables import HEAD_ROWS, Layout, Row, Table, counted, shortened, too_many_rows
from webapp.datasets.workbooks import ReadSheet
from webapp.errors import Refusal

PREVIEW_ROWS = 8
PREVIEW_COLUMNS = 3


class ColumnSummary(msgspec.Struct):
    """A column's place from 0, its name and its commonest values."""

    place: int
    name: str
    values: str


class Overview(msgspec.Struct):
    """How a file was read, and what else could be chosen. What was not reached is left empty."""

    taken: Layout
    sheets: list[str]
    # The number and the beginning of each row that could be the header.
    top_rows: list[tuple[int, str]] = []
    columns: list[ColumnSummary] = []
    # The places of the columns that could hold the labels, when the user must choose.
    rivals: list[int] = []
    # The first rows below the header, a cell for each of the columns `previewed`.
    previewed: list[int] = []
    preview: list[list[str]] = []


class Labelled(msgspec.Struct):
    """A file's examples, and how they were found."""

    examples: Examples
    overview: Overview


class Unclear(Refusal):
    """A refusal that another choice of sheet, header row or columns may cure."""

    def __init__(self, message: str, overview: Overview) -> None:
        super().__init__(message)
        self.overview = overview


def called(name: str, *, typed: bool = False) -> str:
    """What messages call a file or a text."""
    if name:
        return f"“{shortened(name)}”"
    return "The text" if typed else "The file"


def read_labelled(
    data: bytes | str | ReadSheet,
    name: str = "",
    layout: Layout | None = None,
    most_rows: int | None = None,
) -> Labelled:
    """Read typed rows, or a CSV, TSV, xlsx, JSON Lines or fastText file."""
    layout = layout or Layout()
    what = called(name, typed=isinstance(data, str))
    table = read_table(data, what, layout, most_rows)
    taken = Layout(sheet=table.sheet, encoding=table.encoding, separator=table.separator)
    overview = Overview(taken, table.sheets)
    if len(table.sheets) > 1:
        what = f"The sheet “{table.sheet}”"
    try:
        examples = _read(table, what, layout, overview)
    except Refusal as refusal:
        raise Unclear(str(refusal), overview) from None
    if most_rows and len(examples.texts) > most_rows:
        raise too_many_rows(what, most_rows)
    return Labelled(examples, overview)


def _read(table: Table, what: str, layout: Layout, overview: Overview) -> Examples:
    """Each choice goes into the overview as it is made, so that a refusal can show them."""
    rows, taken = table.rows, overview.taken
    if not rows:
        raise Refusal(f"{what} is empty. {HOW_TO_TYPE}")
    limits.check(_width(rows), limits.COLUMNS, what, "or more columns")
    if table.separator:
        rows = typed.as_two_columns(rows, table.separator)
    header, titles = None, []
    if table.names is None:
        overview.top_rows = [(row.number, row.quoted()) for row in rows[:HEAD_ROWS]]
        header = _header(rows, layout.header_row)
        taken.header_row = header.number if header else 0
        titles = [row.number for row in rows if row.number < taken.header_row]
        rows = [row for row in rows if row.number > taken.header_row]
    if not rows:
        raise Refusal(f"{what} has a header but no rows below it. {HOW_TO_TYPE}")

    names = table.names or ([header.cell(k) for k in range(len(header.cells))] if header else [])
    limits.check(len(names), limits.COLUMNS, what, "or more columns")
    usual_width = len(names) or Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    columns = _columns(rows, names, usual_width)
    overview.columns = [ColumnSummary(c.place, c.name, c.examples()) for c in columns]
    try:
        text, label = _choose(columns, rows, what, layout, overview)
        if table.separator:
            width = max(usual_width, text + 1, label + 1)
            rows = list(typed.fitted(rows, width, text, label, table.separator))
    finally:
        _preview(rows, overview)

    examples = examples_of(rows, header, text, label)
    notes = list(table.notes)
    if header and layout.header_row is None and not has_a_plain_name(header):
        notes.append(f"Took row {header.number} as the header: {header.quoted()}.")
    if titles:
        notes.append(f"Left out {counted(titles, 'above the header')}.")
    examples.notes = notes + examples.notes
    return examples


def _header(rows: list[Row], number: int | None) -> Row | None:
    if number is None:
        return find_header(rows)
    header = next((row for row in rows if row.number == number), None)
    if header is None and number:
        raise Refusal(f"Row {number:,} is empty, so it cannot be the header. Choose another.")
    return header


def _width(rows: list[Row]) -> int:
    """A few rows that are wider than the rest make no columns."""
    return sorted(len(row.cells) for row in rows)[len(rows) * 3 // 4]


def _columns(rows: list[Row], names: list[str], usual_width: int) -> list[Column]:
    """Rows that are wider than usual have their cells out of place, and so are not described."""
    names = names + [""] * (_width(rows) - len(names))
    regular = [row for row in rows if len(row.cells) <= usual_width]
    if len(regular) < len(rows) / 2 or usual_width < 2:
        regular = rows
    return describe(regular, names)


def _choose(
    columns: list[Column], rows: list[Row], what: str, layout: Layout, overview: Overview
) -> tuple[int, int]:
    """The places of the text column and the label column."""
    text, label = _chosen(columns, layout.text_column), _chosen(columns, layout.label_column)
    if len(columns) < 2:
        raise Refusal(f"{what} has no labels, only one column. {HOW_TO_TYPE}")
    if text and text is label:
        raise Refusal("The text and the labels are set to one column. Choose two different ones.")
    text = text or text_column([column for column in columns if column is not label])
    overview.taken.text_column = text.place
    if not text.may_hold_text:
        raise Refusal(f"{what} has no sentences in “{text.name}”. {HOW_TO_TYPE}")
    others = [column for column in columns if column is not text]
    if label is None:
        candidates = label_columns(others, rows)
        if not candidates:
            raise Refusal(f"{what} has no labels: {_why_no_labels(others)}. {HOW_TO_TYPE}")
        named = [column for column in others if names_labels(column.title)]
        if len(candidates) > 1 or (named and candidates[0] not in named):
            overview.rivals = [column.place for column in candidates]
            raise Refusal("Which column holds the labels?")
        (label,) = candidates
    overview.taken.label_column = label.place
    if label.is_nearly_all_different:
        raise Refusal(f"“{label.name}” holds no labels: {_why_no_labels([label])}.")
    return text.place, label.place


def _chosen(columns: list[Column], choice: int | str | None) -> Column | None:
    if choice is None:
        return None
    if isinstance(choice, int):
        found, wanted = columns[choice : choice + 1], str(choice + 1)
    else:
        found = [column for column in columns if column.name.casefold() == choice.casefold()]
        wanted = f"“{shortened(choice)}”"
    if found:
        return found[0]
    names = shortened("”, “".join(column.name for column in columns), 200)
    raise Refusal(f"There is no column {wanted}. The columns are “{names}”.")


def _why_no_labels(columns: list[Column]) -> str:
    column = max(columns, key=lambda column: (names_labels(column.title), column.values.total()))
    if column.values.total() < column.rows * 0.75 and not names_labels(column.title):
        return "many rows have only a sentence"
    if column.is_nearly_all_different:
        return f"nearly every row has its own value in “{column.name}” ({column.examples(3)})"
    return "no column sorts the sentences into classes"


def _preview(rows: list[Row], overview: Overview) -> None:
    """The chosen columns, and as many of the others as fit."""
    taken = overview.taken
    chosen = [place for place in (taken.text_column, taken.label_column) if isinstance(place, int)]
    places = dict.fromkeys([*chosen, *overview.rivals, *range(len(overview.columns))])
    overview.previewed = sorted(list(places)[:PREVIEW_COLUMNS])
    overview.preview = [
        [shortened(plain(row.cell(place)), 200) for place in overview.previewed]
        for row in rows[:PREVIEW_ROWS]
    ]
