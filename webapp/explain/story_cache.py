"""The last costly story, so that moving through a long run does not run it again each time.

Only time is saved: any worker gives the same answer, with or without a story at hand.
"""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from webapp import limits
from webapp.engine.layers import Embedding
from webapp.explain.recipe import Recipe, StoryboardRequest
from webapp.explain.running import model_of
from webapp.explain.stories import build_story
from webapp.explain.story import Story
from webapp.models.address import Address
from webapp.models.catalogue import AUTO, Choice

KEPT = 1
# A story is costly from this many beats, or if it brings its own model with this many weights.
LONG, LARGE = 300, 20_000
# A story holds on to each gradient that it has shown, so it is kept only for so many frames.
FRAMES = 48
_DECIDING = [name for name in Recipe.__struct_fields__ if name != "pinned"]


class _Cached(NamedTuple):
    choice: Choice
    story: Story
    frames: int = 0


_kept: dict[bytes, _Cached] = {}
_lock = Lock()


@contextmanager
def cached_story(request: StoryboardRequest) -> Iterator[tuple[Choice, Story]]:
    """The request's model and story. No other thread has the story meanwhile."""
    fields = [getattr(request, name) for name in _DECIDING]
    key = hashlib.sha256(msgspec.json.encode(fields)).digest()
    with _lock:
        found = _kept.pop(key, None)
    if found is None:
        choice = model_of(request)
        # The model's file would take more memory than the model.
        found = _Cached(choice, build_story(replace(request, model=AUTO), choice.model))
    yield found.choice, found.story.pinning(map(Address.parse, request.pinned))
    found = found._replace(frames=found.frames + len(request.beats))
    dropped = [found]
    if _worth_keeping(found):
        with _lock:
            _kept[key] = found
            dropped = [_kept.pop(old) for old in list(_kept)[:-KEPT]]
    for old in dropped:
        if old.story.backward:
            old.story.backward.derivatives.release()


def _worth_keeping(found: _Cached) -> bool:
    story, weights = found.story, found.choice.model.network.parameters
    first = story.layers[0]
    shown = weights - first.arrays["W"].size if isinstance(first, Embedding) else weights
    costly = len(story.beats) >= LONG or (not found.choice.name and weights >= LARGE)
    return costly and found.frames < FRAMES and shown < LARGE and weights < limits.WEIGHTS
