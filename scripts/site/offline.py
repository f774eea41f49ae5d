"""The service worker, which keeps a copy of the site for use without a network."""

import json
from pathlib import Path

from scripts.site.files import fingerprint, put
from webapp.static_files import ROOT

SOURCE = ROOT / "static" / "js" / "site" / "service-worker.js"


def write(site: Path) -> None:
    """It lists every file, so it changes whenever one does, and browsers then replace it."""
    paths = sorted(path for path in site.rglob("*") if path.is_file())
    build = {
        "version": fingerprint(b"".join(path.read_bytes() for path in paths)),
        "files": [path.relative_to(site).as_posix() for path in paths],
    }
    put(
        site,
        "service-worker.js",
        f"self.BUILD = {json.dumps(build)};\n".encode() + SOURCE.read_bytes(),
    )
