"""Errors that nobody planned for, in one line that can be pasted into a bug report."""

import os
import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from skillsleuth.model.turn import REDACTED

TRACEBACK_VARIABLE = "SKILLSLEUTH_TRACEBACK"
OUT_OF_MEMORY = "memory ran out"

_LONGEST_CAUSE = 300
_SHORTEST_BARE_SECRET = 4  # a shorter one would be struck out of ordinary words
_SECRETS_IN_URL = (
    # Digits and a slash after the colon are a port. A Path has only one slash after the scheme.
    re.compile(r":/+[^/\s:]*:(?!\d+/)(\S+)@"),
    re.compile(r"(?i)[?&;][\w.-]*(?:password|pwd|secret|token|key|sig|code)=([^&;\s'\"]+)"),
)


def describe(error: BaseException) -> str:
    """If the user has asked for the traceback, this also prints it."""
    if os.environ.get(TRACEBACK_VARIABLE):
        print(_without_secrets("".join(traceback.format_exception(error))), file=sys.stderr)
    traceback.clear_frames(error.__traceback__)  # they hold what filled the memory
    if isinstance(error, MemoryError):
        return OUT_OF_MEMORY
    words = " ".join(_without_secrets(str(error)).split())[:_LONGEST_CAUSE].rstrip(".")
    cause = f"{type(error).__name__}: {words}" if words else type(error).__name__
    return f"unforeseen error: {cause}. For a bug report, run it with {TRACEBACK_VARIABLE}=1"


def without_passwords(text: str) -> str:
    """Of the URLs in it."""
    for pattern in _SECRETS_IN_URL:
        text = pattern.sub(_starred, text)
    return text


def _starred(match: re.Match[str]) -> str:
    if match[1] == REDACTED:
        return match[0]
    start, end = (position - match.start() for position in match.span(1))
    return f"{match[0][:start]}***{match[0][end:]}"


def _without_secrets(text: str) -> str:
    """A library may quote a password or a variable's value by itself."""
    for secret in sorted(set(_secrets_in(sys.argv)), key=len, reverse=True):
        if len(secret) >= _SHORTEST_BARE_SECRET:
            text = text.replace(secret, "***")
    return without_passwords(text)


def _secrets_in(arguments: Iterable[str]) -> Iterator[str]:
    flag = ""
    for word in arguments:
        if word.startswith("--"):
            flag, _, word = word.partition("=")
        for secret in (found for pattern in _SECRETS_IN_URL for found in pattern.findall(word)):
            yield from (secret, unquote(secret))
        if flag == "--env":
            yield word.partition("=")[2]
        elif flag == "--token":
            yield word
        flag = "" if word else flag
