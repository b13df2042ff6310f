"""Every command in the manual is run, in order, with stand-ins for the services that it names."""

import re
import shutil
import subprocess
from contextlib import ExitStack

import pytest
import typer.main

from skillsleuth.cli.main import app
from skillsleuth.storage import Store
from tests.docs.desk import furnish
from tests.docs.manual import PAGES, ROOT, commands_of
from tests.support import llm
from tests.support.bots import chat_server
from tests.support.commands import COMMAND, run_command
from tests.support.console import simulating
from tests.support.live import json_server
from tests.support.postgres import postgres_server
from tests.support.smapi import TOKEN, invocation, result, smapi_server
from tests.support.web import serve
from tests.transports.contract import SKILL_ID

# These would install packages, load PyTorch, or ask a public store. Their flags are still checked.
PARSED_ONLY = {"--install", "seq2seq", "--cross-encoder", "--live"}
SERVERS = {"serve", "simulator"}
WELCOME = {"outputSpeech": {"type": "PlainText", "text": "Hello."}, "shouldEndSession": True}
ENVELOPE = {"version": "1.0", "response": WELCOME}


@pytest.fixture(autouse=True)
def _readers_shell(monkeypatch):
    monkeypatch.setenv("ASK_ACCESS_TOKEN", TOKEN)
    monkeypatch.setenv("COLUMNS", "120")


@pytest.fixture(scope="module")
def furnished(tmp_path_factory):
    """With two stored audits, for the pages that begin from earlier results."""
    desk = tmp_path_factory.mktemp("desk")
    furnish(desk)
    for _ in range(2):
        assert "positive-rating-request" in run_command(desk, "audit", "my-skill").stdout
    for name in ("monday", "march", "june", "store"):
        shutil.copy(desk / "skillsleuth.db", desk / f"{name}.db")
    return desk


@pytest.fixture(scope="module")
def done():
    """Several pages begin with the same command, and once is enough."""
    return set()


class StandIns:
    """Turns the manual's placeholders into this desk's values, starting services as needed."""

    def __init__(self, desk, stack):
        self._desk, self._enter = desk, stack.enter_context
        self._started = {}
        self._services = {
            "http://localhost:3000/": lambda: (
                self._enter(json_server(lambda _: (200, ENVELOPE))).url
            ),
            "http://localhost:5005": self._rasa,
            "http://localhost:8080/v1": self._language_model,
            "http://127.0.0.1:8750/console": self._console,
            "URL": self._console,
            "$URL": self._console,
            "$DB": lambda: self._enter(postgres_server()).new_database(),
            "/srv/skills": lambda: "skills",
            "amzn1.ask.skill...": lambda: SKILL_ID,
            "$file": lambda: "report.sarif",
            ".": lambda: "my-skill",
            "skill-package/interactionModels/custom/en-US.json": lambda: "en-US.json",
        }

    def arguments(self, shown):
        arguments = list(map(self._value, shown))
        if shown[0] == "diff":
            arguments = [{"3": "1", "7": "2"}.get(word, word) for word in arguments]
        if shown[0] in SERVERS:
            arguments += ["--port", "0"]
        if "smapi" in shown:
            arguments += ["--url", self._smapi()]
        if "console" in shown or shown[:2] == ("audit", "examples/story-time"):
            arguments += ["--max-turns", "2", "--no-fetch"]  # a browser is slow, and so is audio
        if shown[0] == "paraphrase":
            arguments += ["--per-seed", "3", "--max-seeds", "1"]
        if shown[:2] in {("demo",), ("demo", "--copy-to")}:
            arguments += ["tide-tables"]  # test_package.py runs the default, which is slower
        addresses = [word for word in arguments if word.startswith("http")]
        assert all(word.startswith("http://127.0.0.1:") for word in addresses), "add a stand-in"
        return arguments

    def _value(self, word):
        if re.fullmatch(r"[0-9a-f]{8}|FINGERPRINT", word):
            with Store.open(self._desk / "skillsleuth.db") as store:
                return next(store.reports()).verdict.findings[0].fingerprint
        if word in self._services and word not in self._started:
            self._started[word] = self._services[word]()
        return self._started.get(word, word)

    def _rasa(self):
        site = chat_server("rasa", self._desk, answer=lambda _: (200, [{"text": "Hello."}]))
        return self._enter(site).options.url

    def _language_model(self):
        return llm.chat_server(self._enter(serve()), llm.completion("1. read me a tale"))

    def _console(self):
        folders = self._desk / "examples/story-time", self._desk / "my-skill"
        return self._enter(simulating(*folders)).url

    def _smapi(self):
        simulation = result(invocation({"type": "LaunchRequest"}, ENVELOPE), caption="Hello.")
        profile = {"selectedIntent": {"name": "AMAZON.HelpIntent"}}
        return self._enter(smapi_server(lambda *_: simulation, lambda _: profile)).url


def output_of(desk, arguments):
    if arguments[0] in SERVERS:
        return address_printed(desk, arguments)
    ran = run_command(desk, *arguments)
    output = ran.stdout + ran.stderr
    assert ran.returncode in (0, 1) and "Traceback" not in output, f"{arguments}\n{output}"
    return output


def address_printed(desk, arguments):
    """A server runs until it is ended, so it needs a process of its own."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*COMMAND, *arguments], cwd=desk, **streams) as server:
        try:
            line = next((line for line in server.stdout if "http://127.0.0.1:" in line), None)
        finally:
            server.terminate()
    assert line, arguments
    return line


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(commands_of(page))], ids=lambda page: page.stem
)
def test_a_pages_commands_run_and_print_what_it_shows(page, furnished, done, tmp_path):
    desk = shutil.copytree(furnished, tmp_path / "desk")
    with ExitStack() as stack:
        stand_ins = StandIns(desk, stack)
        for command in commands_of(page):
            name, *options = command.arguments
            if PARSED_ONLY.intersection(options):
                typer.main.get_command(app).commands[name].make_context(name, options)
                continue
            if command in done and "--output" not in options:
                continue
            done.add(command)
            output = " ".join(output_of(desk, stand_ins.arguments(command.arguments)).split())
            for line in command.shown:
                assert " ".join(line.split()) in output, f"{command}\n{output}"


def test_the_manual_shows_every_command():
    text = " ".join(page.read_text(encoding="utf-8") for page in PAGES)
    names = typer.main.get_command(app).commands
    assert [name for name in names if f"skillsleuth {name}" not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            anchors = {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}
            assert heading in anchors, f"{file}#{heading}"
