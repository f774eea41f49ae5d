"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def replace_whole(file: Path, content: bytes) -> None:
    """If this fails or is interrupted, the file is as it was. A link to it stays a link."""
    with draft_beside(file) as draft:
        draft.write_bytes(content)
        with suppress(FileNotFoundError):
            shutil.copymode(file, draft)
        draft.replace(os.path.realpath(file))


@contextmanager
def draft_beside(file: Path) -> Iterator[Path]:
    """A name in the same folder, under which nothing is left afterwards."""
    draft = Path(os.path.realpath(file)).with_name(f".unrolled-{secrets.token_hex(4)}.part")
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)
