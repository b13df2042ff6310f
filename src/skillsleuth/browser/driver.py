"""The little that a page object needs from a browser, and how Chromium is found and started."""

import json
import os
import shutil
import stat
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from skillsleuth.model.errors import EngineMissingError, InputError, UnreachableError, first_line

WIDTH, HEIGHT = 1280, 900
# Amazon's Agent Terms ask an automated client to name itself like this.
AGENT = "Agent/SkillSleuth"

_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
_DISABLED_FEATURES = (
    # Pages of the address bar, and a spare process, which nobody sees: a third of a start's work.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,SpareRendererForSitePerProcess",
    # Chromium reads only the last such flag, so Playwright's own must be repeated: what
    # calls other hosts, and what gets in the way of automation.
    "AimEnabled,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints",
    "PreconnectToSearch,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PaintHolding",
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose",
    "ThirdPartyStoragePartitioning",
)
_FLAGS = (
    f"--disable-features={','.join(_DISABLED_FEATURES)}",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--mute-audio",
    "--autoplay-policy=no-user-gesture-required",  # a turn ends when its speech has played
)


class BrowserError(UnreachableError):
    """The browser did not do as it was told: it crashed or hung, or the page went away."""

    @classmethod
    def caused_by(cls, error: BaseException) -> "BrowserError":
        """Both libraries follow their first line with a page of logs."""
        cause = first_line(str(error).removeprefix("Message: "))
        return cls(cause[:300] or "the browser did not answer in time")


@dataclass(frozen=True, slots=True, kw_only=True)
class BrowserOptions:
    """Without a `profile` nothing outlasts the browser. `only_host` cuts it off from any other."""

    driver: str = "playwright"
    browser: str = ""
    profile: Path | None = None
    grid_url: str = ""
    headless: bool = True
    only_host: str = ""

    def flags(self) -> list[str]:
        if not self.only_host:
            return list(_FLAGS)
        rules = f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {self.only_host}"
        return [*_FLAGS, rules, "--no-proxy-server"]


class Driver(Protocol):
    """One tab. Every method but `close` raises BrowserError."""

    def goto(self, url: str, seconds: float) -> None: ...

    def run(self, function: str, argument: Any, seconds: float) -> Any:
        """Call an async JavaScript function in the page, and wait for its result."""

    def submit(self, text: str) -> None:
        """Paste into the field that has the focus, and press Enter."""

    def screenshot(self) -> bytes: ...

    def close(self) -> None: ...


def find_chromium(setting: str = "") -> str:
    if wanted := setting or os.environ.get("SKILLSLEUTH_BROWSER"):
        if found := shutil.which(str(Path(wanted).expanduser())):
            return found
        raise InputError(f"{wanted}: no such browser program")
    if found := next(filter(None, map(shutil.which, _PROGRAMS)), None):
        return found
    raise EngineMissingError(
        "Chromium is not on PATH. Install it or Chrome, or name the program with --browser"
    )


def is_root() -> bool:
    """Chromium refuses to start its sandbox as root."""
    return os.geteuid() == 0


def make_private(folder: Path) -> None:
    """Also one that the user made beforehand, with the usual mode."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    facts = folder.stat()
    is_everybodys = facts.st_mode & stat.S_ISVTX  # such as /tmp, for root
    if facts.st_uid == os.geteuid() and not is_everybodys:
        with suppress(OSError):  # a file system without modes
            folder.chmod(facts.st_mode & stat.S_IRWXU)


def prepare_profile(folder: Path) -> None:
    """It will hold a signed-in session, so it is private, and never offers to save a password."""
    preferences = folder / "Default" / "Preferences"
    try:
        make_private(folder)
        if not preferences.exists():
            preferences.parent.mkdir(exist_ok=True)
            preferences.write_text(json.dumps({"credentials_enable_service": False}))
    except OSError as error:
        raise InputError(f"{folder}: cannot hold a browser profile: {error.strerror}") from error
