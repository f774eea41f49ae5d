"""Labelled sentences from a file as a teacher has it. Whatever is left out is noted."""

from collections import Counter
from collections.abc import Iterator

import msgspec

from webapp import limits
from webapp.datasets.columns import count_headings, find_columns, is_typed, named_header
from webapp.datasets.labels import POLARITY, in_order, is_number, spell
from webapp.datasets.tables import MOST_COLUMNS, Row, read_table, split_rows, too_many_rows
from webapp.errors import Refusal

MOST_ROWS = 50_000
MOST_BYTES = limits.REQUEST_BYTES
MOST_CLASSES = limits.UNITS
PREVIEW_ROWS = 8
_SUMMARIES = ("total", "totals", "grand total", "sum", "count", "average", "mean")
_EXAMPLE = "Give each row a sentence and a label, such as: The food is good, positive"


class Labelled(msgspec.Struct):
    """Sentence k is of class `classes[targets[k]]`. Columns count from 0."""

    texts: list[str]
    targets: list[int]
    classes: list[str]
    columns: list[str]
    text_column: int
    label_column: int
    # The first rows below the header, a cell for each of `columns`.
    preview: list[list[str]]
    notes: list[str]


class ColumnsUnclear(Refusal):
    """A refusal that another choice of columns may cure."""

    def __init__(self, message: str, columns: list[str], preview: list[list[str]]) -> None:
        super().__init__(message)
        self.columns = columns
        self.preview = preview


def read_labelled(
    data: bytes | str,
    name: str = "",
    text_column: int | None = None,
    label_column: int | None = None,
    *,
    max_rows: int | None = MOST_ROWS,
) -> Labelled:
    """Read CSV, TSV, typed rows or xlsx. `max_rows=None` lifts the limits on rows and size."""
    what = f"“{_short(name)}”" if name else "The text" if isinstance(data, str) else "The file"
    if max_rows and len(data) > MOST_BYTES:
        raise Refusal(f"{what} is over the limit of {MOST_BYTES >> 20} MB. Use fewer rows.", 413)
    rows, separator, notes = read_table(data, what, max_rows)
    if not rows:
        raise Refusal(f"{what} is empty. {_EXAMPLE}")
    if all(len(row.cells) < 2 for row in rows):
        raise Refusal(f"{what} has only one column: row {rows[0].number} has no label. {_EXAMPLE}")

    rows = list(_undo_stray_quotes(rows, separator))
    place = named_header(rows)
    head, rows = ([], rows) if place is None else (rows[: place + 1], rows[place + 1 :])
    if not rows:
        raise Refusal(f"{what} has a header but no rows below it. {_EXAMPLE}")
    if separator and (not head or len(head[-1].cells) == 2) and (end := is_typed(rows)) is not None:
        rows = [_joined(row, 0 if end else 1, 2, separator) for row in rows]
    width = min(max(2, *(len(row.cells) for row in head[-1:] + rows)), MOST_COLUMNS)
    columns = _names(head, width)
    _check_choice(text_column, label_column, columns, rows)
    text, labels = find_columns(rows, columns, text_column, label_column)
    label = labels[0]
    if not head:
        head, rows = _split_head(rows, text, label, notes)
        columns = _names(head, width)
    notes += [f"Took row {row.number} as a title: {_quote(row)}." for row in head[:-1]]
    if separator:
        rows = list(_fit(rows, head[-1], text, label, separator))
        columns = columns[: max(text + 1, label + 1, *(len(r.cells) for r in head[-1:] + rows))]
    preview = _preview(rows, columns)

    try:
        _check_rivals(rows, labels, columns)
        rows = _examples(rows, head[-1], text, label, notes)
        classes, targets = _classes(rows, label, notes)
    except Refusal as refusal:
        raise ColumnsUnclear(str(refusal), columns, preview) from None
    if max_rows and len(rows) > max_rows:
        raise too_many_rows(what, max_rows)
    texts = [row.cell(text) for row in rows]
    return Labelled(texts, targets, classes, columns, text, label, preview, notes)


def _split_head(
    rows: list[Row], text: int, label: int, notes: list[str]
) -> tuple[list[Row], list[Row]]:
    """Titles and a header, which is empty if the file has none; and the rows below."""
    count = count_headings(rows, text, label)
    head, rows = rows[:count], rows[count:]
    if head and head[-1].cell(text) and head[-1].cell(label):
        notes.append(f"Took row {head[-1].number} as the header: {_quote(head[-1])}.")
    else:
        head.append(Row(0, []))
    return head, rows


