import signal
from functools import partial

import pytest
from hypothesis import settings

from skillsleuth.language.engines import Engines
from skillsleuth.net.models import ModelCache
from tests.support.commands import run_command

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
    return partial(run_command, tmp_path)


@pytest.fixture(scope="session", autouse=True)
def _own_key(tmp_path_factory):
    """The key that signs stored routes is made here, not in the home folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield
