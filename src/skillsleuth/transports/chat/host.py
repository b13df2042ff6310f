"""The child process in which a chatbot's Python function runs. See function.py."""

import asyncio
import inspect
import json
import os
import random
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

from skillsleuth.files.user_code import load_named
from skillsleuth.model import limits
from skillsleuth.model.errors import InputError

EXIT_SECONDS = 2


def main() -> None:
    requests, answers = _take_streams()

    def send(answer: object) -> None:
        print(json.dumps(answer), file=answers, flush=True)

    settings, inherited, problem = next(requests), dict(os.environ), ""
    sys.path[:] = settings["path"]
    try:
        function = _load(settings["handler"])
    except InputError as error:
        problem = str(error)
    # Importing may have loaded a .env file, whose secrets must be struck out too.
    send({"problem": problem, "variables": dict(os.environ.items() - inherited.items())})
    if problem:
        return
    session = ""
    with closing(asyncio.Runner()) as loop:
        for request in requests:
            if request["session"] != session:
                # The same dialogue meets the same random replies, so a finding can be replayed.
                session = request["session"]
                random.seed(settings["seed"])
            send(_answer(function, request["text"], session, loop))


def _take_streams() -> tuple[Iterator[Any], IO[str]]:
    """Standard input and output, put where the function can neither read nor print to them."""
    incoming, outgoing = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    waiting: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        for line in incoming:
            waiting.put(json.loads(line))
        waiting.put(None)
        time.sleep(EXIT_SECONDS)
        os._exit(1)  # the parent is gone, and the function still hangs

    threading.Thread(target=listen, daemon=True).start()
    return iter(waiting.get, None), outgoing


def _load(handler: str) -> Callable[..., Any]:
    function: Callable[..., Any] = load_named(handler, "--handler")
    if not callable(function) or inspect.isclass(function):
        raise InputError(f"--handler {handler}: expected a function")
    return function


def _answer(
    function: Callable[..., Any], text: str, session: str, loop: asyncio.Runner
) -> dict[str, Any]:
    messages, raised = [], None
    try:
        answer = function(text, session) if _takes_session(function) else function(text)
        if inspect.iscoroutine(answer):
            answer = loop.run(answer)
        given = list(answer) if isinstance(answer, list | tuple | Iterator) else [answer]
        messages = json.loads(json.dumps(given, default=str))
    except (Exception, SystemExit) as error:
        kind = type(error).__name__
        message = f"{kind}: {error}"[: limits.MAX_TEXT_CHARACTERS]
        raised = {"kind": kind, "message": message, "at": _location(error)}
    return {"messages": messages, "raised": raised}


def _takes_session(function: Callable[..., Any]) -> bool:
    try:
        inspect.signature(function).bind("", "")
    except (TypeError, ValueError):
        return False
    return True


def _location(error: BaseException) -> tuple[str, int | None] | None:
    """The innermost line that lies in the working folder, and in no installed package."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        file = Path(frame.filename)
        is_theirs = "site-packages" not in file.parts and frame.filename != __file__
        if is_theirs and file.is_relative_to(Path.cwd()):
            return file.relative_to(Path.cwd()).as_posix(), frame.lineno
    return None


if __name__ == "__main__":
    main()