def _short(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _quote(row: Row) -> str:
    return f"“{_short(', '.join(filter(None, map(row.cell, range(len(row.cells))))))}”"


def _names(head: list[Row], width: int) -> list[str]:
    header = head[-1] if head else Row(0, [])
    return [_short(header.cell(k)) or f"Column {k + 1}" for k in range(width)]


def _preview(rows: list[Row], columns: list[str]) -> list[list[str]]:
    return [[_short(row.cell(k), 200) for k in range(len(columns))] for row in rows[:PREVIEW_ROWS]]


def _check_choice(text: int | None, label: int | None, columns: list[str], rows: list[Row]) -> None:
    if any(k is not None and not 0 <= k < len(columns) for k in (text, label)):
        problem = f"There are only {len(columns)} columns. Choose two of them."
    elif text is not None and text == label:
        problem = "The sentences and the labels are set to one column. Choose two different ones."
    else:
        return
    raise ColumnsUnclear(problem, columns, _preview(rows, columns))


def _undo_stray_quotes(rows: list[Row], separator: str) -> Iterator[Row]:
    """Two stray quotes look like one cell of several lines, but those lines each have a label."""
    if not any("\n" in row.source for row in rows):
        yield from rows
        return
    seen = Counter(spell(cell.strip()) for row in rows for cell in row.cells)
    known = {label for label, count in seen.items() if count > 1 and label} | POLARITY.keys()
    for row in rows:
        lines = []
        if "\n" in row.source:
            numbered = enumerate(row.source.split("\n"), row.number)
            lines = [part for k, line in numbered for part in split_rows(line, separator, k)]
        width = len(row.cells)
        places = [k for k, cell in enumerate(row.cells) if lines and spell(cell.strip()) in known]
        breaks = next((k for k, cell in enumerate(row.cells) if "\n" in cell), 0)
        places = [k if k < breaks else k - width for k in places]
        whole = [line for line in lines if len(line.cells) >= max(width, 2)]
        labelled = [x for x in whole if any(spell(x.cells[k].strip()) in known for k in places)]
        tabbed = separator == "\t" and len(whole) > 1
        yield from lines if len(labelled) > 1 or tabbed else [row]


def _joined(row: Row, text: int, width: int, separator: str) -> Row:
    """Give a row's surplus cells back to its sentence."""
    if len(row.cells) <= width:
        return row
    end = text + len(row.cells) - width + 1
    cells = [*row.cells[:text], separator.join(row.cells[text:end]), *row.cells[end:]]
    return row._replace(cells=cells)


def _fit(rows: list[Row], header: Row, text: int, label: int, separator: str) -> Iterator[Row]:
    """Rows wider than usual have a bare separator in the sentence, or a remark at the end."""
    usual = len(header.cells) or Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    width = max(usual, text + 1, label + 1)
    known = {spell(row.cell(label)) for row in rows if len(row.cells) <= width}
    for row in rows:
        joined = _joined(row, text, width, separator)
        if label < text:
            runs_on = any(cell.startswith(" ") for cell in row.cells[text + 1 : text + 2])
            yield joined if runs_on else row
        else:
            moved = spell(row.cell(label)) not in known and spell(joined.cell(label)) in known
            yield joined if moved else row


def _check_rivals(rows: list[Row], labels: list[int], columns: list[str]) -> None:
    """Columns that sort the rows into the same classes, as 0/1 beside no/yes, are no rivals."""
    for other in labels[1:]:
        pairs = {(spell(row.cell(labels[0])), spell(row.cell(other))) for row in rows}
        if any(len(set(side)) != len(pairs) for side in zip(*pairs, strict=True)):
            raise Refusal(
                f"Both “{columns[labels[0]]}” and “{columns[other]}” could hold the labels: row "
                f"{rows[0].number} is {_quote(rows[0])}. Choose the label column."
            )


def _examples(rows: list[Row], header: Row, text: int, label: int, notes: list[str]) -> list[Row]:
    """The rows that have both a sentence and a label."""
    kept: list[Row] = []
    left_out: dict[str, list[Row]] = {}
    for row in rows:
        if not row.cell(text):
            left_out.setdefault("with no sentence", []).append(row)
        elif row.cell(text) == header.cell(text) and row.cell(label) == header.cell(label):
            left_out.setdefault("repeating the header", []).append(row)
        elif row is rows[-1] and spell(row.cell(text)).rstrip(":") in _SUMMARIES:
            left_out.setdefault("that sums up the others", []).append(row)
        elif spell(row.cell(label)):
            kept.append(row)
        else:
            raise Refusal(
                f"Row {row.number:,} has no label: {_quote(row)}. Give it one, or delete the row."
            )
    for cause, some in left_out.items():
        numbers = _short(", ".join(str(row.number) for row in some))
        count = "1 row" if len(some) == 1 else f"{len(some):,} rows"
        notes.append(f"Left out {count} {cause} (row {numbers}).")
    if not kept:
        raise Refusal(f"No row has a sentence. {_EXAMPLE}")
    return kept


def _classes(rows: list[Row], label: int, notes: list[str]) -> tuple[list[str], list[int]]:
    labels = [spell(row.cell(label)) for row in rows]
    counts = Counter(labels)
    if len(counts) == 1:
        raise Refusal(
            f"Every row has the label “{_short(labels[0])}”. A network needs at least two classes "
            "to tell apart: add rows of another."
        )
    if len(counts) > MOST_CLASSES:
        rarest = counts.most_common()[-1][0]
        raise Refusal(
            f"There are {len(counts):,} different labels, such as “{_short(rarest)}” in row "
            f"{rows[labels.index(rarest)].number:,}, and the limit is {MOST_CLASSES}. "
            "Check that this is the label column."
        )
    classes = in_order(counts)
    places = {name: k for k, name in enumerate(classes)}
    if len(classes) > 2 and {POLARITY.get(name) for name in classes} == {0, 1}:
        places = {name: POLARITY[name] for name in classes}
        sides = [[name for name in classes if places[name] == k] for k in (0, 1)]
        classes = [max(side, key=len) for side in sides]
        notes += [f"Took “{'”, “'.join(side)}” as one class." for side in sides if len(side) > 1]
        return classes, [places[name] for name in labels]
    numbers = sum(count for name, count in counts.items() if is_number(name))
    for name in classes:
        where = f"Row {rows[labels.index(name)].number:,}"
        if not is_number(name) and numbers > 0.7 * len(rows) and len(classes) > 2:
            raise Refusal(
                f"{where} has the label “{_short(name)}”, but other labels are numbers. "
                "Correct it, or delete the row."
            )
        if counts[name] == 1 and len(rows) > 2 * len(classes):
            notes.append(f"{where} is the only one labelled “{_short(name)}”. Is it a slip?")
    return classes, [places[name] for name in labels]
