"""Importing this makes a process like a worker that has loaded every route and shipped model."""

from importlib import import_module

from webapp.api import ROUTES
from webapp.cli.serve import tune_collector
from webapp.models.catalogue import TITLES, shipped

import_module("openpyxl")
SIGNATURES = [route.signature for route in ROUTES.values()]
MODELS = [shipped(name) for name in TITLES]
tune_collector()
