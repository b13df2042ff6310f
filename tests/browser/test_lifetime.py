import os
import subprocess
import sys
import tempfile

import pytest

from tests.support.crawls import kill_and_see_all_die

OWNER = """
from skillsleuth.browser.driver import BrowserOptions
from skillsleuth.browser.selenium_driver import SeleniumDriver
driver = SeleniumDriver(BrowserOptions(driver="selenium", only_host="localhost"))
input("started\\n")
"""


@pytest.mark.browser
@pytest.mark.process
def test_seleniums_browser_dies_with_a_killed_command():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with tempfile.TemporaryDirectory() as scratch:  # pytest's is too long for a socket's name
        env = os.environ | {"TMPDIR": scratch}
        with subprocess.Popen([sys.executable, "-c", OWNER], env=env, **pipes) as owner:
            assert owner.stdout.readline() == b"started\n"
            assert kill_and_see_all_die(owner) > 2
