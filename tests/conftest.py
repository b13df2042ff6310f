import signal
import subprocess
import sys

import pytest
from hypothesis import settings

from skillsleuth.language.engines import Engines
from skillsleuth.net.models import ModelCache

# A shell starts background jobs with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def engines():
    return Engines(ModelCache())


@pytest.fixture
def cli(tmp_path):
    """Runs the real command in a scratch folder."""

    def run(*arguments, stdin="", env=None):
        command = [sys.executable, "-m", "skillsleuth", *map(str, arguments)]
        return subprocess.run(
            command, input=stdin, env=env, cwd=tmp_path, capture_output=True, text=True, timeout=300
        )

    return run
