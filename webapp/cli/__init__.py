"""The `unrolled` command."""

from webapp.cli.commands import main

__all__ = ["main"]
