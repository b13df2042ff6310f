"""The versions of rules and models that are stored beside results, so that they can be cited."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version

from skillsleuth.corpora.facts import fact_models
from skillsleuth.corpora.load import DATA
from skillsleuth.language.detoxify import DETOXIFY
from skillsleuth.language.embeddings import MINILM
from skillsleuth.language.encoder import FILES
from skillsleuth.language.parsing import PIPELINE
from skillsleuth.media.whisper_model import WHISPER
from skillsleuth.model.options import AuditOptions
from skillsleuth.net.models import HubModel, ModelCache

_PACKAGES = {"whisper": "faster-whisper", "sphinx": "pocketsphinx", "tesseract": "pytesseract"}
_DIGITS = 12


def judging_versions(toxicity: str = "default") -> dict[str, str]:
    """Of all that a verdict depends on."""
    versions = {
        "rules": _data_version("rules", "facts", "privacy", "languages"),
        **dict(_hub_version(MINILM)),
        **dict(pair for each in fact_models() for pair in _hub_version(HubModel(each.base, FILES))),
        PIPELINE: f"for spaCy {version('spacy')}",
    }
    return versions | dict(_hub_version(DETOXIFY) if toxicity == "detoxify" else ())


def audit_versions(options: AuditOptions) -> dict[str, str]:
    """Of all that an audit with these options can draw on."""
    tagger = [options.tagger] if options.tagger != "spacy" else []
    return {
        **judging_versions(options.toxicity),
        "question models": _data_version("questions", "languages"),
        **dict(_hub_version(WHISPER) if options.speech == "whisper" else ()),
        **dict(_package_versions(options.speech, options.ocr, *tagger)),
    }


@cache
def _data_version(*topics: str) -> str:
    """The release, and a digest of its word lists, clauses and weights."""
    digest = hashlib.sha256()
    for path in sorted(path for topic in topics for path in (DATA / topic).rglob("*")):
        if path.is_file() and path.parent.name != "examples":  # which are not shipped
            digest.update(path.read_bytes())
    return f"{version('skillsleuth')}+{digest.hexdigest()[:_DIGITS]}"


def _hub_version(model: HubModel) -> Iterator[tuple[str, str]]:
    """The commit that the hub's client noted. Nothing for a model that was never needed."""
    models = ModelCache()
    if models.has(model):
        notes = models.folder / model.repository / ".cache/huggingface/download"
        commit = "of unknown commit"
        with suppress(OSError, ValueError):
            commit = (notes / f"{model.files[-1]}.metadata").read_text("ascii")[:_DIGITS]
        yield model.repository, commit


def _package_versions(*engines: str) -> Iterator[tuple[str, str]]:
    for package in (_PACKAGES.get(engine, engine) for engine in engines):
        with suppress(PackageNotFoundError):
            yield package, version(package)
