"""What programs print around a matrix: prompts, names, types, comments and headings."""

import re

from webapp.text.matrices.numerals import Unreadable, excerpt

_PROMPT = re.compile(r"\s*+(?:>{1,3}|julia>|octave:\d+>|In ?\[\d+\]:) ?(.*+)")
_MOST_COMMANDS = 20
_FENCE = re.compile(r"^```\w*+$|^sep=.$", re.MULTILINE)
# A spreadsheet's #N/A and 50 % are not comments. Nor is one that may have swallowed a row.
_COMMENT = re.compile(
    r"(?:(?<!\S)#(?= )|(?:^|(?<=[];])) ?%|(?<= )%(?= ?[A-Za-z])).*+", re.MULTILINE
)
_HOLDS_A_ROW = re.compile(r"\[ ?[-+.\d]")
_LEFT_OUT = re.compile(r"\.\.\.|[…⋮⋯⋱]|\\[cvdl]?dots")
_NAME = re.compile(
    r"\s*+(?:(?:const|let|var) )?[\"']?(\\?[^\W\d][\w.\\′']{0,60}+"
    r"(?:[_^]?\{[^{}=]{0,20}\}|\^[\w⊤]|\^?\[[^\[\]=]{1,20}\]|\^?\([\w,:]{1,20}\)|_\w|[′'⊤]){0,4})"
    r"\"? *+(?::?=|<-|:)"
)
_TRANSPOSED_NAME = re.compile(r"(?:\.T|\^\{?T\}?|[ᵀ⊤]\}?)$")
_HEADING = re.compile(
    r"\s*+(?:Out ?\[\d+\]:|Parameter containing:|Diagonal Matrix"
    r"|(?:\d+×\d+|\d+-element) [\w{}(), :.]{1,80}:(?=\s)"  # Julia
    r"|\d+[×x]\d+ (?:single|double) (?:matrix|row vector|column vector)"  # MATLAB
    r"|(?:Float|Int)\d\d(?=\[))"
)
_MOST_HEADINGS = 4
_TENSORFLOW = re.compile(r"<(?:tf\.|Keras)?(?:Variable|Tensor)\b[^\[]{0,300}?(?:numpy|value)=")
_PANDAS_FOOT = re.compile(
    r"^(?:\[\d+ rows x \d+ columns\]|(?:Name: .{0,80}, )?dtype: \w+) *+$", re.MULTILINE
)
_MATLAB_BLOCK = re.compile(r"^ *+Columns? \d+(?: (?:through|and) \d+)?:? *+$", re.MULTILINE)
_R_BLOCK = re.compile(r"^(?: *+\[,\d+\])++ *+$", re.MULTILINE)
_R_ROW = re.compile(r"^ *+\[\d+,\](?= ++[^\s\[])", re.MULTILINE)
_R_VECTOR = re.compile(r"^ *+\[\d+\](?= ++[^\s\[])", re.MULTILINE)
_RULE = re.compile(r"^\|(?: *+:?-{2,}+:? *+\|)++$", re.MULTILINE)
_TALL_BRACKETS = str.maketrans(dict.fromkeys("⎡⎢⎣⎤⎥⎦⎛⎜⎝⎞⎟⎠", " "))


def without_framing(text: str) -> str:
    """The matrix alone, with anything that acts on it."""
    text = _COMMENT.sub(_uncommented, _answer(_FENCE.sub("", text)))
    if ";" in text:
        text = re.sub(r"\.\.\. *+\n", " ", text)  # MATLAB's continued line
    if _LEFT_OUT.search(text):
        raise Unreadable("has “...” where numbers were left out. Print it in full.")
    text = _without_headings(text)
    if _R_BLOCK.search(text):
        return _side_by_side(_R_BLOCK.split(_R_ROW.sub("", text)))
    if _R_VECTOR.match(text.lstrip("\n")):
        return _R_VECTOR.sub("", text).replace("\n", " ")
    if _MATLAB_BLOCK.search(text):
        return _side_by_side(_MATLAB_BLOCK.split(text))
    if text.lstrip().startswith("|"):
        lines = _RULE.sub("", text).split("\n")
        return "\n".join(line.strip().strip("|").replace("|", "\t") for line in lines)
    return _R_ROW.sub("", _without_pandas_foot(text)).translate(_TALL_BRACKETS)


def _uncommented(comment: re.Match[str]) -> str:
    return comment[0] if _HOLDS_A_ROW.search(comment[0]) else ""


def _answer(text: str) -> str:
    """What a console printed after its commands, or else the last command."""
    for _ in range(_MOST_COMMANDS):
        if not (prompt := _PROMPT.match(text)):
            break
        command, rest = prompt[1], text[prompt.end() :]
        unfinished = command.count("[") > command.count("]")
        if unfinished or not rest.strip(" \n>"):
            return command + re.sub(r"\n *+(?:\.\.\.:?|>++)", "\n", rest)
        text = rest.rstrip(" \n>")
    return text


def _without_headings(text: str) -> str:
    for _ in range(_MOST_HEADINGS):
        text = text.lstrip("\n")
        if heading := _TENSORFLOW.match(text.lstrip()):
            text = text.lstrip()[heading.end() :].rstrip(", \n").removesuffix(">")
        elif heading := _HEADING.match(text):
            text = text[heading.end() :]
        elif name := _NAME.match(text):
            if _TRANSPOSED_NAME.search(name[1]):
                raise Unreadable(
                    f"gives {excerpt(name[1])}, a transpose. Paste the numbers alone, or put "
                    "the transpose after them."
                )
            text = text[name.end() :].lstrip(" ")
        else:
            break
    return text


def _without_pandas_foot(text: str) -> str:
    """A Series has no header to tell its labels by, only the foot."""
    table, feet = _PANDAS_FOOT.subn("", text)
    if not feet or "dtype:" not in text:
        return table
    return "\n".join(line.rpartition("  ")[2] for line in map(str.rstrip, table.split("\n")))


def _side_by_side(parts: list[str]) -> str:
    """A wide matrix is printed a block of columns at a time, after any common factor."""
    before, *blocks = parts
    lines = [[line for line in block.split("\n") if line.strip()] for block in blocks]
    if len(set(map(len, lines))) > 1:
        raise Unreadable("has blocks of columns that differ in height. Copy the whole printout.")
    return before + "\n".join(map(" ".join, zip(*lines, strict=True)))
