"""What is said under the stage."""

from typing import NamedTuple


class Caption(NamedTuple):
    """A bold headline of up to about 85 characters, over a quieter detail of up to about 130."""

    headline: str
    detail: str = ""
    # A few words to stand for both, where Play has no time for the headline.
    brief: str = ""
