"""Errors that nobody planned for, in one line that can be pasted into a bug report."""

import os
import sys
import traceback
from collections.abc import Iterable

TRACEBACK_VARIABLE = "SKILLSLEUTH_TRACEBACK"
OUT_OF_MEMORY = "memory ran out"

_LONGEST_CAUSE = 300


def describe(error: BaseException) -> str:
    """If the user has asked for the traceback, this also prints it."""
    if os.environ.get(TRACEBACK_VARIABLE):
        trace = "".join(traceback.format_exception(error))
        print(without_passwords(trace, sys.argv), file=sys.stderr)
    traceback.clear_frames(error.__traceback__)  # they hold what filled the memory
    if isinstance(error, MemoryError):
        return OUT_OF_MEMORY
    words = " ".join(without_passwords(str(error), sys.argv).split())[:_LONGEST_CAUSE].rstrip(".")
    cause = f"{type(error).__name__}: {words}" if words else type(error).__name__
    return f"unforeseen error: {cause}. For a bug report, run it with {TRACEBACK_VARIABLE}=1"


def without_passwords(text: str, arguments: Iterable[str] = ()) -> str:
    """Of the URLs in it, and of these words of a command, which a library may quote bare."""
    from skillsleuth.net.secrets import Secrets  # not for a command that goes well

    secrets = Secrets()
    secrets.add_arguments(arguments)
    return secrets.scrub_message(text)
