"""Large models, kept under a hash of their content so that a request need only name them.

Only time is saved. Where a model is not at hand, the reply says so, and the page sends it again.
"""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path
from tempfile import NamedTemporaryFile
from threading import Lock
from typing import NamedTuple
from weakref import WeakValueDictionary

import msgspec

from webapp import limits
from webapp.errors import Refusal
from webapp.models.format import ModelFile, load, loads
from webapp.models.model import Model

PREFIX = "held:"
_KEY = re.compile(rf"{PREFIX}([0-9a-f]{{64}})")
# In one worker's memory, beyond the latest; and in the folder that the workers share.
KEPT_MODELS, KEPT_WEIGHTS, SHARED_BYTES = 8, limits.WEIGHTS, 512 * 1024 * 1024


class Held(NamedTuple):
    """A model that is shared, so never change it. Its key works for as long as it is in use."""

    key: str
    model: Model


@dataclass
class Shelf:
    """The models of one process. With a `folder`, also those of the others that share it."""

    folder: Path | None = None
    _in_use: WeakValueDictionary[str, Model] = field(default_factory=WeakValueDictionary)
    _recent: dict[str, Model] = field(default_factory=dict)
    _lock: Lock = field(default_factory=Lock)

    def hold(self, file: ModelFile) -> Held:
        """Check a model, and keep it."""
        content = msgspec.json.encode(file)
        digest = hashlib.sha256(content).hexdigest()
        model = self._kept(digest, self._in_use.get(digest) or load(file))
        # A full disk only means that the page sends the model again.
        with suppress(OSError):
            self._share(digest, content)
        return Held(PREFIX + digest, model)

    def find(self, key: str) -> Model:
        """The model that `hold` gave this key for."""
        if match := _KEY.fullmatch(key):
            digest = match[1]
            if model := self._in_use.get(digest) or self._shared(digest):
                return self._kept(digest, model)
        raise Refusal(
            "That network is no longer in memory. Open its file, or show it again.",
            HTTPStatus.CONFLICT,
        )

    def _kept(self, digest: str, model: Model) -> Model:
        with self._lock:
            self._recent.pop(digest, None)
            self._in_use[digest] = self._recent[digest] = model
            weights = 0
            for age, (old, kept) in enumerate(list(self._recent.items())[::-1]):
                weights += kept.network.parameters
                if age >= KEPT_MODELS or (age and weights > KEPT_WEIGHTS):
                    del self._recent[old]
        return model

    def _shared(self, digest: str) -> Model | None:
        if self.folder is None:
            return None
        try:
            content = (self.folder / digest).read_bytes()
        except OSError:
            return None
        return loads(content)

    def _share(self, digest: str, content: bytes) -> None:
        if self.folder is None or (self.folder / digest).exists():
            return
        with NamedTemporaryFile(dir=self.folder, delete_on_close=False) as draft:
            draft.write(content)
            draft.close()
            Path(draft.name).replace(self.folder / digest)
        size = 0
        for path in sorted(self.folder.iterdir(), key=lambda each: -each.stat().st_mtime):
            if (size := size + path.stat().st_size) > SHARED_BYTES:
                path.unlink()


SHELF = Shelf()


def hold(file: ModelFile) -> str:
    """The key by which later requests may name this model."""
    return SHELF.hold(file).key
