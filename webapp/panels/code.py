"""Take it home: the network and its input as programs."""

from typing import Any

from webapp.explain.story import Story
from webapp.exports.code import WRITERS


def context(story: Story) -> dict[str, Any]:
    """A program for each library."""
    return {
        "programs": {library: write(story.run) for library, write in WRITERS.items()},
        "other_letters": story.notation.style.name != "rows",
        "recurrent": story.run.recurrent,
    }
