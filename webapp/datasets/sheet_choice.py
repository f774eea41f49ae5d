"""Which sheet of a workbook to read."""

from itertools import islice
from typing import NamedTuple

from webapp.datasets.tables import shortened
from webapp.datasets.xlsx import Book, Cell, read_rows, read_strings
from webapp.errors import Refusal

_TRIAL_ROWS = 100
# Of all the sheets' XML together.
_TRIAL_BYTES = 400_000


class _Trial(NamedTuple):
    """The first filled rows of a sheet, and how many rows each of them stands for."""

    rows: list[list[Cell]]
    weight: float


def named(titles: list[str], wanted: str, what: str) -> str:
    """A sheet by its name in any letter case, or else by its number from 1."""
    known = {str(number): title for number, title in enumerate(titles, 1)}
    known |= {title.casefold(): title for title in titles}
    if wanted.casefold() not in known:
        listed = shortened("”, “".join(titles), 200)
        raise Refusal(f"{what} has no sheet “{shortened(wanted)}”. Its sheets are “{listed}”.")
    return known[wanted.casefold()]


def likeliest(book: Book) -> str:
    """A cover sheet or a key has far fewer rows of words than the sheet that it stands before."""
    if len(book.titles) == 1:
        return book.titles[0]
    trials = {title: _trial(book, title) for title in book.titles}
    cells = {cell for trial in trials.values() for row in trial.rows for cell in row}
    strings = _strings_at(book, {cell for cell in cells if isinstance(cell, int)})
    sizes = {
        title: trial.weight * sum(_may_be_an_example(row, strings) for row in trial.rows)
        for title, trial in trials.items()
    }
    largest = max(sizes.values())
    return next(title for title, size in sizes.items() if size >= 0.75 * largest)


def _trial(book: Book, title: str) -> _Trial:
    """A wide sheet's share of the bytes holds fewer rows, which must not count against it."""
    runs = book.rows(title)
    run = next(runs.of_size(_TRIAL_BYTES // len(book.titles)), None)
    if not run:
        return _Trial([], 1)
    filled = (cells for _, cells in read_rows(runs.document(run), book.formats) if cells)
    weight = 1 if runs.is_finished else _TRIAL_ROWS / max(1, len(runs.items(run)))
    return _Trial(list(islice(filled, _TRIAL_ROWS)), max(1, weight))


def _strings_at(book: Book, places: set[int]) -> dict[int, str]:
    """Some of the shared strings, without parsing the others."""
    runs = book.strings()
    items = (item for run in runs.of_size(_TRIAL_BYTES) for item in runs.items(run))
    needed = islice(items, max(places, default=-1) + 1)
    picked = {place: item for place, item in enumerate(needed) if place in places}
    if not picked:
        return {}
    return dict(zip(picked, read_strings(runs.document(b"".join(picked.values()))), strict=True))


def _may_be_an_example(row: list[Cell], strings: dict[int, str]) -> bool:
    texts = (strings[cell] if isinstance(cell, int) else cell for cell in row)
    filled = [text for text in texts if text.strip()]
    return len(filled) > 1 and any(map(str.isalpha, "".join(filled)))
