"""spaCy's English pipelines: an installed copy if there is one, else conda-forge's."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from skillsleuth.files.drafts import draft_for, publish
from skillsleuth.model.errors import EngineMissingError
from skillsleuth.model.events import Downloading
from skillsleuth.net.conda import newest_build
from skillsleuth.net.models import ModelCache, first_line, folder_problem

if TYPE_CHECKING:
    from spacy.language import Language

PIPELINE = "en_core_web_sm"
# spaCy's pipelines are not on PyPI. One works only with the minor release that it was built for.
CHANNEL = "conda-forge"
RELEASE = "3.8.*"
TIMEOUT_SECONDS = 120


def has_parser(models: ModelCache, name: str = PIPELINE) -> bool:
    """Whether there is a copy, whole or not. It does not import spaCy."""
    return is_installed(name) or (models.folder / name).is_dir()


def is_installed(name: str) -> bool:
    return find_spec(name) is not None


def load_parser(
    models: ModelCache, name: str = PIPELINE, exclude: Sequence[str] = ()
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
            f"could not load the installed {name} ({first_line(error)}); "
            f"run: python -m pip uninstall {name}"
        ) from error


def parser_folder(models: ModelCache, name: str, thorough: bool) -> Path:
    models.sweep()
    target = models.folder / name
    if problem := folder_problem(target, thorough=thorough):
        models.require_online(name, problem if target.exists() else "")
        _download(models, name, thorough)
    return target


def _download(models: ModelCache, name: str, thorough: bool) -> None:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    target = models.folder / name
    try:
        with draft_for(target) as draft:
            if not folder_problem(target, thorough=thorough):  # another process got there first
                return
            models.listener(Downloading(name, 0, None))
            # A thread of its own, since the caller's may already be running an event loop.
            with ThreadPoolExecutor(1) as thread:
                size = thread.submit(asyncio.run, _unpack_package(name, draft)).result()
            (settings,) = draft.glob(f"package/**/{name}-*/config.cfg")
            publish(settings.parent, target)
            models.listener(Downloading(name, size, size))
    except Exception as error:  # rattler's errors share no base class
        raise EngineMissingError(
            f"could not download {name} from {CHANNEL} ({first_line(error)}); "
            f"try again, or run: python -m spacy download {name}"
        ) from error


async def _unpack_package(name: str, scratch: Path) -> int:
    """Extract the newest build into scratch/package, and return its size in bytes."""
    from rattler import Client
    from rattler.package_streaming import download_and_extract

    package = f"spacy-model-{name} {RELEASE}"
    client = Client(timeout=TIMEOUT_SECONDS)
    newest = await newest_build(client, CHANNEL, "noarch", package, scratch / "index")
    await download_and_extract(client, newest.url, scratch / "package", newest.sha256)
    return newest.size or 0
