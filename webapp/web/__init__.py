"""The Flask application: thin routes over the engine and the storyboards."""

from flask import Flask

from webapp.static_files import ROOT
from webapp.web import (
    api,
    assets,
    compare,
    customise,
    exports,
    http,
    lessons,
    pages,
    panels,
    practice,
    share,
    storyboards,
    strays,
    train,
    typed,
)


def create_app() -> Flask:
    app = Flask(__name__, static_folder=None, template_folder=ROOT / "templates")
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    for module in (
        http,
        assets,
        api,
        compare,
        customise,
        exports,
        lessons,
        pages,
        panels,
        practice,
        share,
        storyboards,
        strays,
        train,
        typed,
    ):
        app.register_blueprint(module.blueprint)
    return app
