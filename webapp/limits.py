"""How large a request may be. Past a limit comes a refusal that states it."""

from webapp.errors import Refusal

WORDS = 300
CHARACTERS = 4_000
ROWS = 300
UNITS = 64
LAYERS = 8
REQUEST_BYTES = 8 * 1024 * 1024


def check(count: int, limit: int, owner: str, things: str) -> None:
    """Refuse when `owner` has more `things` than the limit allows."""
    if count > limit:
        raise Refusal(f"{owner} has {count:,} {things}, and the limit is {limit:,}. Use fewer.")
