import gc
import os
import signal
import sys
from collections import Counter
from functools import partial
from unittest import mock

import pytest
from hypothesis import settings

from skillsleuth.language.engines import Engines
from skillsleuth.net.models import ModelCache
from tests.support import fork_server
from tests.support.commands import run_command
from tests.support.examples import audit_once

# A shell starts background jobs with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

_LOAD = Engines.load
_IS_XDIST_WORKER = "PYTEST_XDIST_WORKER" in os.environ
_ROUGH_SECONDS = {"browser": 2, "process": 2, "postgres": 1, "node": 0.5, "models": 0.05}


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Keeps the rewritten tests' bytecode, and spares the garbage collector what is imported."""
    gc.disable()
    try:
        with mock.patch.object(sys, "dont_write_bytecode", False):
            return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(50_000)  # as the command does
        gc.enable()


@pytest.hookimpl(tryfirst=True)  # before -m chooses
def pytest_collection_modifyitems(items):
    cost = Counter()
    for item in items:
        if {"engines", "example_audit"}.intersection(item.fixturenames):
            item.add_marker("models")
        cost[item.path] += sum(_ROUGH_SECONDS.get(mark.name, 0) for mark in item.iter_markers())
    # The slowest files first, so that no process of pytest-xdist is left with one at the end.
    if _IS_XDIST_WORKER:
        items.sort(key=lambda item: -cost[item.path])


@pytest.fixture(scope="session", autouse=True)
def _models_load_once():
    """Commands share the user's models. One with another cache folder loads its own."""
    usual, loaded = ModelCache().folder, {}

    def load(engines, loader):
        if engines.models.folder != usual:
            return _LOAD(engines, loader)
        if loader not in loaded:
            loaded[loader] = _LOAD(engines, loader)
        return loaded[loader]

    with mock.patch.object(Engines, "load", load):
        yield


@pytest.fixture(scope="session", autouse=True)
def _crawl_workers_are_forked():
    fork_server.fork_crawl_workers()
    yield
    fork_server.stop_server()


@pytest.fixture
def unshared_engines(monkeypatch):
    """For a test of loading itself, or of a missing engine."""
    monkeypatch.setattr(Engines, "load", _LOAD)


@pytest.fixture(scope="session")
def engines():
    return Engines(ModelCache())


@pytest.fixture
def cli(tmp_path):
    """Runs the real command in a scratch folder."""
    return partial(run_command, tmp_path)


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """One for the whole run, however many processes pytest-xdist starts."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if _IS_XDIST_WORKER else own


@pytest.fixture(scope="session")
def example_audit(shared_folder):
    """Gives the `ExampleAudit` of an example's name."""
    return partial(audit_once, shared_folder)


@pytest.fixture(scope="session", autouse=True)
def _own_key(shared_folder):
    """The key that signs stored addresses is made here, not in the home folder."""
    with mock.patch.dict(os.environ, XDG_STATE_HOME=str(shared_folder / "state")):
        yield
