"""How the race ends for other seeds and gaps, as `scripts/race_results.py` recorded it."""

from functools import cache
from pathlib import Path

import msgspec

FILE = Path(__file__).with_name("results.json")
# By gap and kind of cell: whether it learned, for each seed from 0.
Results = dict[int, dict[str, list[bool]]]


@cache
def results() -> Results:
    """Those of the usual loop size and bias."""
    return msgspec.json.decode(FILE.read_bytes(), type=Results)
