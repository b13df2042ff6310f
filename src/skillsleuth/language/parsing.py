"""spaCy's English pipelines: an installed copy if there is one, else conda-forge's."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from skillsleuth.files.drafts import build_folder
from skillsleuth.model.errors import EngineMissingError
from skillsleuth.model.events import Downloading, Listener
from skillsleuth.net.models import ModelCache, cause_of, folder_problem

if TYPE_CHECKING:
    from spacy.language import Language

PIPELINE = "en_core_web_sm"
# spaCy's pipelines are not on PyPI. One works only with the minor release that it was built for.
CHANNEL = "conda-forge"
RELEASE = "3.8.*"
# Nothing reads named entities, and the parser finds the sentences.
_UNUSED = ("ner", "senter")


def has_parser(models: ModelCache, name: str = PIPELINE) -> bool:
    """Whether there is a copy, whole or not. It does not import spaCy."""
    return is_installed(name) or (models.folder / name).is_dir()


def is_installed(name: str) -> bool:
    return find_spec(name) is not None


def load_parser(
    models: ModelCache, name: str = PIPELINE, exclude: Sequence[str] = _UNUSED
) -> "Language":
    def read(source: str | Path) -> "Language":
        import spacy

        return spacy.load(source, exclude=exclude)

    if not is_installed(name):
        return models.load(name, lambda thorough: parser_folder(models, name, thorough), read)
    try:
        return read(name)
    except Exception as error:  # each of a pipeline's files has its own reader
        raise EngineMissingError(
            f"could not load the installed {name} ({cause_of(error)}); "
            f"run: python -m pip uninstall {name}"
        ) from error


def parser_folder(models: ModelCache, name: str, thorough: bool) -> Path:
    models.sweep()
    target = models.folder / name
    if problem := folder_problem(target, thorough=thorough):
        models.require_online(name, problem if target.exists() else "")
        try:
            build_folder(
                target,
                lambda: folder_problem(target, thorough=thorough),
                lambda draft: _download(name, draft, models.listener),
            )
        except Exception as error:  # rattler's errors share no base class
            raise EngineMissingError(
                f"could not download {name} from {CHANNEL} ({cause_of(error)}); "
                f"try again, or run: python -m spacy download {name}"
            ) from error
    return target


def _download(name: str, draft: Path, listener: Listener) -> Path:
    from skillsleuth.net.conda import extract_package

    listener(Downloading(name, 0, None))
    size = extract_package(CHANNEL, f"spacy-model-{name} {RELEASE}", draft)
    (settings,) = draft.glob(f"package/**/{name}-*/config.cfg")
    listener(Downloading(name, size, size))
    return settings.parent
