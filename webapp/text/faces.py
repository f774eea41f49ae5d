"""Faces typed in punctuation, such as :), which splitting into words throws away."""

import re

_FACES = {
    "🙂": r"[:=][-'^]?[)\]]+|;-?\)+|(?<!\S)\(:(?!\S)|\^_*\^",
    "😀": r"[:=;]-?[DPp]+",
    "🙁": r"[:=;][-'^]?[(\[]+|(?<!\S)\):(?!\S)",
    "😕": r"[:=]-?[/\\|]|-_+-",
    "💔": r"</3+",
    "❤": r"<3+",
}
_FACE = re.compile(f"(?:{'|'.join(f'({face})' for face in _FACES.values())})(?![\\w/\\\\])")
_EMOJI = list(_FACES)


def faces(sentence: str) -> dict[str, str]:
    """Each typed face, with the emoji that says the same."""
    return {match[0]: _emoji(match) for match in _FACE.finditer(sentence)}


def with_emoji(sentence: str, wanted: dict[str, str]) -> str:
    """The sentence with those of its faces replaced."""
    return _FACE.sub(lambda match: wanted.get(match[0], match[0]), sentence)


def _emoji(match: re.Match[str]) -> str:
    return next(emoji for emoji, face in zip(_EMOJI, match.groups(), strict=True) if face)
