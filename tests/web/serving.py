"""The review app on a port, in a thread of the test."""

import sqlite3
import threading
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from unittest import mock
from urllib.parse import urlsplit

from skillsleuth.cli.main import app
from skillsleuth.web.review.app import review_server


class Served:
    """It comes back on the same port each time that it is started."""

    def __init__(self, db):
        self._db, self._port, self._stack = db, 0, ExitStack()

    def start(self, token=""):
        self.stop()
        serving = review_server(self._db, "127.0.0.1", self._port, token)
        server, self.address = self._stack.enter_context(serving)
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        self._stack.callback(thread.join)  # it closes the port as it ends
        self._stack.callback(server.shutdown)
        self._port = urlsplit(self.address).port
        self.home = f"http://127.0.0.1:{self._port}"

    def stop(self):
        self._stack.close()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()


@contextmanager
def serve_command(*arguments):
    """Runs `skillsleuth serve` in this process, which has its models loaded. Gives the address."""
    started = Future()

    @contextmanager
    def watched(*given):
        with review_server(*given) as serving:
            started.set_result(serving)
            yield serving

    def run():
        try:
            app(["serve", "--port", "0", *map(str, arguments)], standalone_mode=False)
        except Exception as error:
            started.set_exception(error)

    thread = threading.Thread(target=run)
    with mock.patch("skillsleuth.web.review.app.review_server", watched):
        thread.start()
        server, address = started.result()
    try:
        yield address
    finally:
        server.shutdown()
        thread.join()


@contextmanager
def rolled_back(db):
    """What is written meanwhile is undone, so that tests can share a database and its server."""
    with closing(sqlite3.connect(db)) as live, closing(sqlite3.connect(":memory:")) as saved:
        live.backup(saved)
        yield
        saved.backup(live)


def start_afresh(tab, address):
    """Tests share a tab, since a new one takes a second."""
    tab.set_viewport_size({"width": 800, "height": 600})
    tab.goto(address)
    tab.evaluate("sessionStorage.clear()")
    return tab


def press(place, name):
    """A button of a page, or of a part of one, that leads to another page."""
    with getattr(place, "page", place).expect_navigation():
        place.get_by_role("button", name=name, exact=True).click()
