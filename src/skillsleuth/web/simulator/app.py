"""The simulator's routes, and the server that holds them on the loopback interface."""

import hashlib
import io
import os
import secrets
import socket
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import PurePosixPath

from flask import Flask, abort, jsonify, redirect, render_template, request, send_file, url_for
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server
from werkzeug.wrappers import Response

from skillsleuth.media.content import UnreadableMediaError
from skillsleuth.model import limits
from skillsleuth.model.errors import InputError, SkillSleuthError
from skillsleuth.web.security import protect
from skillsleuth.web.simulator.alexa import Alexa
from skillsleuth.web.simulator.events import answer_events, heard
from skillsleuth.web.simulator.fault_injection import FaultInjector, InjectedFault
from skillsleuth.workflows.setup.simulator import HostedSkill

HOST = "127.0.0.1"

_SLOW_MILLISECONDS = 150
_COOKIE, _COOKIE_SECONDS = "simulator-session", 24 * 3600
# The page can load nothing from a skill's own hosts: its files come through /media.
_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'"


class Simulator:
    """`said` holds the latest utterances. Nobody has to sign in until a fault signs them out."""

    def __init__(self, skills: Sequence[HostedSkill]) -> None:
        self.alexa = Alexa(skills)
        self.faults = FaultInjector()
        self.said: deque[str] = deque(maxlen=10_000)
        self.admit_everyone()
        self._files: dict[str, tuple[HostedSkill, str]] = {}
        # One thread, for a sandboxed skill dies with the thread that started it.
        self._worker = ThreadPoolExecutor(1)

    @contextmanager
    def server(self, port: int) -> Iterator[BaseWSGIServer]:
        try:
            listener = socket.create_server((HOST, port))
        except OSError as error:
            raise InputError(f"--port {port}: {os.strerror(error.errno or 0).lower()}") from error
        with listener, self._worker:
            app, descriptor = self.app(), listener.fileno()
            with make_server(
                HOST, port, app, True, request_handler=_Quiet, fd=descriptor
            ) as server:
                yield server

    def sign_out(self) -> None:
        self._session = secrets.token_hex()

    def admit_everyone(self) -> None:
        self._session, self._is_challenged = "", False

    def app(self) -> Flask:
        app = Flask(__name__)
        app.json.sort_keys = False  # type: ignore[attr-defined]
        protect(app, policy=_POLICY)
        app.add_url_rule("/", "home", lambda: redirect(url_for("_console")))
        app.get("/console")(self._console)
        app.post("/console")(self._sign_in)
        app.post("/say")(self._say)
        app.post("/new-user")(self._new_user)
        app.get("/media/<key>/<name>")(self._media)
        return app

    def _obstacle(self) -> str:
        if self._is_challenged:
            return "challenge"
        return "sign_in" if self._session and request.cookies.get(_COOKIE) != self._session else ""

    def _console(self) -> str:
        if obstacle := self._obstacle():
            return render_template("obstacle.html", obstacle=obstacle)
        skills = [hosted.skill for hosted in self.alexa.skills]
        return render_template("console.html", skills=skills, max_words=limits.MAX_TYPED_CHARACTERS)

    def _sign_in(self) -> Response:
        self._is_challenged = False
        response = redirect(url_for("_console"), 303)
        response.set_cookie(_COOKIE, self._session, _COOKIE_SECONDS, httponly=True, samesite="Lax")
        return response

    def _say(self) -> Response:
        body = request.get_json()
        words = body.get("words") if isinstance(body, dict) else None
        longest = limits.MAX_TYPED_CHARACTERS
        if not isinstance(words, str) or not 0 < len(words.strip()) <= longest:
            abort(400, f'Send {{"words": "..."}}, of at most {longest} characters.')
        fault = self.faults.take(words)
        if fault is InjectedFault.SIGN_OUT:
            self.sign_out()
        self._is_challenged |= fault is InjectedFault.CHALLENGE
        if self._obstacle():
            abort(401)
        self.said.append(words)
        try:
            answer = self._worker.submit(self.alexa.hear, words, fault).result()
        except SkillSleuthError as error:
            return Response(str(error), 503, mimetype="text/plain")
        events = [heard(words)]
        if fault is not InjectedFault.DROP:
            events += answer_events(answer, lambda url: self._serve(answer.hosted, url))
        return jsonify(
            events=events, pause=_SLOW_MILLISECONDS if fault is InjectedFault.SLOW else 0
        )

    def _new_user(self) -> Response:
        self._worker.submit(self.alexa.forget).result()
        return redirect(url_for("_console"), 303)

    def _serve(self, hosted: HostedSkill | None, url: str) -> str:
        assert hosted is not None
        key = hashlib.sha256(f"{hosted.skill.id} {url}".encode(errors="replace")).hexdigest()[:16]
        self._files[key] = hosted, url
        name = PurePosixPath(url.partition("?")[0]).name[-100:].encode(errors="replace").decode()
        return url_for("_media", key=key, name=name.strip(".") or "file", _external=True)

    def _media(self, key: str, name: str) -> Response:
        """Only files that a skill has named. Players sniff the type; no browser will run one."""
        if key not in self._files:
            abort(404)
        hosted, url = self._files[key]
        try:
            content = hosted.media.load(url).content
        except UnreadableMediaError as error:
            abort(404, str(error))
        return send_file(io.BytesIO(content), "application/octet-stream")


class _Quiet(WSGIRequestHandler):
    def log_request(self, *_: object) -> None:
        pass
