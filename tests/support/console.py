"""The local simulator in a thread, and a real browser on its page."""

import threading
import time
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from unittest import mock

import pytest

from skillsleuth.browser import console_page as page_module
from skillsleuth.browser.driver import BrowserError
from skillsleuth.model.options import AuditOptions
from skillsleuth.transports.console.connector import console_page
from skillsleuth.web.simulator.app import HOST, Simulator
from skillsleuth.workflows.setup.simulator import host_skills
from tests.support.browsers import light_chromium

STORY_TIME = Path(__file__).parents[2] / "examples" / "story-time"
DRIVERS = ("playwright", "selenium")


@contextmanager
def simulating(*folders):
    """The simulator, with its page's address as `url`. Meanwhile Chromium is the light one."""
    with (
        pytest.MonkeyPatch.context() as patch,
        host_skills(folders, AuditOptions(no_fetch=True)) as skills,
    ):
        patch.setenv("SKILLSLEUTH_BROWSER", light_chromium())
        simulator = Simulator(skills)
        with simulator.server(0) as server:
            simulator.url = f"http://{HOST}:{server.port}/console"
            thread = threading.Thread(target=server.serve_forever, args=[0.1])
            thread.start()
            try:
                yield simulator
            finally:
                server.shutdown()
                thread.join()


@contextmanager
def shared_browser():
    """Within it, pages use the last one's browser, unless they name a profile or a program."""
    start, idle = page_module._start, {}

    def lend(options):
        if options.profile or options.browser or options.grid_url:
            return start(options)
        driver = idle.pop(options.driver, None) or start(options)
        driver.close = partial(take_back, options.driver, driver)
        return driver

    def take_back(name, driver):
        del driver.close
        try:
            driver.goto("about:blank", 60)
            if idle.setdefault(name, driver) is not driver:
                driver.close()
        except BrowserError:
            driver.close()

    try:
        with mock.patch.object(page_module, "_start", lend):
            yield
    finally:
        for driver in idle.values():
            driver.close()


def browsing(url, **options):
    return closing(console_page(AuditOptions(url=url, **options)))


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def in_page(page, expression):
    return page.driver.run(f"async () => {expression}", None, 60)
