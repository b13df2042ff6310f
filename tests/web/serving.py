"""The review app on a port, in a thread of the test."""

import threading
from contextlib import ExitStack
from urllib.parse import urlsplit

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
