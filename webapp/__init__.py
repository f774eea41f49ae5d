"""Unrolled: type a sentence and watch it flow through a neural network."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flask import Flask


def create_app() -> Flask:
    """The WSGI application. Flask is imported here, so that the engine can be used without it."""
    from webapp import web

    return web.create_app()
