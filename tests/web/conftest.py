from unittest import mock

import pytest
from flask import Flask
from jinja2 import FileSystemBytecodeCache


@pytest.fixture(scope="session", autouse=True)
def _templates_compile_once(tmp_path_factory):
    """Each app has its own Jinja environment, and most tests make an app."""
    compiled = FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))
    with mock.patch.object(Flask, "jinja_options", {"bytecode_cache": compiled}):
        yield
