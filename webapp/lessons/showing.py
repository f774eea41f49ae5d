"""What a step puts on its page."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from webapp.lessons.files import Line


def _no_number(address: Line) -> str:
    raise address.mistake(
        f"“{address.text[:40]}” is an address, which needs a step on the recurrent or "
        "feedforward page."
    )


@dataclass
class Showing:
    """The state of the page's link as the step opens, and the numbers that its prose may quote."""

    opening: Mapping[str, object]
    # The state once the step has been gone through, if that is another.
    ending: Mapping[str, object] | None = None
    facts: Mapping[str, str] = field(default_factory=dict)
    number_at: Callable[[Line], str] = _no_number
    panel: str | None = None
