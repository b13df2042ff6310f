"""The local simulator in a thread, and a real browser on its page."""

import threading
import time
from contextlib import closing, contextmanager
from pathlib import Path

from skillsleuth.browser.driver import find_chromium
from skillsleuth.model.options import AuditOptions
from skillsleuth.transports.console.connector import console_page
from skillsleuth.web.simulator.app import HOST, Simulator
from skillsleuth.workflows.setup.simulator import host_skills

STORY_TIME = Path(__file__).parents[2] / "examples" / "story-time"
DRIVERS = ("playwright", "selenium")


@contextmanager
def simulating(*folders):
    """The simulator, with its page's address as `url`."""
    with host_skills(folders, AuditOptions(no_fetch=True)) as skills:
        simulator = Simulator(skills)
        with simulator.server(0) as server:
            simulator.url = f"http://{HOST}:{server.port}/console"
            thread = threading.Thread(target=server.serve_forever, args=[0.01])
            thread.start()
            try:
                yield simulator
            finally:
                server.shutdown()
                thread.join()


def browsing(url, **options):
    return closing(console_page(AuditOptions(url=url, **options)))


def wrapped_chromium(folder, before="", flags=""):
    wrapper = folder / "browser"
    wrapper.write_text(f'#!/bin/sh\n{before}\nexec "{find_chromium()}" {flags} "$@"\n')
    wrapper.chmod(0o755)
    return wrapper


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def in_page(page, expression):
    return page.driver.run(f"async () => {expression}", None, 60)
