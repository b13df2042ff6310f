import os
import subprocess
from importlib.metadata import metadata

import pytest

from skillsleuth.language.embeddings import MINILM
from skillsleuth.workflows.setup.doctor import examine
from skillsleuth.workflows.setup.extras import EXTRAS, requirements_of


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """An empty cache, and a PATH that holds only the programs that the test adds."""
    programs = tmp_path / "bin"
    programs.mkdir()
    monkeypatch.setenv("PATH", str(programs))
    monkeypatch.setenv("SKILLSLEUTH_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("SKILLSLEUTH_BUBBLEWRAP", raising=False)

    def add(name, script=""):
        (programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (programs / name).chmod(0o755)

    return add


def check(name):
    return next(one for group in examine().values() for one in group if one.name == name)


@pytest.mark.node
def test_the_real_node_is_found(tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLSLEUTH_CACHE", str(tmp_path))
    assert f"v{check('Node').detail}\n" == subprocess.check_output(["node", "-v"], text=True)


@pytest.mark.parametrize(
    ("script", "present", "detail"),
    [
        ("echo v18.19.0", True, "18.19.0"),
        ("echo v18.9.1", False, "18.9.1 is older than 18.19"),
        ("echo 'GLIBC_2.28 not found'; exit 1", False, ""),
    ],
)
def test_node_must_run_and_be_recent(machine, script, present, detail):
    machine("node", script)
    node = check("Node")
    assert (node.present, node.detail) == (present, detail)


@pytest.mark.parametrize(
    ("manager", "command"),
    [("apt-get", "apt-get install tesseract-ocr"), ("brew", "brew install tesseract")],
)
def test_the_remedy_suits_the_system(machine, manager, command):
    machine(manager)
    assert check("Tesseract").remedy.removeprefix("sudo ") == command


def test_the_sandbox_in_force_is_named(machine, monkeypatch):
    machine("bwrap", "echo 'bwrap: no permission to create a namespace' >&2; exit 1")
    sandbox = check("Sandbox")
    assert sandbox.present and sandbox.detail.startswith("Landlock")
    assert "no permission" in sandbox.detail
    monkeypatch.setenv("SKILLSLEUTH_LANDLOCK", "off")
    assert not check("Sandbox").present


def test_models_and_the_size_are_read_from_the_cache(machine, tmp_path):
    assert not check("MiniLM").present
    for name in MINILM.files:
        file = tmp_path / "cache" / "models" / MINILM.repository / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(bytes(1_000_000))
    assert check("MiniLM").damaged
    assert check("Cache").detail.endswith(f"({len(MINILM.files)} MB)")


def test_an_emptied_folder_of_packages_is_named(machine, tmp_path):
    (tmp_path / "cache/packages/0123").mkdir(parents=True)
    assert check("Packages").damaged and check("Packages").detail.endswith("0123")


@pytest.mark.process
def test_a_bare_machine_gets_advice_with_nothing_loaded_or_downloaded(machine, cli, tmp_path):
    result = cli("doctor", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert result.returncode == 0
    assert "Node and TypeScript skills" in result.stdout
    assert "skillsleuth doctor --download" in result.stdout
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"spacy", "onnxruntime", "ctranslate2", "huggingface_hub"}
    assert not (tmp_path / "cache").exists()


@pytest.mark.process
def test_an_unusable_cache_fails_the_check_and_the_downloads(machine, cli, tmp_path):
    (tmp_path / "cache").write_text("a file in the way")
    result = cli("doctor")
    assert result.returncode == 3
    assert "set SKILLSLEUTH_CACHE" in result.stdout
    result = cli("doctor", "--download", env=os.environ | {"HF_HUB_OFFLINE": "1"})
    assert result.returncode == 3
    assert result.stderr.count("skillsleuth: could not download") >= 2
    assert "toxic-bert" not in result.stderr


def test_detoxify_is_fetched_only_by_name(machine, cli):
    unreachable = os.environ | {"HF_HUB_OFFLINE": "1"}
    assert "skillsleuth doctor --install detoxify" in cli("doctor").stdout
    result = cli("doctor", "--install", "detoxify", env=unreachable)
    assert result.returncode == 3
    assert (
        result.stderr.count("could not download") == result.stderr.count("download unitary/") == 1
    )


def test_every_declared_extra_is_explained_and_has_packages_of_its_own():
    assert {*EXTRAS, "detoxify", "dev"} == set(metadata("skillsleuth").get_all("Provides-Extra"))
    assert all(map(requirements_of, EXTRAS))
    assert {need.name.lower() for need in requirements_of("sphinx")} == {
        "pocketsphinx",
        "speechrecognition",
    }


@pytest.mark.parametrize(
    ("extra", "status", "message"),
    [
        ("tesseract", 0, "already satisfied: pytesseract"),
        ("stanza", 3, "could not install stanza"),
        ("everything", 2, "choose from postgres, selenium"),
    ],
)
def test_an_extra_is_installed_by_this_environments_pip(
    cli, tmp_path, monkeypatch, extra, status, message
):
    monkeypatch.setenv("SKILLSLEUTH_CACHE", str(tmp_path))  # which is quick to measure
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    for name in ("PIP_NO_INDEX", "PIP_DRY_RUN", *["PIP_IGNORE_INSTALLED"] * bool(status)):
        monkeypatch.setenv(name, "1")
    result = cli("doctor", "--install", extra)
    assert result.returncode == status
    assert message in result.stderr
