"""Which word stands in each row of an embedding, and which rows are not for words."""

from dataclasses import dataclass, field
from typing import Literal

from webapp.errors import Refusal
from webapp.importers.marks import Mark, mark_of
from webapp.importers.options import Options
from webapp.importers.vocabulary import Vocabulary
from webapp.importers.wording import quoted

Unknown = int | Literal["zeros", "dropped"]
# `keras.datasets.imdb` keeps 0 for padding, 1 for the start and 2 for unknown words.
IMDB_OFFSET, IMDB_START, IMDB_UNKNOWN = 3, 1, 2
_IMDB_FILES = ("simple_rnn_imdb", "imdb_word_index")
_IMDB_RARE_WORD = ("fawn", 34_701)


@dataclass
class WordRows:
    """A name for every row, and how a notebook comes by the indices."""

    words: list[str]
    offset: int | None
    unknown: Unknown
    start: int | None
    padding: int
    is_imdb: bool = False
    notes: list[str] = field(default_factory=list)


def numbered(rows: int, padding: int | None, options: Options) -> WordRows:
    """Without a vocabulary, each row's index is its word."""
    note = f"There is no vocabulary, so the words are the indices 0 to {rows - 1:,}."
    unknown = "zeros" if options.unknown is None else options.unknown
    words = [str(row) for row in range(rows)]
    return WordRows(words, None, unknown, _start(options), padding or 0, notes=[note])


def placed(
    vocabulary: Vocabulary, rows: int, padding: int | None, options: Options, model_name: str
) -> WordRows:
    """Put the words in their rows. `padding` is the row that the model declares for that."""
    marks, lowest = vocabulary.marked(), min(vocabulary.indices.values())
    is_imdb = _is_imdb(vocabulary, model_name)
    is_raw = is_imdb and lowest == 1 and not (marks or vocabulary.is_list or vocabulary.splitting)
    usual_offset = IMDB_OFFSET if is_raw else 0
    offset = usual_offset if options.offset is None else options.offset
    named = _named(vocabulary, rows, offset)
    marks = {mark: index + offset for mark, index in marks.items() if index + offset < rows}
    unknown = options.unknown
    if unknown is None:
        unknown = _usual_unknown(vocabulary, marks, lowest + offset, offset)
    start = _start(options)
    padding = marks.get("pad", 0) if padding is None else padding
    reserved: list[tuple[object, str]] = [(padding, "pad"), (start, "start"), (unknown, "unknown")]
    if lowest + offset == IMDB_OFFSET + 1:
        reserved += [(IMDB_START, "start"), (IMDB_UNKNOWN, "unknown")]
    words = filled(named, rows, reserved)
    result = WordRows(words, offset, unknown, start, padding, is_imdb)
    result.notes = [
        *_offset_notes(named, offset, is_raw=is_raw),
        *_fit_notes(vocabulary, len(named), rows, offset),
        _unknown_note(result, is_raw=is_raw),
        *_start_notes(result, marks),
    ]
    return result


def filled(named: dict[int, str], rows: int, reserved: list[tuple[object, str]]) -> list[str]:
    """Every row's word, with a placeholder of its own for each row that has none."""
    taken, words = set(named.values()), []
    for row in range(rows):
        word = named.get(row)
        if not word:
            free = (f"[{use}]" for at, use in reserved if at == row and f"[{use}]" not in taken)
            word = next(free, f"[unused {row}]")
            while word in taken:
                word = f"[{word}]"
            taken.add(word)
        words.append(word)
    return words


def _start(options: Options) -> int | None:
    return options.start if isinstance(options.start, int) else None


def _is_imdb(vocabulary: Vocabulary, model_name: str) -> bool:
    """A tokeniser that is fitted on the same reviews begins alike, but not for rare words."""
    indices, (word, index) = vocabulary.indices, _IMDB_RARE_WORD
    if indices.get(word) == index + indices.get("the", 0) - 1:
        return True
    names = f"{model_name} {vocabulary.name}".lower()
    if any(name in names for name in _IMDB_FILES):
        return True
    first = indices.get("the", 0)
    is_its_start = [indices.get("and"), indices.get("a")] == [first + 1, first + 2]
    return "imdb" in names and is_its_start and len(indices) < index


