"""The console's test page, on either driver. It knows the page, and nothing of skills."""

import shlex
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from skillsleuth.browser.driver import (
    BrowserError,
    BrowserOptions,
    Driver,
    make_private,
    prepare_profile,
)
from skillsleuth.browser.reply import ConsoleReply, read_reply
from skillsleuth.browser.selectors import Selectors
from skillsleuth.model import limits
from skillsleuth.model.errors import InputError, UnreachableError, missing_extra
from skillsleuth.net.pacing import RateLimit

# Time for the page's script to read the log's rows after its own limit.
_SPARE_SECONDS = 40
# The page keeps every bubble and row, and grows slow.
_RELOAD_TURNS = 150
_OBSTACLES = {
    "sign_in": "the console wants you to sign in. Run: {login}",
    "challenge": (
        "the console shows a CAPTCHA or asks for approval, which only you may answer. "
        "If Amazon is refusing automation, stop here; otherwise run: {login}"
    ),
}


class ConsoleStoppedError(UnreachableError):
    """No skill can be reached through this console until a person has seen to it."""


class NoReplyError(UnreachableError):
    """The turn never finished. A late reply may yet come, so load the page before the next."""


@dataclass(frozen=True, slots=True)
class PageSurvey:
    """The selector that matches each part of the page, if any, and the titles in the log."""

    matched: Mapping[str, str]
    titles: tuple[str, ...]


class ConsolePage:
    """The browser starts with the first `load`. `pace` is the least time between utterances."""

    def __init__(
        self,
        url: str,
        options: BrowserOptions,
        selectors: Selectors,
        screenshots: Path,
        pace: float = 0,
    ) -> None:
        self.url = url
        self.options = options
        self.selectors = selectors
        self.is_stale = True
        self._turns_shown = 0
        self._screenshots = screenshots
        self._limit = RateLimit(pace)
        self._driver: Driver | None = None

    @property
    def driver(self) -> Driver:
        if self._driver is None:
            self._driver = _start(self.options)
        return self._driver

    def close(self) -> None:
        driver, self._driver, self.is_stale = self._driver, None, True
        if driver:
            driver.close()

    def load(self) -> None:
        if missing := self.prepare():
            raise self.stopped(
                f"the page has no {' or '.join(missing)}. Is it the console's test page, with "
                f"testing enabled? To check the selectors, run: {self._command('doctor')}"
            )
        self.is_stale = False

    def refresh(self) -> None:
        """Load it if it `is_stale`, or has grown long."""
        if self.is_stale or self._turns_shown >= _RELOAD_TURNS:
            self.load()

    def prepare(self) -> list[str]:
        """Load the page afresh, switch its device log on, and return the parts that it lacks."""
        self.visit()
        self._turns_shown = 0
        return list(self._call("ready", self.selectors.seconds["load"])["missing"])

    def visit(self) -> None:
        driver = self.driver
        try:
            driver.goto(self.url, self.selectors.seconds["load"])
        except BrowserError as error:
            raise BrowserError(f"the console did not load: {error}") from error
        if invalid := self._call("survey")["invalid"]:
            raise InputError(f"--selectors: not a valid CSS selector: {invalid[0]}")

    def send(self, words: str) -> ConsoleReply:
        """Type the words, and wait until the log says that all of the answer has come."""
        time.sleep(self._limit.reserve(self.url, time.monotonic()))
        if not self._call("mark")["focused"]:
            raise NoReplyError("the console's input could not be typed in")
        self._turns_shown += 1
        self.driver.submit(" ".join(words.split()))
        seconds = self.selectors.seconds["reply"]
        for _ in range(limits.MAX_CONSOLE_LOG_ROWS):
            seen = self._call("collect", seconds)
            if seen["state"] == "complete":
                return read_reply(seen)
            if seen["state"] == "silent":
                break
        raise NoReplyError(f"no reply came through the console in {seconds:g} s")

    def survey(self) -> PageSurvey:
        seen = self._call("survey")
        return PageSurvey(seen["matched"], tuple(seen["titles"]))

    def is_signed_in(self, seconds: float) -> bool:
        """Wait that long for a person to get to the console. Nothing is typed or clicked."""
        return bool(self._call("signedIn", seconds)["ready"])

    def stopped(self, problem: str) -> ConsoleStoppedError:
        return ConsoleStoppedError(self.with_screenshot(problem))

    def with_screenshot(self, problem: str) -> str:
        """The problem, and where a picture of it was saved, if one could be."""
        file = self._screenshots / f"console-{datetime.now():%Y%m%d-%H%M%S-%f}.png"
        if self._driver is not None:
            with suppress(BrowserError, OSError):
                picture = self._driver.screenshot()
                make_private(self._screenshots)
                file.touch(mode=0o600)
                file.write_bytes(picture)
                return f"{problem} (screenshot: {file})"
        return problem

    def _call(self, action: str, seconds: float = 0) -> Mapping[str, Any]:
        selectors = self.selectors
        request = {"action": action, "page": selectors.page, "log": selectors.log}
        arguments = (_script(), request | {"seconds": seconds}, seconds + _SPARE_SECONDS)
        try:
            seen: Mapping[str, Any] = self.driver.run(*arguments)
        except BrowserError:
            # A redirect, to the sign-in page for one, ends the script. A crash ends this one too.
            seen = self.driver.run(*arguments)
        if obstacle := seen.get("obstacle"):
            raise self.stopped(_OBSTACLES[obstacle].format(login=self._command("login")))
        return seen

    def _command(self, name: str) -> str:
        profile = ["--profile", str(self.options.profile)] if self.options.profile else []
        return shlex.join(["skillsleuth", name, "--url", self.url, *profile])


def _start(options: BrowserOptions) -> Driver:
    if options.profile and not options.grid_url:
        prepare_profile(options.profile)
    try:
        if options.driver == "playwright":
            from skillsleuth.browser.playwright_driver import PlaywrightDriver

            return PlaywrightDriver(options)
        if not find_spec("selenium"):
            raise missing_extra("Selenium", "selenium")
        from skillsleuth.browser.selenium_driver import SeleniumDriver

        return SeleniumDriver(options)
    except BrowserError as error:
        hint = f". Is another browser using {options.profile}?" if options.profile else ""
        raise BrowserError(f"the browser did not start: {error}{hint}") from error


@cache
def _script() -> str:
    return (files("skillsleuth.browser") / "console.js").read_text(encoding="utf-8")
