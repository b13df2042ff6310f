"""What this machine has of the things that an audit can use."""

import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from skillsleuth.browser.driver import find_chromium
from skillsleuth.emulator.hosts.cache import PackageCache
from skillsleuth.emulator.hosts.node.interpreter import OLDEST_NODE
from skillsleuth.emulator.hosts.runtimes import LANGUAGES
from skillsleuth.emulator.hosts.sandbox import (
    Sandbox,
    bubblewrap_problem,
    sandbox_in_force,
    why_no_sandbox,
)
from skillsleuth.emulator.hosts.versions.language import Language, dotted
from skillsleuth.emulator.hosts.versions.supply import at_hand
from skillsleuth.language.wordnet import find_wordnet
from skillsleuth.model.doctor import Check
from skillsleuth.model.errors import SkillSleuthError, install_extra_command
from skillsleuth.net.models import ModelCache, cache_folder
from skillsleuth.workflows.setup.extras import EXTRAS, requirements_of
from skillsleuth.workflows.setup.models import MODELS, OPTIONAL_MODELS

VERSION_SECONDS = 20

# Each package manager's command, and its packages where they are not named after the program.
_INSTALLERS = {
    "apt-get": (
        "install",
        {"node": "nodejs npm", "tesseract": "tesseract-ocr", "wordnet": "wordnet-base"},
    ),
    "dnf": ("install", {"node": "nodejs npm"}),
    "pacman": ("-S", {"node": "nodejs npm", "tesseract": "tesseract tesseract-data-eng"}),
    "apk": ("add", {"node": "nodejs npm", "tesseract": "tesseract-ocr tesseract-ocr-data-eng"}),
    "brew": ("install", {"npm": "node"}),
}


def examine() -> dict[str, list[Check]]:
    """The checks, by the heading that they stand under."""
    return {
        "Programs": [
            Check("Python", True, platform.python_version(), "everything"),
            _pip(),
            _node(),
            _program("npm", "installing a Node skill's packages"),
            _sandbox(),
            _program("Tesseract", "the tesseract extra; images are read without it too"),
            _chromium(),
        ],
        "Runtimes": list(map(_releases, LANGUAGES.values())),
        "Models": list(_models(ModelCache(offline=True))),
        "Extras": [_extra(*extra) for extra in EXTRAS.items()],
        "Files": [_cache(cache_folder()), *_damaged_packages()],
    }


def _pip() -> Check:
    found = _package_version("pip")
    remedy = f"{shlex.quote(sys.executable)} -m ensurepip"
    return Check("pip", bool(found), found, "installing extras with doctor --install", remedy)


def _program(name: str, needed_for: str) -> Check:
    found = _program_version(name.lower())
    return Check(name, bool(found), found, needed_for, _install_command(name.lower()))


def _node() -> Check:
    node = _program("Node", "Node and TypeScript skills")
    if node.present and tuple(map(int, node.detail.split("."))) < OLDEST_NODE:
        detail = f"{node.detail} is older than {'.'.join(map(str, OLDEST_NODE))}"
        return Check("Node", False, detail, node.needed_for, "a current release from nodejs.org")
    return node


def _releases(language: Language) -> Check:
    """Never missing: the default stands in for a version that cannot be had."""
    here = [release for release in language.releases if at_hand(language, release)]
    others = [release for release in language.releases if release not in here]
    lists = ("here", here), ("downloaded when a skill needs it", others)
    detail = "; ".join(f"{how}: {', '.join(map(dotted, some))}" for how, some in lists if some)
    return Check(language.name, True, detail, "running a skill as it is deployed")


def _sandbox() -> Check:
    needed_for = "running a skill's code, which without one takes --allow-unsandboxed"
    match sandbox := sandbox_in_force():
        case Sandbox.BUBBLEWRAP:
            return Check("Sandbox", True, f"{sandbox} {_program_version('bwrap')}", needed_for)
        case Sandbox.LANDLOCK:
            detail = f"{sandbox} (bubblewrap: {bubblewrap_problem()})"
            return Check("Sandbox", True, detail, needed_for)
    if sys.platform != "linux":
        remedy = "a Linux machine or container"
    else:
        remedy = "" if shutil.which("bwrap") else _install_command("bubblewrap")
    return Check("Sandbox", False, why_no_sandbox(), needed_for, remedy)


def _chromium() -> Check:
    found = ""
    with suppress(SkillSleuthError):
        found = find_chromium()
    return Check("Chromium", bool(found), found, "--via console", _install_command("chromium"))


def _models(models: ModelCache) -> Iterator[Check]:
    remedies = dict.fromkeys(MODELS, "skillsleuth doctor --download")
    remedies |= {model: install_extra_command(name) for name, model in OPTIONAL_MODELS.items()}
    for model, command in remedies.items():
        present = model.is_present(models)
        damage = model.damage(models) if present else None
        detail = f"{model.source}: {damage}" if damage else model.source
        remedy = f"{command} (or it downloads on first use)"
        is_usable = present and not damage
        yield Check(model.name, is_usable, detail, model.needed_for, remedy, damaged=bool(damage))
    folder = find_wordnet(models)  # --download leaves it out, since only two baselines need it
    needed_for = "the upset and single-swap generators"
    remedy = f"{_install_command('wordnet')} (or it downloads on first use)"
    yield Check("WordNet", bool(folder), str(folder or ""), needed_for, remedy)


def _extra(name: str, needed_for: str) -> Check:
    versions = {need.name: _package_version(need.name) for need in requirements_of(name)}
    present = all(versions.values())
    detail = ", ".join(map(" ".join, versions.items())) if present else ""
    return Check(name, present, detail, needed_for, install_extra_command(name))


def _cache(folder: Path) -> Check:
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    usable = nearest.is_dir() and os.access(nearest, os.W_OK)
    state = f"{_size(folder) / 1e6:,.0f} MB" if usable else "cannot be written"
    remedy = "set SKILLSLEUTH_CACHE to a folder that you can write to"
    needed_for = "models and skills' packages"
    return Check("Cache", usable, f"{folder} ({state})", needed_for, remedy, essential=True)


def _damaged_packages() -> Iterator[Check]:
    with suppress(OSError):
        if damaged := PackageCache().damaged():
            detail = f"{damaged[0]}" + (f" and {len(damaged) - 1} more" if damaged[1:] else "")
            remedy = "audit each skill once without --offline, or remove these folders"
            yield Check("Packages", False, detail, "skills that use them", remedy, damaged=True)


def _size(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):  # an install may be moving files
                total += os.lstat(f"{parent}/{name}").st_size
    return total


def _package_version(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:
        return ""


def _program_version(program: str) -> str:
    """Empty if the program is missing or does not run."""
    try:
        answer = subprocess.check_output(
            [program, "--version"],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.STDOUT,
            timeout=VERSION_SECONDS,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    number = re.search(rb"\d+(\.\d+)+", answer)
    return number[0].decode() if number else ""


def _install_command(program: str) -> str:
    for manager, (verb, packages) in _INSTALLERS.items():
        if shutil.which(manager):
            sudo = "" if manager == "brew" or os.geteuid() == 0 else "sudo "
            return f"{sudo}{manager} {verb} {packages.get(program, program)}"
    return f"install {program} with your package manager"
