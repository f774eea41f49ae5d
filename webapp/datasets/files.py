"""From a file's bytes, or typed text, to its table. The content decides its kind, not the name."""

import re

import chardet

from webapp.datasets import records
from webapp.datasets.delimited import read_delimited
from webapp.datasets.tables import SAVE_AS, Layout, Table, counted, shortened
from webapp.datasets.workbooks import ReadSheet, is_workbook, joined, read_workbook
from webapp.errors import Refusal

# What the page offers. The command takes any encoding that Python knows.
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "gb18030": "Chinese (GBK)",
    "big5": "Chinese (Big5)",
    "cp932": "Japanese",
    "cp949": "Korean",
}
# Rows pasted from a chat or from Markdown come between these.
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_OTHER_DOCUMENT = re.compile(r"\s*(%PDF|\{\\rtf|<\?xml|<!doctype|<html)", re.IGNORECASE)


def read_table(
    data: bytes | str | ReadSheet, what: str, layout: Layout, most_rows: int | None
) -> Table:
    """`what` is the file's name in messages."""
    if isinstance(data, str):
        return _read_text(data, what, layout, most_rows)
    if isinstance(data, ReadSheet):
        return joined(data, what, most_rows)
    if is_workbook(data):
        return read_workbook(data, what, layout.sheet, most_rows)
    text, encoding = decoded(data, layout.encoding)
    if encoding is None:
        raise Refusal(f"{what} is not a table of text. {SAVE_AS}")
    table = _read_text(text, what, layout, most_rows)
    table.encoding = encoding
    table.notes += _encoding_notes(table, encoding)
    return table


def decoded(data: bytes, encoding: str | None) -> tuple[str, str | None]:
    """A file's text, and the encoding that was given or found. What is not text has neither."""
    encoding = encoding or _encoding_of(data)
    if encoding is None:
        return "", None
    try:
        return data.decode(encoding, errors="replace"), encoding
    except LookupError, ValueError:
        raise Refusal(f"There is no encoding “{shortened(encoding)}”. Try utf-8.") from None


def cleaned(text: str) -> str:
    """With one kind of line break, and without the marks that editors and chats add."""
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    return _FENCE.sub("", text.replace("\0", "").rstrip("\x1a"))


def is_other_document(text: str) -> bool:
    """Whether it is PDF, RTF, XML or HTML."""
    return bool(_OTHER_DOCUMENT.match(text))


def _encoding_of(data: bytes) -> str | None:
    """Older encodings are left out: in a short file they win over the right one by chance."""
    return chardet.detect(
        data,
        max_bytes=len(data) + 1,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        compat_names=False,
    )["encoding"]


def _encoding_notes(table: Table, encoding: str) -> list[str]:
    """Only a reader can tell whether a guessed encoding is right, so show a row that tells."""
    foreign = [row for row in table.rows if not "".join(row.cells).isascii()]
    if damaged := [row.number for row in foreign if "\ufffd" in "".join(row.cells)]:
        return [f"The file has {counted(damaged, 'with unreadable characters, shown as �')}."]
    if foreign and not encoding.lower().startswith("utf"):
        shown = f"Read as {encoding}, row {foreign[0].number:,} is {foreign[0].quoted()}."
        return [f"The file is not all UTF-8. {shown} If that is garbled, choose another encoding."]
    return []


def _read_text(text: str, what: str, layout: Layout, most_rows: int | None) -> Table:
    text = cleaned(text)
    if is_other_document(text):
        raise Refusal(f"{what} is not a table of text. {SAVE_AS}")
    if records.is_json(text):
        return records.read_json(text, what, most_rows)
    if records.is_fasttext(text):
        return records.read_fasttext(text, what, most_rows)
    return read_delimited(text, what, layout.separator, most_rows)
