"""Which Chromium a test gets: a light build for most, and the one that users have for a few."""

import os
from pathlib import Path
from unittest import mock

from skillsleuth.browser.driver import find_chromium

_CHOSEN = os.environ.get("SKILLSLEUTH_BROWSER", "")
_HEADLESS_SHELL = Path("/usr/lib/chromium/chromium-headless-shell")


def full_chromium():
    with mock.patch.dict(os.environ, SKILLSLEUTH_BROWSER=_CHOSEN):
        return find_chromium()


def light_chromium():
    """The full one, if Debian's headless shell is missing or SKILLSLEUTH_BROWSER names another."""
    if _CHOSEN or not _HEADLESS_SHELL.exists():
        return full_chromium()
    return str(Path(__file__).with_name("light-chromium"))


def wrapped(browser, folder, before="", flags=""):
    """A program that runs the shell command `before`, and then becomes the browser."""
    wrapper = folder / "browser"
    wrapper.write_text(f'#!/bin/sh\n{before}\nexec "{browser}" {flags} "$@"\n')
    wrapper.chmod(0o755)
    return wrapper
