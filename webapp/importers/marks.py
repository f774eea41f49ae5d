"""The entries of a vocabulary that are not words, such as <pad> and [UNK]."""

import re
from typing import Literal

Mark = Literal["pad", "start", "unknown", "other"]

_MEANINGS: dict[str, Mark] = {
    **dict.fromkeys(("pad", "padding", "endpad"), "pad"),
    **dict.fromkeys(("start", "sos", "bos", "s", "cls"), "start"),
    **dict.fromkeys(("unk", "unknown", "oov"), "unknown"),
    **dict.fromkeys(("end", "eos", "unused"), "other"),
}
_BRACKETED = re.compile(r"<\|?(/?\w[\w ]*)\|?>|\[(\w[\w ]*)\]|_+([a-zA-Z]+)_*|xx(unk|pad|bos)")


def mark_of(entry: str) -> Mark | None:
    """What an entry stands for, or None if it is a word."""
    if not entry:
        return "pad"
    if entry in {"unk", "oov"} or (len(entry) > 2 and entry.isupper() and entry.isalpha()):
        return _MEANINGS.get(entry.lower())
    if match := _BRACKETED.fullmatch(entry):
        name = next(group for group in match.groups() if group).lower()
        return _MEANINGS.get(name, None if entry.startswith("_") else "other")
    return None
