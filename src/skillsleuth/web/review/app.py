"""The Flask app, and the server that runs it."""

import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from flask import Flask, render_template
from jinja2 import PackageLoader
from werkzeug.exceptions import HTTPException, ServiceUnavailable
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from skillsleuth.model.errors import InputError, SkillSleuthError
from skillsleuth.reports.html.environment import content_policy, set_up
from skillsleuth.storage import Store
from skillsleuth.web.review import paraphrases
from skillsleuth.web.review.jobs import Jobs
from skillsleuth.web.review.pages import pages
from skillsleuth.web.security import is_loopback, protect, protect_forms
from skillsleuth.workflows.paraphrasing import PhrasingOptions
from skillsleuth.workflows.phrase_desk import Desk

if TYPE_CHECKING:
    from skillsleuth.workflows.chat_route import Route


def create_app(store: Store, token: str = "", desk: Desk | None = None) -> Flask:
    app = Flask(__name__, static_folder=None)
    set_up(app.jinja_env, PackageLoader(__package__), served=True)
    protect(app, policy=content_policy(served=True), token=token)
    protect_forms(app)
    app.extensions.update(store=store, desk=desk or Desk(store), jobs=Jobs())
    app.register_blueprint(pages)
    app.register_blueprint(paraphrases.pages)
    app.register_error_handler(HTTPException, _error_page)
    app.register_error_handler(
        SkillSleuthError, lambda error: _error_page(ServiceUnavailable(str(error)))
    )
    return app


def _error_page(error: HTTPException) -> tuple[str, int]:
    return render_template("error.html", error=error), error.code or 500


@contextmanager
def review_server(
    db: str | Path,
    host: str,
    port: int,
    token: str = "",
    bot: "Route | None" = None,
    phrasing: PhrasingOptions | None = None,
) -> Iterator[tuple[BaseWSGIServer, str]]:
    """A server that is listening, and the address to open. Beyond loopback it needs a token."""
    token = token or ("" if is_loopback(host) else secrets.token_urlsafe())
    host = host.strip("[]")
    with _listen(host, port) as listener, Store.open(db) as store:
        desk = Desk(store, bot, phrasing or PhrasingOptions())
        app = create_app(store, token, desk)
        first_page = f"paraphrases/{desk.named_set}" if bot else ""
        server = make_server(
            host, port, app, threaded=True, request_handler=_Quiet, fd=listener.fileno()
        )
        try:
            yield server, _address(host, listener.getsockname()[1], first_page, token)
        finally:
            server.server_close()
            app.extensions["jobs"].stop()


def _listen(host: str, port: int) -> socket.socket:
    """Werkzeug would print its own advice and exit."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        advice = "choose another --host or --port"
        raise InputError(f"cannot listen on {host}, port {port}: {cause}; {advice}") from error


def _address(host: str, port: int, page: str, token: str) -> str:
    if host in ("", "0.0.0.0", "::"):
        host = socket.gethostname()
    name = f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}/{page}" + (f"?{urlencode({'token': token})}" if token else "")


class _Quiet(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """An address may hold the token, and a watched run asks every few seconds."""
