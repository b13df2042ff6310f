"""The optional parts: what each is for, whether it is here, and getting it."""

import subprocess
import sys
from collections.abc import Sequence
from importlib.metadata import requires

from packaging.requirements import Requirement

from skillsleuth.model.errors import EngineMissingError, InputError

EXTRAS = {
    "postgres": "--db postgresql://..., and crawls on many machines",
    "selenium": "--driver selenium, with chromedriver or a Grid",
    "sphinx": "speech to text with no model to download",
    "tesseract": "reading images with Tesseract",
    "seq2seq": "paraphrases from a Hugging Face model; it brings PyTorch",
    "stanza": "the paper's part-of-speech tagger; it brings PyTorch",
}


def requirements_of(extra: str) -> list[Requirement]:
    """As the installed package declares them, without their markers."""
    if extra not in EXTRAS:
        raise InputError(f'there is no extra "{extra}"; choose from {", ".join(EXTRAS)}')
    wanted = []
    for requirement in map(Requirement, requires("skillsleuth") or ()):
        marker, requirement.marker = requirement.marker, None
        if marker and marker.evaluate({"extra": extra}) and not marker.evaluate({"extra": ""}):
            wanted.append(requirement)
    return wanted


def install_extras(extras: Sequence[str]) -> None:
    """Into the environment that is running, whichever installer made it."""
    packages = [str(requirement) for extra in extras for requirement in requirements_of(extra)]
    pip = [sys.executable, "-m", "pip", "install", "--disable-pip-version-check", *packages]
    if subprocess.run(pip, stdout=sys.stderr, check=False).returncode:
        raise EngineMissingError(f"could not install {', '.join(extras)}; pip's message is above")
