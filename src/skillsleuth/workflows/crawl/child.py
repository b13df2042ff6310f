"""A worker process: it does the jobs that its supervisor sends, in order, one at a time."""

import gc
import logging
import sys
import time
from contextlib import closing, suppress
from multiprocessing.connection import Connection

from skillsleuth.files.quick_start import start_quickly
from skillsleuth.files.standard_streams import outlast_readers
from skillsleuth.model.errors import SkillSleuthError
from skillsleuth.model.events import Event, Working
from skillsleuth.reports.unforeseen import describe
from skillsleuth.workflows.crawl.messages import CannotWork, Ready, SignOfLife

SIGN_EVERY_SECONDS = 0.5


class SignsOfLife:
    """Turns an audit's events into signs of life."""

    def __init__(self, channel: Connection) -> None:
        self._channel = channel
        self._last = time.monotonic()

    def __call__(self, event: Event) -> None:
        if isinstance(event, Working) and event.patience:
            self._channel.send(SignOfLife(event.patience))
        elif time.monotonic() - self._last > SIGN_EVERY_SECONDS:
            self._last = time.monotonic()
            self._channel.send(SignOfLife())


def serve(channel: Connection) -> None:
    gc.disable()  # what is imported is never garbage
    from skillsleuth.workflows.crawl.runner import Runner  # here, where a failure is reported

    gc.freeze()
    gc.enable()
    try:
        runner = Runner(channel.recv(), SignsOfLife(channel))
    except SkillSleuthError as error:
        channel.send(CannotWork(error))
        return
    with closing(runner):
        channel.send(Ready())
        while jobs := channel.recv():
            for job in jobs:
                finished = runner.attempt(job)
                channel.send(finished)
                if finished.cannot_work:
                    return


def main(channel: Connection) -> None:
    """Its last words, if any, are a line on what brought it down."""
    outlast_readers(has_result=False)
    # Whoever listed the skills has told of each guessed encoding.
    logging.getLogger("skillsleuth.files.text").disabled = True
    start_quickly()
    try:
        with suppress(EOFError, ConnectionError):  # the supervisor is gone
            serve(channel)
    except BaseException as error:
        with suppress(OSError):
            channel.send(describe(error))


if __name__ == "__main__":
    main(Connection(int(sys.argv[1])))
