"""A Driver on Playwright.

Its sync API leaves an event loop running in the caller's thread, which breaks any other library's
`asyncio.run`, and cannot give up on a hung page. So this runs the async API, a call at a time.
"""

import asyncio
from collections.abc import Awaitable
from contextlib import AsyncExitStack, suppress
from typing import Any, TypeVar

from playwright.async_api import Page, async_playwright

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

Result = TypeVar("Result")


class PlaywrightDriver:
    def __init__(self, options: BrowserOptions) -> None:
        program = find_chromium(options.browser)
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._cleanup = AsyncExitStack()
        try:
            self._page = self._wait(
                self._start(program, options), 2 * limits.BROWSER_ACTION_SECONDS
            )
        except BaseException:
            self.close()
            raise

    def goto(self, url: str, seconds: float) -> None:
        self._wait(self._page.goto(url, wait_until="domcontentloaded"), seconds)

    def run(self, function: str, argument: Any, seconds: float) -> Any:
        return self._wait(self._page.evaluate(function, argument), seconds)

    def submit(self, text: str) -> None:
        self._wait(self._page.keyboard.insert_text(text))
        self._wait(self._page.keyboard.press("Enter"))

    def screenshot(self) -> bytes:
        return self._wait(self._page.screenshot())

    def close(self) -> None:
        with suppress(BrowserError):
            self._wait(self._cleanup.aclose())
        self._runner.close()

    async def _start(self, program: str, options: BrowserOptions) -> Page:
        playwright = await self._cleanup.enter_async_context(async_playwright())
        context = await playwright.chromium.launch_persistent_context(
            options.profile or "",
            executable_path=program,
            args=options.flags(),
            headless=options.headless,
            chromium_sandbox=not is_root(),
            viewport={"width": WIDTH, "height": HEIGHT},
            accept_downloads=False,
            handle_sigint=False,
        )
        self._cleanup.push_async_callback(context.close)
        context.set_default_timeout(0)  # `_wait` keeps the time
        page = context.pages[0] if context.pages else await context.new_page()
        agent = f"{await page.evaluate('navigator.userAgent')} {AGENT}"
        session = await context.new_cdp_session(page)
        await session.send("Emulation.setUserAgentOverride", {"userAgent": agent})
        return page

    def _wait(
        self, action: Awaitable[Result], seconds: float = limits.BROWSER_ACTION_SECONDS
    ) -> Result:
        try:
            return self._runner.run(asyncio.wait_for(action, seconds))
        except Exception as error:  # a lost connection to Playwright is a bare Exception
            raise BrowserError.caused_by(error) from error
