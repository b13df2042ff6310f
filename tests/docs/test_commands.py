"""Every command in the manual is run, in order, with stand-ins for the services that it names."""

import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from unittest import mock

import httpx
import pytest
import typer.main
from werkzeug.serving import BaseWSGIServer

from skillsleuth.cli.main import app
from tests.docs.expectations import RATING, expected_of, is_as_shown, parsed_text
from tests.docs.manual import PAGES, ROOT, commands_of
from tests.docs.stand_ins import SERVERS, StandIns
from tests.docs.working_folder import furnish
from tests.support.commands import run_command
from tests.support.console import shared_browser
from tests.support.smapi import TOKEN

pytestmark = pytest.mark.models

# These would install packages, load PyTorch, or ask a public store. Their flags are still checked.
PARSED_ONLY = {"--install", "seq2seq", "--cross-encoder", "--live"}
MARKER_OF_WORD = {"console": "browser", "$DB": "postgres", "crawl": "process", "demo": "node"}


@pytest.fixture(autouse=True)
def _readers_shell(monkeypatch):
    monkeypatch.setenv("ASK_ACCESS_TOKEN", TOKEN)
    monkeypatch.setenv("COLUMNS", "120")


@pytest.fixture(scope="module")
def furnished(tmp_path_factory):
    """With two stored audits, for the pages that begin from earlier results."""
    folder = tmp_path_factory.mktemp("furnished")
    furnish(folder)
    for _ in range(2):
        assert RATING in run_command(folder, "audit", "my-skill").stdout
    for name in ("monday", "march", "june", "store"):
        shutil.copy(folder / "skillsleuth.db", folder / f"{name}.db")
    return folder


@pytest.fixture(scope="module")
def done():
    """Several pages begin with the same command, and once is enough."""
    return set()


def pages_with_commands():
    for page in PAGES:
        if words := {word for command in commands_of(page) for word in command.arguments}:
            marks = [getattr(pytest.mark, name) for w, name in MARKER_OF_WORD.items() if w in words]
            yield pytest.param(page, marks=marks, id=str(page.relative_to(ROOT)))


def run_as_reader(folder, arguments):
    """The ended command, and its result: the file that it wrote, the page served, or its output."""
    if arguments[0] in SERVERS:
        return serve_one_visitor(folder, arguments)
    # To measure a full cache takes seconds.
    cache = {"SKILLSLEUTH_CACHE": str(folder / "cache")} if arguments[0] == "doctor" else {}
    with mock.patch.dict(os.environ, cache):
        ran = run_command(folder, *arguments)
    if flag := {"--output", "-o"}.intersection(arguments):
        return ran, parsed_text(folder / arguments[arguments.index(*flag) + 1])
    return ran, ran.stdout + ran.stderr


def serve_one_visitor(folder, arguments):
    serve_forever, visits = BaseWSGIServer.serve_forever, []

    def visit(server):
        try:
            printed = os.pread(1, 4096, 0).decode()  # `run_command` keeps it in a file
            (address,) = re.findall(r"http://127\.0\.0\.1:\S+", printed)
            page = httpx.get(address, follow_redirects=True, trust_env=False, timeout=300)
            return page.raise_for_status().text
        finally:
            server.shutdown()

    def serve(server):
        visits.append(visitor.submit(visit, server))
        serve_forever(server, 0.01)

    with (
        ThreadPoolExecutor(1) as visitor,
        mock.patch.object(BaseWSGIServer, "serve_forever", serve),
    ):
        ran = run_command(folder, *arguments)
    assert visits, ran.stderr
    return ran, visits[0].result()


@pytest.mark.parametrize("page", list(pages_with_commands()))
def test_a_pages_commands_run_and_print_what_it_shows(page, furnished, done, tmp_path):
    folder = shutil.copytree(furnished, tmp_path / "reader")
    with shared_browser(), ExitStack() as stack:
        stand_ins = StandIns(folder, stack)
        for command in commands_of(page):
            name, *options = command.arguments
            if PARSED_ONLY.intersection(options):
                typer.main.get_command(app).commands[name].make_context(name, options)
                continue
            if command in done and {"--output", "-o"}.isdisjoint(options):
                continue
            done.add(command)
            ran, result = run_as_reader(folder, stand_ins.arguments(command))
            told = f"{command}\n{ran.stdout}{ran.stderr}"
            if command.shown:
                assert ran.returncode in (0, 1) and is_as_shown(ran.stdout, command.shown), told
                continue
            status, *phrases = expected_of(command)
            missing = [phrase for phrase in phrases if phrase not in " ".join(result.split())]
            assert (ran.returncode, missing) == (status, []), told


def test_the_manual_shows_every_command():
    text = " ".join(page.read_text(encoding="utf-8") for page in PAGES)
    names = typer.main.get_command(app).commands
    assert "audit" in names
    assert [name for name in names if f"skillsleuth {name}" not in text] == []
