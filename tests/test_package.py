"""The built wheel, as a user gets it: away from the checkout, and with nothing beside it."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from importlib.util import cache_from_source
from pathlib import Path

import pytest

pytestmark = pytest.mark.process

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    lend_bytecode(ROOT / "src", folder / "site")
    return folder / "site"


def lend_bytecode(source, site):
    """An installer would compile it all. Bytecode is valid for a file of the same time and size."""
    for module in site.rglob("*.py"):
        original = source / module.relative_to(site)
        if (compiled := Path(cache_from_source(original))).exists():
            shutil.copystat(original, module)
            (target := Path(cache_from_source(module))).parent.mkdir(exist_ok=True)
            shutil.copy(compiled, target)


@pytest.fixture
def env(installed):
    return os.environ | {"PYTHONPATH": str(installed), "PYTHONDONTWRITEBYTECODE": ""}


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder) for path in files if "__pycache__" not in path.parts}


def test_the_wheel_holds_every_template_corpus_host_migration_and_example(installed):
    examples = {"examples" / path for path in files_in(ROOT / "examples")}
    source = files_in(ROOT / "src/skillsleuth")
    for_training = {path for path in source if path.match("languages/*/examples/*")}
    assert files_in(installed / "skillsleuth") == (source - for_training) | examples


def test_the_demo_runs_from_the_wheel_and_its_findings_can_be_replayed(env, cli, example_audit):
    example_audit("story-time")  # which gets the models and packages
    result = cli("demo", "--offline", "--format", "json", env=env)
    assert result.returncode == 0, result.stderr
    (skill,) = json.loads(result.stdout)["skills"]
    assert (skill["status"], len(skill["findings"])) == ("complete", 7)
    crash = next(finding for finding in skill["findings"] if finding["rule"] == "skill-error")
    assert cli("replay", crash["fingerprint"], env=env).returncode == 1


@pytest.mark.node
def test_the_demo_can_leave_a_copy_to_mend_but_never_overwrites_one(env, cli, tmp_path):
    result = cli("demo", "tide-tables", "--copy-to", ".", env=env)
    assert result.returncode == 0, result.stderr
    assert "skillsleuth audit tide-tables" in result.stderr
    code = tmp_path / "tide-tables/lambda/index.js"
    code.write_text("mine")
    result = cli("demo", "tide-tables", "--copy-to", ".")
    assert (result.returncode, code.read_text()) == (2, "mine")
    assert "exists already" in result.stderr