def _named(vocabulary: Vocabulary, rows: int, offset: int) -> dict[int, str]:
    named: dict[int, str] = {}
    for word, index in vocabulary.indices.items():
        row = index + offset
        # Where a word and a mark share a row, it goes by the word.
        if row < rows and (row not in named or mark_of(word) is None):
            named[row] = word
    if all(mark_of(word) for word in named.values()):
        raise Refusal(
            f"No word of the vocabulary has an index below {rows:,}, which is how many rows the "
            "model has for words. Give the vocabulary that it was trained with."
        )
    return named


def _usual_unknown(
    vocabulary: Vocabulary, marks: dict[Mark, int], first_row: int, offset: int
) -> Unknown:
    if vocabulary.splitting:
        own = vocabulary.splitting.rules.unknown
        return own + offset if isinstance(own, int) else own
    if "unknown" in marks:
        return marks["unknown"]
    # Rows that are left free after the padding's are there for a reason.
    if first_row == IMDB_OFFSET + 1:
        return IMDB_UNKNOWN
    return 1 if first_row == 2 else "dropped"


def _offset_notes(named: dict[int, str], offset: int, *, is_raw: bool) -> list[str]:
    row = min(row for row, word in named.items() if mark_of(word) is None)
    example = f"{quoted(named[row])} is {row:,}"
    if not offset:
        return [f"Each word’s index is as the vocabulary gives it: {example}."]
    if is_raw and offset == IMDB_OFFSET:
        return [
            f"As for Keras’s IMDB reviews, 3 is added to each word’s index: {example}.",
            "If the index is from a tokeniser of your own, choose 0 for that instead.",
        ]
    return [f"{offset:,} is added to each word’s index: {example}."]


def _fit_notes(vocabulary: Vocabulary, named: int, rows: int, offset: int) -> list[str]:
    entries = len(vocabulary.indices)
    past = sum(index + offset >= rows for index in vocabulary.indices.values())
    sizes = f"The vocabulary has {entries:,} entries, and the model has rows for {rows:,}"
    doubt = "Check that it is the one that the model was trained with"
    # A dict is often cut to the commonest words. A list has a place for each row.
    if past and vocabulary.is_list:
        return [f"{sizes}, so the last {past:,} count as unknown. {doubt}."]
    if past:
        return [f"{sizes}, so words with an index of {rows:,} or more count as unknown."]
    if vocabulary.is_list and named + offset == rows - 1:
        return [f"{sizes}. If your notebook numbers them from {offset + 1}, raise the offset by 1."]
    if rows - named > (offset if vocabulary.is_list else IMDB_OFFSET + 1):
        return [f"{sizes}, so {rows - named:,} rows have no word. {doubt}."]
    return []


def _unknown_note(rows: WordRows, *, is_raw: bool) -> str:
    if rows.unknown == "dropped":
        return "A word that the vocabulary lacks is dropped."
    if rows.unknown == "zeros":
        return "A word that the vocabulary lacks goes in as zeros."
    note = f"A word that the vocabulary lacks gets the index {rows.unknown:,}."
    if is_raw and (rows.offset, rows.unknown) == (IMDB_OFFSET, IMDB_UNKNOWN):
        return f"{note} If your notebook has word_index.get(word, 2) + 3, choose 5 instead."
    return note


def _start_notes(rows: WordRows, marks: dict[Mark, int]) -> list[str]:
    if rows.start is not None:
        return [f"The index {rows.start:,} goes before the first word, as a start mark."]
    usual = IMDB_START if rows.words[IMDB_START:][:1] == ["[start]"] else marks.get("start")
    if usual is None:
        return []
    return [
        f"No start mark is added. If your notebook puts {usual:,} first, choose that as the start."
    ]
