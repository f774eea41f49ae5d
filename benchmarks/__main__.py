"""`python -m benchmarks [name ...]`: measure some topics, or all of them."""

import pkgutil
from importlib import import_module
from pathlib import Path

import click

import benchmarks
from benchmarks.harness import running

TOPICS = [
    module.name
    for module in pkgutil.iter_modules(benchmarks.__path__)
    if not module.ispkg and module.name not in ("__main__", "harness")
]


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(TOPICS))
@click.option(
    "--file",
    "files",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Labelled sentences for the topic “accuracy”. May be repeated.",
)
def main(names: tuple[str, ...], files: tuple[Path, ...]) -> None:
    """Print each measurement beside its target."""
    with running(files) as bench:
        for name in names or TOPICS:
            click.secho(name, bold=True)
            for figure in import_module(f"benchmarks.{name}").measure(bench):
                click.echo(f"  {figure}")


if __name__ == "__main__":
    main()
