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

from skillsleuth.files.user_key import sign
from skillsleuth.model.errors import InputError, SkillSleuthError
from skillsleuth.reports.html.environment import set_up
from skillsleuth.storage import Store
from skillsleuth.storage.files import files_of
from skillsleuth.web.review import paraphrases
from skillsleuth.web.review.drafts import keep_drafts
from skillsleuth.web.review.jobs import JobRunner
from skillsleuth.web.review.pages import pages
from skillsleuth.web.security import Access, protect, protect_forms
from skillsleuth.workflows.chatbot.editor import ParaphraseEditor
from skillsleuth.workflows.paraphrase.generate import PhrasingOptions

if TYPE_CHECKING:
    from skillsleuth.workflows.chatbot.target import ChatbotTarget

# A page of paraphrases is one form, and thousands of questions may be pasted into it.
MAX_FORM_BYTES = 16 * 1024 * 1024


def create_app(
    store: Store, access: Access | None = None, editor: ParaphraseEditor | None = None
) -> Flask:
    app = Flask(__name__, static_folder=None)
    set_up(app.jinja_env, PackageLoader(__package__), served=True)
    keep_drafts(app, _database_name(store))
    protect(app, policy=str(app.jinja_env.globals["policy"]), access=access)
    app.config.update(MAX_CONTENT_LENGTH=MAX_FORM_BYTES, MAX_FORM_MEMORY_SIZE=MAX_FORM_BYTES)
    protect_forms(app, access)
    app.extensions.update(store=store, editor=editor or ParaphraseEditor(store), jobs=JobRunner())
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
    bot: "ChatbotTarget | None" = None,
    phrasing: PhrasingOptions | None = None,
) -> Iterator[tuple[BaseWSGIServer, str]]:
    """A server that is listening, and the address to open, which holds its token."""
    host = host.strip("[]")
    with _listen(host, port) as listener, Store.open(db) as store:
        editor = ParaphraseEditor(store, bot, phrasing or PhrasingOptions())
        access = _access(store, token)
        app = create_app(store, access, editor)
        first_page = f"paraphrases/{editor.named_set}" if bot else ""
        server = make_server(
            host, port, app, threaded=True, request_handler=_Quiet, fd=listener.fileno()
        )
        try:
            yield server, _address(host, listener.getsockname()[1], first_page, access.token)
        finally:
            server.server_close()
            app.extensions["jobs"].stop()


def _access(store: Store, token: str) -> Access:
    """A random token ends with its server, so one in a log or a history is soon worthless. The
    tabs that it let in outlast a restart, until another token is chosen."""
    secret = sign("review app", ascii((_database_name(store), token)).encode())
    return Access(token or secrets.token_urlsafe(), secret)


def _database_name(store: Store) -> str:
    """The same from whichever folder the database is named."""
    name = store.database.name
    return str(next(iter(files_of(name)), name))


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
    return f"http://{name}:{port}/{page}?{urlencode({'token': token})}"


class _Quiet(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """An address may hold the token, and a watched run asks every few seconds."""
