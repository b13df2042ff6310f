"""Loads a skill's handler and calls it as Lambda would, once for each request."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

from .channel import Channel, Message
from .databases import guard_databases
from .determinism import Determinism
from .environment import set_variables
from .errors import Errors
from .invocation import LambdaContext, marshal
from .loading import Loader
from .machine import note_writes, stand_in_for_locales
from .network import guard_network
from .probes import Probes
from .view import show_view
from .waits import OutOfTime, waits


class _Host:
    def __init__(self, errors: Errors, determinism: Determinism) -> None:
        self._determinism = determinism
        self._milliseconds = 0
        self._errors = errors
        self._loader = Loader(errors)
        self._handler: Callable[[Any, Any], Any] | None = None
        self.probes = Probes()
        self.notes: dict[str, Any] = {}

    def load(self, message: Message) -> bool:
        set_variables(message)
        self._milliseconds = message["lambda"]["milliseconds"]
        if self._handler is None:
            note_writes(message["project"], self.notes)
            if message["view"]:
                show_view(**message["view"])
            self.probes.begin(message["project"], **message["probes"])
        self._handler = self._loader.load(message)
        return True

    def invoke(self, message: Message) -> Any:
        assert self._handler is not None
        event, left = message["event"], self._determinism.countdown(self._milliseconds)
        request = event.get("request") or event.get("requestContext") or {}
        return self._handler(event, LambdaContext(request.get("requestId", ""), left))


def main() -> None:
    sys.path.pop()  # the folder that this package was imported from
    channel = Channel()
    guard_network(channel)
    guard_databases()
    stand_in_for_locales()
    determinism = Determinism()
    waits.take_over(determinism.move_clock)
    errors = Errors(channel)
    host = _Host(errors, determinism)
    while True:
        message = channel.requests.get()
        determinism.reset(message["seed"], message["now"])
        waits.begin_turn(message["seconds"])
        body = None
        try:
            result = host.load(message) if message["type"] == "load" else host.invoke(message)
            body = marshal(result)
        except OutOfTime:
            pass
        except Exception as error:
            errors.report(error)
        except SystemExit:
            channel.send({"type": "leaving", **host.probes.take()})
            raise
        waits.end_turn()
        done = {"type": "done", "body": body, "drew": determinism.drew_random}
        channel.send({**done, **host.probes.take(), "waited": waits.counted, "notes": host.notes})
