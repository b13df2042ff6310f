"""All the commands' flags, side by side."""

import subprocess
import sys
from collections import defaultdict
from dataclasses import fields

import pytest
import typer

from skillsleuth import AuditOptions
from skillsleuth.cli.main import app

COMMANDS = typer.main.get_command(app).commands
# Beyond the standard library, only what Typer needs to draw the page, and the cache's place.
LIGHT = {"skillsleuth", "typer", "click", "rich", "markdown_it", "pygments", "platformdirs"}
LIGHT |= {"annotated_doc", "attr", "linkify_it", "mdurl", "shellingham", "typing_extensions"}


def uses_of_each_flag():
    uses = defaultdict(dict)
    for name, command in COMMANDS.items():
        for parameter in command.params:
            if parameter.param_type_name == "option":
                uses[parameter.opts[0]][name] = parameter
    return uses


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_and_argument_is_explained_in_a_sentence(name):
    unexplained = [p.name for p in COMMANDS[name].params if not (p.help or "").endswith(".")]
    assert unexplained == []


def test_an_option_that_can_be_repeated_says_so():
    options = [option for uses in uses_of_each_flag().values() for option in uses.values()]
    repeatable = [option for option in options if option.multiple]
    assert [option for option in options if "Repeatable." in option.help] == repeatable != []


def test_a_flag_has_one_placeholder_and_one_default_in_every_command():
    differing = {
        flag
        for flag, uses in uses_of_each_flag().items()
        if len({(option.metavar, option.default or None) for option in uses.values()}) > 1
    }
    assert differing == {
        *("--format", "--port"),  # each command has its own
        "--fail-on",  # the demo never fails
        "--platform",  # `rules` lists every platform
        *("--detectors", "--toxicity"),  # `recheck` keeps those of the run
        *("--run", "--max-seconds"),  # `grammar` runs a set, and its solver needs only seconds
    }


def test_each_audit_option_is_a_flag():
    flags = {parameter.name for parameter in COMMANDS["audit"].params}
    assert {field.name for field in fields(AuditOptions)} - flags == {"static"}  # crawl's


@pytest.mark.process
def test_help_imports_nothing_heavy():
    def run(*arguments):
        command = [sys.executable, "-X", "importtime", *arguments]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        names = (line.rpartition("|")[2].strip() for line in done.stderr.splitlines())
        return done.stdout, {name.partition(".")[0] for name in names}

    page, imported = run("-m", "skillsleuth", "--help")
    added = imported - run("-c", "import copy")[1]
    assert "audit" in page and "typer" in added
    assert {name for name in added - sys.stdlib_module_names if name[0] != "_"} <= LIGHT
