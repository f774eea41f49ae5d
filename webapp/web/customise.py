"""The routes behind the drawer's Customise page. They may change with any release."""

from typing import Any

from flask import Blueprint, Response

from webapp import limits
from webapp.customise.changes import Paste, Redesign, Upload, opened, paste, redesign, settings
from webapp.drawing.typeset import mathml
from webapp.engine.activations import ACTIVATIONS
from webapp.explain.cells import VIEWS
from webapp.explain.notation import STYLES
from webapp.explain.recipe import Recipe
from webapp.explain.running import model_of
from webapp.models.format import dump
from webapp.web.http import read, reply

blueprint = Blueprint("customise", __name__)


@blueprint.app_context_processor
def _choices() -> dict[str, Any]:
    return {
        "customise": {
            "cells": VIEWS,
            "activations": list(ACTIVATIONS),
            "notations": [(style, [*map(mathml, style.formulas)]) for style in STYLES.values()],
            "limits": limits,
        }
    }


@blueprint.post("/api/customise/settings")
def describe() -> Response:
    return reply(settings(read(Recipe)))


@blueprint.post("/api/customise/design")
def change_design() -> Response:
    return reply(redesign(read(Redesign)))


@blueprint.post("/api/customise/paste")
def paste_matrix() -> Response:
    return reply(paste(read(Paste)))


@blueprint.post("/api/customise/save")
def save_file() -> Response:
    return reply(dump(model_of(read(Recipe)).model))


@blueprint.post("/api/customise/open")
def open_file() -> Response:
    return reply(opened(read(Upload)))
