"""Loads a skill's handler and calls it as Lambda would, once for each request."""

import decimal
import importlib
import json
import logging
import os
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from .channel import Channel, Message
from .determinism import Determinism
from .network import guard_network
from .view import show_view

# Where each version of the ASK SDK picks the skill's own handler for an exception.
_EXCEPTION_MAPPERS = (
    ("ask_sdk_runtime.dispatch_components.exception_components", "GenericExceptionMapper"),
    ("ask_sdk_core.dispatch_components.exception_components", "ExceptionMapper"),
)


class _Host:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._handler: Callable[[Any, Any], Any] | None = None
        self._watched: set[type] = set()

    def load(self, message: Message) -> bool:
        os.environ.update(message["variables"])
        root, entry = Path.cwd(), Path(message["entry"])
        if self._handler is None:
            if message["view"]:
                show_view(**message["view"])
            sys.path[:0] = dict.fromkeys([str(root), str(entry.parent), *message["packages"]])
            if "botocore.vendored" in message["imports"]:
                _restore_vendored_requests()
        self._forget_modules(message["project"], root)
        name = ".".join(entry.relative_to(root).with_suffix("").parts)
        handler = getattr(importlib.import_module(name), message["function"], None)
        if not callable(handler):
            missing = f'has no function named "{message["function"]}"'
            raise TypeError(f"{entry} {missing}; name it with --handler")
        self._handler = handler
        return True

    def invoke(self, message: Message) -> Any:
        assert self._handler is not None
        self._watch_error_handlers()
        context = SimpleNamespace(
            function_name="skill",
            function_version="$LATEST",
            invoked_function_arn="arn:aws:lambda:us-east-1:123456789012:function:skill",
            aws_request_id=message["event"]["request"]["requestId"],
            memory_limit_in_mb=512,
            log_group_name="/aws/lambda/skill",
            log_stream_name="skill",
            identity=None,
            client_context=None,
            get_remaining_time_in_millis=lambda: 8000,
        )
        return self._handler(message["event"], context)

    def report(self, error: BaseException, *, handled: bool = False) -> None:
        frames = [
            (f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)
        ]
        if isinstance(error, SyntaxError):
            frames.append((error.filename or "", error.lineno or 0))
        from_environ = isinstance(error, KeyError) and frames and frames[-1][0] == "<frozen os>"
        self._channel.send(
            {
                "type": "error",
                "name": type(error).__name__,
                "message": str(error),
                "stack": "\n".join(f"{file}:{line}" for file, line in reversed(frames)),
                "handled": handled,
                "variable": str(error.args[0]) if from_environ else None,
            }
        )

    def _forget_modules(self, project: str, root: Path) -> None:
        vendored = {info.name.partition("-")[0].lower() for info in root.glob("*.dist-info")}
        for name, module in list(sys.modules.items()):
            file = getattr(module, "__dict__", {}).get("__file__") or ""
            if file.startswith(project) and name.partition(".")[0].lower() not in vendored:
                del sys.modules[name]
        # Lambda's one handler, and none that an earlier load added.
        logging.root.handlers[:] = [logging.StreamHandler()]

    def _watch_error_handlers(self) -> None:
        for module, name in _EXCEPTION_MAPPERS:
            mapper = getattr(sys.modules.get(module), name, None)
            if mapper and mapper not in self._watched:
                self._watched.add(mapper)
                mapper.get_handler = self._reporting(mapper.get_handler)

    def _reporting(self, get_handler: Callable[..., Any]) -> Callable[..., Any]:
        def report_and_get_handler(mapper: Any, handler_input: Any, exception: Exception) -> Any:
            self.report(exception, handled=True)
            return get_handler(mapper, handler_input, exception)

        return report_and_get_handler


def _restore_vendored_requests() -> None:
    """Older Lambda code borrows botocore's copy of requests, of which only a stub is left."""
    stub, real = map(importlib.import_module, ("botocore.vendored.requests", "requests"))
    for name in ("get", "post", "put", "patch", "delete", "head", "request", "Session", "codes"):
        setattr(stub, name, getattr(real, name))


def _encode(value: object) -> float:
    """Lambda takes the decimals that DynamoDB gives."""
    if isinstance(value, decimal.Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    raise TypeError(f"Object of type {type(value).__name__} is not JSON serializable")


def main() -> None:
    sys.path.pop()  # the folder that this package was imported from
    channel = Channel()
    guard_network(channel)
    determinism = Determinism()
    host = _Host(channel)
    while True:
        message = channel.requests.get()
        determinism.reset(message["seed"], message["now"])
        try:
            result = host.load(message) if message["type"] == "load" else host.invoke(message)
            body = None if result is None else json.dumps(result, default=_encode)
        except Exception as error:
            host.report(error)
            body = None
        channel.send({"type": "done", "body": body, "drew": determinism.drew_random})
