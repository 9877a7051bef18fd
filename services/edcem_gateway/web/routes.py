"""The workbench's page and its files. None of them needs a key."""

import mimetypes

from flask import Blueprint, Response

# Some systems register .js as text/plain, which browsers refuse to run as a module.
mimetypes.add_type("text/javascript", ".js")

routes = Blueprint("web", __name__, static_folder="static", static_url_path="/web")


@routes.get("/")
def page() -> Response:
    return routes.send_static_file("index.html")
