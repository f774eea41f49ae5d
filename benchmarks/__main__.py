"""`python -m benchmarks [name ...]`: measure some topics, or all of them."""

import pkgutil
from importlib import import_module

import click

import benchmarks
from benchmarks.harness import running

TOPICS = [
    module.name
    for module in pkgutil.iter_modules(benchmarks.__path__)
    if module.name not in ("__main__", "harness")
]


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(TOPICS))
def main(names: tuple[str, ...]) -> None:
    """Print each measurement beside its target."""
    with running() as bench:
        for name in names or TOPICS:
            click.secho(name, bold=True)
            for figure in import_module(f"benchmarks.{name}").measure(bench):
                click.echo(f"  {figure}")


if __name__ == "__main__":
    main()
