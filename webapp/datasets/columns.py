"""Where a table's header, sentences and labels are."""

import re
from collections import Counter
from itertools import takewhile

from webapp.datasets.labels import is_conventional, is_number, spell
from webapp.datasets.tables import HEAD_ROWS, MOST_COLUMNS, Row

_TEXT_NAME = re.compile(
    r"(\w+[ _])?(text|sentence|review|phrase|comment|message|tweet|utterance|feedback)s?([ _]text)?"
)
_LABEL_NAME = re.compile(
    r"(\w+[ _])?(label|class|sentiment|category|target|topic|polarity|intent)(s|es)?( ?\(.*\))?"
)
_YEAR = re.compile(r"20\d\d")
_NO_VALUE = re.compile(r"nan|n/?a|none|null|-?inf(inity)?|#.+[!?a]|\?")
SAMPLE = 500


def named_header(rows: list[Row]) -> int | None:
    """The place of a row near the top that names the text or label column in the usual words."""
    for wanted in (all, any):
        for place, row in enumerate(rows[:HEAD_ROWS]):
            names = [spell(row.cell(k)) for k in range(len(row.cells))]
            if len(names) < 2 or (any(map(is_conventional, names)) and " " in "".join(names)):
                continue
            above = [spell(cell.strip()) for other in rows[:place] for cell in other.cells[1:]]
            below = rows[place + 1 : SAMPLE]
            again = any(
                name and spell(other.cell(k)) == name and other.cells != row.cells
                for other in below
                for k, name in enumerate(names[:20])
            )
            found = (any(map(kind.fullmatch, names)) for kind in (_TEXT_NAME, _LABEL_NAME))
            if wanted(found) and (wanted is all or not (again or any(above))):
                return place
    return None


def _is_named(name: str) -> bool:
    return any(kind.fullmatch(spell(name)) for kind in (_TEXT_NAME, _LABEL_NAME))


def is_typed(rows: list[Row]) -> int | None:
    """For rows whose sentences hold bare separators: the end (0 or -1) that the label is at."""
    rows = [row for row in rows[:SAMPLE] if len(row.cells) > 1]
    inner = [cell for row in rows for cell in row.cells[1:-1]]
    even = len({len(row.cells) for row in rows}) == 1
    if not inner or (even and not all(cell.startswith(" ") for cell in inner)):
        return None
    ends = {end: [spell(row.cells[end].strip()) for row in rows] for end in (-1, 0)}
    end = max(ends, key=lambda end: _label_merit(ends[end]))
    others = [cell.strip() for row in rows for cell in (row.cells[:-1] if end else row.cells[1:])]
    narrowest = Counter(len(row.cells) for row in rows)[2] > HEAD_ROWS
    tabular = sum(map(is_number, others)) >= len(rows) / 2 and not narrowest
    later = inner if end else [cell for row in rows for cell in row.cells[2:]]
    spaced = sum(cell.startswith(" ") for cell in later) >= len(later) / 2
    return end if spaced and not tabular else None


def _label_merit(labels: list[str]) -> float:
    """Near 1 for a full column of a few short values, and higher for well-known ones."""
    counts = Counter(label for label in labels if label and len(label) <= 40)
    repeated = sum(count for count in counts.values() if count > 1)
    known = sum(n for label, n in counts.items() if is_conventional(label) and n * 64 > len(labels))
    short = sum(count for label, count in counts.items() if " " not in label)
    merit = (repeated + known / 2 + short / 4) / max(len(labels), 1) - len(counts) / 1000
    return merit / 4 if len(counts) < 2 else merit


def _is_label_like(labels: list[str]) -> bool:
    filled = [label for label in labels if label]
    return len(filled) > 0.8 * len(labels) and 2 <= len(set(filled)) <= len(filled) / 2


def find_columns(
    rows: list[Row], names: list[str], text: int | None, label: int | None
) -> tuple[int, list[int]]:
    """The text column, and the label column: several when nothing tells them apart."""
    rows = rows[:: len(rows) // SAMPLE + 1]
    width = min(len(names), MOST_COLUMNS)
    columns = {k: [spell(row.cell(k)) for row in rows] for k in range(width)}
    filled = [k for k in columns if any(columns[k]) or _is_named(names[k])]
    filled = filled if len(filled) > 1 else list(columns)

    def named(pattern: re.Pattern[str], among: list[int]) -> list[int]:
        return [k for k in among if pattern.fullmatch(spell(names[k]))]

    def letters(k: int) -> int:
        # Spaces count most: addresses and ids are long too.
        return sum(sum(map(str.isalpha, cell)) + 20 * cell.count(" ") for cell in set(columns[k]))

    if text is None:
        free = [k for k in filled if k != label]
        wordy = max(map(letters, free))
        titled = [k for k in named(_TEXT_NAME, free) if letters(k) > wordy / 5]
        text = max(titled or free, key=letters)
    if label is not None:
        return text, [label]
    free = [k for k in filled if k != text]
    free = named(_LABEL_NAME, free) or free
    free = [k for k in free if spell(names[k]) == "label"] or free
    likely = [k for k in free if _is_label_like(columns[k])]
    paired = [k for k in likely if _is_pair(columns[k])]
    return text, paired or likely or [max(free, key=lambda k: _label_merit(columns[k]))]


def _is_pair(labels: list[str]) -> bool:
    common = [label for label, count in Counter(labels).items() if count > 1 and label]
    return len(common) == 2 and all(map(is_conventional, common))


def count_headings(rows: list[Row], text: int, label: int) -> int:
    """How many rows at the top are a title or a header in unusual words, and not examples."""
    counts = Counter(spell(row.cell(label)) for row in rows)
    rest = [spell(row.cell(label)) for row in rows[len(rows) // 2 :]]
    conventional = all(is_conventional(name) for name in rest if name)
    settled = all(counts[name] > 1 for name in rest) and len(set(rest)) > 1

    numeric = all(is_number(name) for name in rest if name)

    def is_heading(row: Row) -> bool:
        name = spell(row.cell(label))
        if not name or not row.cell(text):
            return True
        if _NO_VALUE.fullmatch(name) or row.cell(text).endswith((".", "!")):
            return False
        if numeric and counts[name] == 1 and not is_number(name) and len(rows) > 4:
            return True
        if counts[name] > 1 or (is_conventional(name) and not _YEAR.fullmatch(name)):
            return False
        return conventional or (settled and len(row.cell(text).split()) <= 4)

    return len(list(takewhile(is_heading, rows[: min(HEAD_ROWS, len(rows) - 1)])))
