"""What msgspec finds wrong with a request, an option or a file, in plain words."""

import re

import msgspec

from webapp.bidi import isolated

_LOCATED = re.compile(r"(.*?)(?: - at (?:`key` in )?`\$([\w.\[\]]*)`)?", re.DOTALL)
_STEP = re.compile(r"\.(\w+)|\[(\d+|\.\.\.)\]")
_KINDS = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bytes": "base64 text",
    "bool": "true or false",
    "array": "a list",
    "object": "an object with named fields",
    "null": "null",
}
_BOUNDS = {">": "more than", ">=": "at least", "<": "less than", "<=": "at most"}
LONGEST_QUOTED = 40


def explained(error: msgspec.ValidationError) -> str:
    """A whole sentence that names the field, and says what it must be."""
    located = _LOCATED.fullmatch(str(error))
    fault, path = located.groups("") if located else ("", "")
    if path.endswith(".format") and (later := re.fullmatch(r"Invalid value (-?\d+)", fault)):
        return f"The model has format {later[1]}; this version reads formats 1 and 2."
    sentence = f"{_subject(path)} {_demand(fault)}."
    return sentence[0].upper() + sentence[1:]


def _subject(path: str) -> str:
    """`.layers[0].W` is `“W” in item 1 of “layers”`."""
    subject = ""
    for name, index in _STEP.findall(path):
        if name:
            subject = f"“{name}” in {subject}" if subject else f"“{name}”"
        elif index == "...":
            subject = f"each value of {subject or 'the JSON'}"
        else:
            subject = f"item {int(index) + 1} of {subject or 'the JSON'}"
    return subject or "the JSON"


def _demand(fault: str) -> str:
    if match := re.fullmatch(r"Expected `([\w |]+)`(.*)", fault, re.DOTALL):
        return _expected(match[1].split(" | "), match[2])
    if match := re.fullmatch(r"Object missing required field `(.*)`", fault):
        return f"must have the field {_quoted(match[1])}"
    if match := re.fullmatch(r"Object contains unknown field `(.*)`", fault, re.DOTALL):
        return f"must not have the field {_quoted(match[1])}"
    if match := re.fullmatch(r"Invalid (?:enum )?value ['\"]?(.*?)['\"]?", fault, re.DOTALL):
        return f"must be one of its choices, and {_quoted(match[1])} is not"
    if "out of range" in fault:
        return "is out of range, and must be a smaller number"
    if "base64" in fault:
        return f"must be {_KINDS['bytes']}"
    return "must be written in another form"


def _expected(kinds: list[str], detail: str) -> str:
    """`detail` is what follows the kinds: the kind found, a bound, a length or a pattern."""
    wanted = " or ".join(_KINDS.get(kind, kind) for kind in kinds if kind != "null") or "null"
    if match := re.fullmatch(r", got `(\w+)`", detail):
        if match[1] == "float" and "int" in kinds:
            return f"must be {wanted}, with no decimal point"
        found = "float" if match[1] == "int" else match[1]
        return f"must be {wanted}, not {_KINDS.get(found, found)}"
    if match := re.fullmatch(r" ([<>]=?) (\S+)", detail):
        return f"must be {wanted} that is {_BOUNDS[match[1]]} {float(match[2]):,.15g}"
    if match := re.match(r" of (at least |at most )?length (?:([<>]=) )?(\d+)", detail):
        bound = f"{_BOUNDS[match[2]]} " if match[2] else match[1] or ""
        unit = "character" if kinds == ["str"] else "item"
        plural = "" if match[3] == "1" else "s"
        return f"must have {bound}{int(match[3]):,} {unit}{plural}"
    return f"must be {wanted} of another form"


def _quoted(text: str) -> str:
    return f"“{isolated(text[:LONGEST_QUOTED])}”"
