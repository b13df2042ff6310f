"""A Driver on Selenium, with a local chromedriver or a remote Grid."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, cast

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.remote.remote_connection import RemoteConnection
from urllib3.exceptions import HTTPError

from skillsleuth.browser.driver import (
    AGENT,
    HEIGHT,
    WIDTH,
    BrowserError,
    BrowserOptions,
    find_chromium,
    is_root,
)
from skillsleuth.model import limits
from skillsleuth.model.errors import EngineMissingError

_ENTER = {"key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13}
# Its standard input closes when we let go or die, however we die.
_WATCHER = 'read _; kill -s KILL -- "-$1"'


class _Service(webdriver.ChromeService):
    """A chromedriver that dies with us, or a kill would leave a signed-in browser running."""

    def __init__(self, program: str) -> None:
        self._watcher: subprocess.Popen[bytes] | None = None
        super().__init__(program, popen_kw={"start_new_session": True})

    def start(self) -> None:
        super().start()
        self._watcher = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHER, "watcher", str(self.process.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def stop(self) -> None:
        super().stop()
        watcher, self._watcher = self._watcher, None
        if watcher:
            watcher.communicate()


class SeleniumDriver:
    def __init__(self, options: BrowserOptions) -> None:
        service = None if options.grid_url else _Service(_find_chromedriver())
        with _translated():
            self._browser = _start(options, service)
        try:
            with _translated():
                agent = f"{self._browser.execute_script('return navigator.userAgent')} {AGENT}"
                self._devtools("Emulation.setUserAgentOverride", userAgent=agent)
        except BaseException:
            self.close()
            raise

    def goto(self, url: str, seconds: float) -> None:
        with _translated():
            self._extend_timeout(seconds)
            self._browser.set_page_load_timeout(seconds)
            self._browser.get(url)

    def run(self, function: str, argument: Any, seconds: float) -> Any:
        with _translated():
            self._extend_timeout(seconds)
            self._browser.set_script_timeout(seconds)
            return self._browser.execute_script(f"return ({function})(arguments[0])", argument)

    def submit(self, text: str) -> None:
        with _translated():
            # Not send_keys, which types slowly and reads some characters as keys.
            self._devtools("Input.insertText", text=text)
            self._devtools("Input.dispatchKeyEvent", type="keyDown", text="\r", **_ENTER)
            self._devtools("Input.dispatchKeyEvent", type="keyUp", **_ENTER)

    def screenshot(self) -> bytes:
        with _translated():
            return self._browser.get_screenshot_as_png()

    def close(self) -> None:
        with suppress(BrowserError), _translated():
            self._browser.quit()

    def _extend_timeout(self, seconds: float) -> None:
        """Selenium's own client gives up on any command after 120 s, whatever the page is given."""
        connection = cast(RemoteConnection, self._browser.command_executor)
        connection.client_config.timeout = seconds + limits.BROWSER_ACTION_SECONDS

    def _devtools(self, command: str, **parameters: object) -> None:
        self._browser.execute("executeCdpCommand", {"cmd": command, "params": parameters})


def _start(options: BrowserOptions, service: _Service | None) -> webdriver.Remote:
    chrome = webdriver.ChromeOptions()
    chrome.page_load_strategy = "eager"
    flags = [*options.flags(), f"--window-size={WIDTH},{HEIGHT}"]
    if options.headless:
        flags.append("--headless")
    if options.profile:
        flags.append(f"--user-data-dir={options.profile}")
    if is_root():
        flags.append("--no-sandbox")
    for flag in flags:
        chrome.add_argument(flag)
    if service is None:
        chrome.binary_location = options.browser
        return webdriver.Remote(options.grid_url, options=chrome)
    chrome.binary_location = find_chromium(options.browser)
    # With both paths given, Selenium Manager never runs: no download, and no statistics sent.
    return webdriver.Chrome(chrome, service)


def _find_chromedriver() -> str:
    wanted = os.environ.get("SE_CHROMEDRIVER") or "chromedriver"
    if found := shutil.which(wanted):
        return found
    raise EngineMissingError(
        f"--driver selenium needs {wanted}. Install it, or name the program in SE_CHROMEDRIVER"
    )


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except (WebDriverException, HTTPError, OSError) as error:
        raise BrowserError.caused_by(error) from error
