"""Letting a person sign in to the console, in the browser profile that audits will use."""

import os
import sys
from contextlib import closing, suppress
from pathlib import Path

from skillsleuth.browser.console_page import ConsolePage
from skillsleuth.browser.driver import BrowserError
from skillsleuth.model.errors import InputError, UnreachableError
from skillsleuth.model.events import Listener, Working, ignore
from skillsleuth.model.options import AuditOptions
from skillsleuth.net.pacing import Deadline
from skillsleuth.transports.console.connector import console_page

SIGN_IN_SECONDS = 15 * 60
_WATCH_SECONDS = 10
_FAILURES_IN_A_ROW = 3


def log_in(options: AuditOptions, listener: Listener = ignore) -> Path:
    """Show the page until the console appears on it, and return the profile."""
    with closing(console_page(options, headless=False)) as page:
        profile = page.options.profile
        if profile is None:
            raise InputError("a local simulator needs no sign-in. To try one, give --profile DIR")
        has_screen = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        if sys.platform == "linux" and not has_screen and not options.grid_url:
            raise InputError(
                "signing in needs a screen, and DISPLAY is not set. Run this on a desktop, "
                "or over ssh -X"
            )
        page.visit()
        listener(Working("Sign in in the browser's window, which then closes by itself"))
        _wait_for_person(page)
        return profile


def _wait_for_person(page: ConsolePage) -> None:
    deadline, failures = Deadline(SIGN_IN_SECONDS), 0
    while deadline.left and failures < _FAILURES_IN_A_ROW:
        failures += 1
        with suppress(BrowserError):  # each step of signing in replaces the page
            if page.is_signed_in(_WATCH_SECONDS):
                return
            failures = 0
    cause = "the window was closed" if deadline.left else "time ran out"
    raise UnreachableError(f"{cause} before the console's test page appeared")
