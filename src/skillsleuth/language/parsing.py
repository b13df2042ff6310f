"""spaCy's English pipelines: an installed copy if there is one, else conda-forge's."""

import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from skillsleuth.model.errors import EngineMissingError
from skillsleuth.model.events import Downloading
from skillsleuth.net.conda import newest_build
from skillsleuth.net.models import ModelCache

if TYPE_CHECKING:
    from spacy.language import Language

PIPELINE = "en_core_web_sm"
# spaCy's pipelines are not on PyPI. One works only with the minor release that it was built for.
CHANNEL = "conda-forge"
RELEASE = "3.8.*"
TIMEOUT_SECONDS = 120


def has_parser(models: ModelCache, name: str = PIPELINE) -> bool:
    """Whether `load_parser` can do without a download. It does not import spaCy."""
    return find_spec(name) is not None or (models.folder / name).is_dir()


def load_parser(
    models: ModelCache, name: str = PIPELINE, exclude: Sequence[str] = ()
) -> "Language":
    if not has_parser(models, name):
        models.require_online(name)
        _download(models, name)

    import spacy

    source = name if find_spec(name) else models.folder / name
    try:
        return spacy.load(source, exclude=exclude)
    except (OSError, ValueError) as error:
        raise EngineMissingError(
            f"could not load {source} ({_first_line(error)}); remove it and run again"
        ) from error


def _download(models: ModelCache, name: str) -> None:
    """The folder appears whole or not at all, and a second process waits for the first."""
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    from filelock import FileLock

    target = models.folder / name
    try:
        models.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(models.folder / f"{name}.lock"):
            if target.is_dir():
                return
            models.listener(Downloading(name, 0, None))
            # A thread of its own, since the caller's may already be running an event loop.
            with (
                tempfile.TemporaryDirectory(dir=models.folder) as scratch,
                ThreadPoolExecutor(1) as thread,
            ):
                size = thread.submit(asyncio.run, _unpack_package(name, Path(scratch))).result()
                (settings,) = Path(scratch).glob(f"package/**/{name}-*/config.cfg")
                settings.parent.rename(target)
            models.listener(Downloading(name, size, size))
    except Exception as error:  # rattler's errors share no base class
        raise EngineMissingError(
            f"could not download {name} from {CHANNEL} ({_first_line(error)}); "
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


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
