"""What a model's file does not say: how its notebook turns a sentence into indices."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from webapp import limits

Index = Annotated[int, Meta(ge=0, le=limits.LISTED_WORDS)]
# As `text.lower().split()` does; as `Tokenizer` does; as `TextVectorization` does; one at a time.
Split = Literal["spaces", "punctuation", "stripped", "characters"]


class Options(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """Each that is None is worked out from the model and its vocabulary."""

    labels: list[str] | None = None
    split: Split | None = None
    # What is added to each index of the vocabulary.
    offset: Index | None = None
    # The index of a word that the vocabulary lacks, and that of a start mark. Neither is offset.
    unknown: Index | Literal["zeros", "dropped"] | None = None
    start: Index | Literal["none"] | None = None
    # The steps that a sentence is padded or cut to, and the end at which each of those is done.
    length: Annotated[int, Meta(ge=1, le=limits.PADDED_STEPS)] | Literal["any"] | None = None
    padding: Literal["before", "after"] | None = None
    keep: Literal["last", "first"] | None = None
    # Whether a linear last layer gives the scores of classes, rather than plain numbers.
    logits: bool | None = None
