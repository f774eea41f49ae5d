"""Lines for a network to learn to write, from a list or from prose."""

from webapp import limits
from webapp.datasets import items, prose
from webapp.datasets.examples import Examples
from webapp.datasets.files import cleaned, decoded, is_other_document
from webapp.datasets.labelled import Labelled, Overview, called
from webapp.datasets.tables import Layout, Unit, shortened
from webapp.datasets.workbooks import is_workbook
from webapp.errors import Refusal
from webapp.launch import advised
from webapp.text.words import has_words

PREVIEW_LINES = 20
# Every fifth line is held out, and one must be.
LEAST_LINES = 5
# Lines with fewer words than this, on average, are written by letters.
FEW_WORDS = 3
WIDEST_CHARACTER = 4
WRITE_ADVICE = advised("train FILE --write letters --out model.json")
_AS_TEXT = "Save it as plain text, or copy its lines and paste them."


def read_list(
    data: bytes | str, name: str = "", layout: Layout | None = None, *, limited: bool = False
) -> Labelled:
    """One example a line. `limited` applies the page's limits."""
    layout, what = layout or Layout(), called(name, typed=isinstance(data, str))
    if limited:
        _check_length(len(data) // WIDEST_CHARACTER, what)
    text, encoding = _text_of(data, what, layout.encoding)
    if limited:
        _check_length(len(text), what)
    notes = _encoding_notes(text, encoding)
    lines = [line.strip() for line in text.splitlines() if not line.isspace() and line]
    for step in (items.one_column, items.one_to_a_line):
        if limited:
            _check_lines(len(lines), what)
        lines = step(lines, notes)
    if limited:
        _check_lines(len(lines), what)
    lines = _examples(lines, notes)
    if limited:
        _check_lines(len(lines), what)
    _check_enough(lines, what)
    by = _unit(lines, layout.by, notes)
    preview = [[line] for line in lines[:PREVIEW_LINES]]
    taken = Layout(encoding=encoding, by=by, text_column=0)
    overview = Overview(taken, [], previewed=[0], preview=preview)
    return Labelled(Examples(lines, [0] * len(lines), [], notes, by), overview)


def _text_of(data: bytes | str, what: str, encoding: str | None) -> tuple[str, str | None]:
    if isinstance(data, str):
        text, encoding = data, None
    elif is_workbook(data):
        raise Refusal(f"{what} is a workbook, a document or an archive. {_AS_TEXT}")
    else:
        text, encoding = decoded(data, encoding)
    text = cleaned(text)
    if (data and isinstance(data, bytes) and not encoding) or is_other_document(text):
        raise Refusal(f"{what} is not plain text. {_AS_TEXT}")
    return text, encoding


def _encoding_notes(text: str, encoding: str | None) -> list[str]:
    """Only a reader can tell whether a guessed encoding is right, so show a line that tells."""
    if "\ufffd" in text:
        return ["Some characters are unreadable, and shown as �."]
    if text.isascii() or not encoding or encoding.lower().startswith("utf"):
        return []
    line = next((line for line in text.split("\n") if not line.isascii()), "")
    shown = f"Read as {encoding}, it has “{shortened(line.strip())}”."
    return [f"The file is not UTF-8. {shown} If that is garbled, choose another encoding."]


def _examples(lines: list[str], notes: list[str]) -> list[str]:
    """A list's items, or the sentences of prose."""
    lines = _worded([" ".join(line.split()) for line in lines], notes)
    if not lines:
        return []
    if prose.is_wrapped(lines):
        notes.append("Joined the wrapped lines, and cut the text into sentences.")
        lines = [part for whole in prose.paragraphs(lines) for part in prose.sentences(whole)]
    else:
        lines = _long_lines_cut(items.bare(items.without_title(lines, notes), notes), notes)
    if long := sum(1 for line in lines if len(line) > prose.LONGEST):
        some = "a long sentence" if long == 1 else f"{long:,} long sentences"
        notes.append(f"Cut {some} into pieces, to stay within {limits.WORDS} tokens.")
        lines = [piece for line in lines for piece in prose.pieces(line)]
    return [line for line in lines if has_words(line)]


def _worded(lines: list[str], notes: list[str]) -> list[str]:
    kept = [line for line in lines if has_words(line)]
    if marks := sum(map(bool, lines)) - len(kept):
        some = "a line" if marks == 1 else f"{marks:,} lines"
        notes.append(f"Left out {some} of punctuation alone.")
    return kept


def _long_lines_cut(lines: list[str], notes: list[str]) -> list[str]:
    """With too few lines for a list, any line of several sentences is a long one."""
    longest = prose.LONGEST if len(lines) >= LEAST_LINES else 0
    parts = [prose.sentences(line) if len(line) > longest else [line] for line in lines]
    if cut := sum(1 for sentences in parts if len(sentences) > 1):
        notes.append(f"Cut {'a long line' if cut == 1 else f'{cut:,} long lines'} into sentences.")
    return [sentence for sentences in parts for sentence in sentences]


def _unit(lines: list[str], chosen: Unit | None, notes: list[str]) -> Unit:
    words_per_line = 1 + sum(line.count(" ") for line in lines) / len(lines)
    by = chosen or ("letters" if words_per_line < FEW_WORDS else "words")
    if by == "words" and round(words_per_line) == 1:
        notes.append("Most lines are one word, so by words it can only copy them. Try letters.")
    return by


def _check_enough(lines: list[str], what: str) -> None:
    different = len({line.casefold() for line in lines})
    if different < LEAST_LINES:
        has = {0: "no words", 1: "only one example"}.get(different, f"only {different} examples")
        raise Refusal(
            f"{what} has {has}. Give at least {LEAST_LINES} different examples, one a line; "
            "a few hundred work well."
        )


def _check_length(characters: int, what: str) -> None:
    if characters > limits.WRITING_CHARACTERS:
        raise _past_the_limit(what, f"{limits.WRITING_CHARACTERS:,} characters")


def _check_lines(lines: int, what: str) -> None:
    if lines > limits.TRAINING_ROWS:
        raise _past_the_limit(what, f"{limits.TRAINING_ROWS:,} lines or sentences")


def _past_the_limit(what: str, limit: str) -> Refusal:
    cure = f"Use less of it, or run {WRITE_ADVICE}."
    return Refusal(f"{what} has more than {limit}, which is the page’s limit. {cure}", 413)
