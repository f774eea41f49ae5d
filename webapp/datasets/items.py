"""The items of a list, without what people put around them: commas, columns, bullets, a title.

Each step gives the lines anew, and adds a note if it changed them.
"""

import csv
import re
from collections import Counter

from webapp.datasets.delimited import SEPARATORS
from webapp.datasets.tables import SAMPLE_ROWS, shortened

# What this share of the lines have is the list's form, and not part of its items.
NEARLY_ALL = 0.9
LEAST_TABLE_ROWS = 3
# Lines hold several items if they have this many, of no more than so many words on average.
LEAST_ITEMS, MOST_ITEM_WORDS = 4, 2.5
# Words with only spaces between them are items if the lines are this long and hardly any repeat.
LEAST_SPACED_ITEMS, DIFFERENT_WORDS = 8, 0.95

_BULLET = re.compile(r"([-*•·–]|\d{1,6}[.):]?) |\d{1,6}[.)](?=[^\W\d])")
_QUOTED = re.compile(r"""\[?(?:"(.*)"|'(.*)'|“(.*)”)\]?""")
_TITLE = re.compile(
    r"#+ .*|.*:|((first|last|given)[ _]?)?names?|words?|text|sentences?", re.IGNORECASE
)
_PUNCTUATION = re.compile(r"[.,;:!?]")
_LETTER = re.compile(r"[^\W\d_]")


def one_column(lines: list[str], notes: list[str]) -> list[str]:
    """Of a table, the column with the most text."""
    sample = lines[:SAMPLE_ROWS]
    for separator in SEPARATORS:
        # In a sentence, a space follows the mark.
        between_cells = re.compile("\t" if separator == "\t" else rf"{re.escape(separator)}[^ ]")
        marked = sum(1 for line in sample if between_cells.search(line))
        if marked < max(LEAST_TABLE_ROWS, NEARLY_ALL * len(sample)):
            continue
        rows = [_cells(line, separator) for line in sample]
        ((width, regular),) = Counter(map(len, rows)).most_common(1)
        if width < 2 or regular < NEARLY_ALL * len(rows):
            continue
        columns = zip(*(row for row in rows if len(row) == width), strict=True)
        letters = [len(_LETTER.findall("".join(set(column)))) for column in columns]
        if width >= LEAST_ITEMS and min(letters) > max(letters) / 2:
            continue  # columns that are all alike are a list in rows
        place = letters.index(max(letters))
        notes.append(f"It is a table of {width:,} columns, and only column {place + 1} is used.")
        return [cell for line in lines for cell in _cells(line, separator)[place : place + 1]]
    return lines


def one_to_a_line(lines: list[str], notes: list[str]) -> list[str]:
    """A list that runs along its lines, cut at what stands between its items."""
    text = "\n".join(lines)
    words = text.casefold().split()
    for separator, name in (SEPARATORS | {"、": "comma", "，": "comma"}).items():
        count = text.count(separator) + 1
        runs_on = len(lines) > 1 and all(line.endswith(separator) for line in lines[:-1])
        if (runs_on or count >= LEAST_ITEMS * len(lines)) and len(words) <= MOST_ITEM_WORDS * count:
            notes.append(f"Cut the list at each {name}.")
            return text.replace(separator, "\n").split("\n")
    are_many = len(words) >= LEAST_SPACED_ITEMS * len(lines)
    are_different = len(set(words)) >= DIFFERENT_WORDS * len(words)
    if are_many and are_different and not _PUNCTUATION.search(text):
        notes.append("Cut the list at each space, as its words do not repeat.")
        return text.split()
    return lines


def without_title(lines: list[str], notes: list[str]) -> list[str]:
    """Without a first line such as “Names:”."""
    if len(lines) > 1 and _TITLE.fullmatch(lines[0].strip('"')) and not _TITLE.fullmatch(lines[1]):
        notes.append(f"Left out the title, “{shortened(lines[0])}”.")
        return lines[1:]
    return lines


def bare(lines: list[str], notes: list[str]) -> list[str]:
    """Without the numbers, bullets, closing commas or quotes that nearly every line has."""
    enough = NEARLY_ALL * (len(lines) - 1)
    if sum(1 for line in lines if _BULLET.match(line)) > enough:
        notes.append("Dropped the number or bullet before each line.")
        lines = [line[found.end() :] if (found := _BULLET.match(line)) else line for line in lines]
    if sum(1 for line in lines[:-1] if line.endswith((",", ";"))) > enough:
        notes.append("Dropped the comma or semicolon after each line.")
        lines = [line.rstrip(",; ") for line in lines]
    if sum(1 for line in lines if _QUOTED.fullmatch(line)) > enough:
        notes.append("Dropped the quotes around each line.")
        lines = [_unquoted(line) for line in lines]
    return lines


def _unquoted(line: str) -> str:
    quoted = _QUOTED.fullmatch(line)
    return "".join(quoted.groups("")) if quoted else line


def _cells(line: str, separator: str) -> list[str]:
    """A line at a time, so that a stray quote cannot swallow the lines after it."""
    if '"' not in line or len(line) > csv.field_size_limit():
        return line.split(separator)
    return next(csv.reader([line], delimiter=separator))
