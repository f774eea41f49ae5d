"""Write the static site.

Usage: python -m scripts.site [--lessons FOLDER] [--out FOLDER]
"""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from scripts.site import offline, pages, python
from webapp.static_files import ROOT

# A folder that has this file is an earlier build, and may be replaced.
MARK = ".nojekyll"


def build(out: Path, lessons: Path | None = None) -> None:
    """An earlier build in `out` is replaced only by a whole one."""
    if out.exists() and any(out.iterdir()) and not (out / MARK).exists():
        raise click.ClickException(f"{out} holds other files. Choose an empty folder with --out.")
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out.parent) as scratch:
        site = Path(scratch, "site")
        pages.write(site, python.write(site, lessons))
        offline.write(site)
        # It also tells GitHub Pages to serve the files as they are.
        (site / MARK).touch()
        shutil.rmtree(out, ignore_errors=True)
        site.rename(out)


@click.command()
@click.option(
    "--lessons",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of your own lessons.",
)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=ROOT / "site")
def main(lessons: Path | None, out: Path) -> None:
    """Write the app as files for any plain host."""
    build(out, lessons)
    click.echo(f"Wrote {out}. Copy it to any web host, under any prefix.")


if __name__ == "__main__":
    main()
