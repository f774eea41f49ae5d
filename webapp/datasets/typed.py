"""Rows as people type them, where a sentence holds the separator and has no quotes round it."""

from collections import Counter
from collections.abc import Iterator

from webapp.datasets.header import names_columns
from webapp.datasets.labels import is_conventional, is_number, spell
from webapp.datasets.tables import HEAD_ROWS, Row, sample_of

_FIRST, _LAST = 0, -1
# Beyond this many rows, sentences do not all have the same number of commas.
_FEW_ROWS = 10


def as_two_columns(rows: list[Row], separator: str) -> list[Row]:
    """If each row is a sentence with a label at one end, those two cells; or else the rows."""
    if any(len(row.cells) > 2 and _is_header(row) for row in rows[:HEAD_ROWS]):
        return rows
    sample = [_pieces(row, separator) for row in sample_of(rows) if len(row.cells) > 1]
    if (end := _label_end(sample)) is None:
        return rows
    text = 1 if end == _FIRST else 0
    return [_joined(row, text, 2, separator) for row in rows]


def fitted(rows: list[Row], width: int, text: int, label: int, separator: str) -> Iterator[Row]:
    """A row of more than `width` cells has the separator in its sentence, or a closing remark."""
    known = {spell(row.cell(label)) for row in rows if len(row.cells) <= width}
    for row in rows:
        if len(row.cells) <= width:
            yield row
            continue
        joined = _joined(row, text, width, separator)
        if label < text:
            runs_on = _pieces(row, separator)[text + 1].startswith(" ")
        else:
            runs_on = spell(row.cell(label)) not in known and spell(joined.cell(label)) in known
        yield joined if runs_on else row


def _is_header(row: Row) -> bool:
    return names_columns(row) and not any(is_conventional(spell(cell)) for cell in row.cells)


def _label_end(rows: list[list[str]]) -> int | None:
    widths = Counter(map(len, rows))
    if set(widths) <= {2}:
        return None
    if len(widths) == 1:
        spaced = all(cell.startswith(" ") for cells in rows for cell in cells[1:-1])
        if not spaced or len(rows) > _FEW_ROWS:
            return None
    end = max((_LAST, _FIRST), key=lambda place: _label_merit([cells[place] for cells in rows]))
    sentences = [cells[1:] if end == _FIRST else cells[:-1] for cells in rows]
    # In prose a space follows a comma, and few parts are bare numbers.
    later = [part for parts in sentences for part in parts[1:]]
    spaced = sum(part.startswith(" ") for part in later) >= len(later) / 2
    numbers = sum(is_number(part.strip()) for parts in sentences for part in parts)
    tabular = numbers >= len(rows) / 2 and widths[2] <= HEAD_ROWS
    return end if spaced and not tabular else None


def _label_merit(cells: list[str]) -> float:
    """Near 1 for a few repeated values, and higher for single words and well-known labels."""
    counts = Counter(spell(cell.strip()) for cell in cells if len(cell) <= 40)
    repeated = sum(n for n in counts.values() if n > 1)
    known = sum(n for label, n in counts.items() if is_conventional(label) and n * 64 > len(cells))
    single_words = sum(n for label, n in counts.items() if " " not in label)
    return (repeated + known / 2 + single_words / 4) / len(cells)


def _pieces(row: Row, separator: str) -> list[str]:
    """The cells with the spaces before them, which the CSV reader drops."""
    written = row.source.split(separator)[: len(row.cells)]
    if [piece.strip('" ') for piece in written] == [cell.strip('" ') for cell in row.cells]:
        return written
    return row.cells


def _joined(row: Row, text: int, width: int, separator: str) -> Row:
    """Give a row's surplus cells back to its sentence."""
    if len(row.cells) <= width:
        return row
    end = text + len(row.cells) - width + 1
    sentence = separator.join(_pieces(row, separator)[text:end])
    return row._replace(cells=[*row.cells[:text], sentence, *row.cells[end:]])
