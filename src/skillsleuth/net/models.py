"""Pretrained models, downloaded on first use into the user's cache."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_cache_path

from skillsleuth.files.drafts import locked, sweep
from skillsleuth.files.integrity import has_inventory, inventory_problem, is_whole
from skillsleuth.model.errors import DamagedModelError, EngineMissingError, first_line
from skillsleuth.model.events import Downloading, Listener, ignore

Loaded = TypeVar("Loaded")

_HUB_NOTES = ".cache/huggingface/download"


def cache_folder() -> Path:
    """Where models and skills' packages are kept. SKILLSLEUTH_CACHE moves it."""
    chosen = os.environ.get("SKILLSLEUTH_CACHE")
    return Path(chosen).expanduser().resolve() if chosen else user_cache_path("skillsleuth")


def allowed_threads() -> int:
    """For onnxruntime, which ignores this way of giving a crawl's worker one core. 0 is all."""
    threads = os.environ.get("OMP_NUM_THREADS", "")
    return int(threads) if threads.isdecimal() else 0


@dataclass(frozen=True, slots=True)
class HubModel:
    """The files that are needed from one Hugging Face repository."""

    repository: str
    files: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ModelCache:
    offline: bool = False
    listener: Listener = ignore
    folder: Path = field(default_factory=lambda: cache_folder() / "models")

    def __post_init__(self) -> None:
        # Both libraries report to their makers unless told not to, even under --offline, and
        # onnxruntime listens only to a variable that is set before it is imported.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

    def has(self, model: HubModel) -> bool:
        return all((self.folder / model.repository / name).is_file() for name in model.files)

    def faulty_files(self, model: HubModel, *, thorough: bool = False) -> list[str]:
        """Those that are missing or cut. A `thorough` look also compares them with their hashes."""
        folder = self.folder / model.repository
        return [
            name
            for name in model.files
            if not is_whole(folder / name) or (thorough and _has_changed(folder, name))
        ]

    def fetch(self, model: HubModel, *, thorough: bool = False) -> Path:
        """The folder of the model's files, downloading those that are missing or damaged."""
        self.sweep()
        folder = self.folder / model.repository
        if not (faulty := self.faulty_files(model, thorough=thorough)):
            return folder
        damaged = [name for name in faulty if os.path.lexists(folder / name)]
        self.require_online(model.repository, f"{damaged[0]} is cut or changed" if damaged else "")
        try:
            with locked(folder):
                for name in self.faulty_files(model, thorough=thorough):
                    (folder / name).unlink(missing_ok=True)  # or the hub's client would keep it
                    self._download(model.repository, name, folder)
        except OSError as error:
            raise EngineMissingError(f"could not download {model.repository} ({error})") from error
        return folder

    def load(
        self, name: str, provide: Callable[[bool], Path], read: Callable[[Path], Loaded]
    ) -> Loaded:
        """`provide` gives a model's folder. If `read` fails, it is asked to look thoroughly."""
        folder = provide(False)
        try:
            return read(folder)
        except MemoryError:
            raise
        except Exception:  # each library has its own errors for a damaged file
            folder = provide(True)
        try:
            return read(folder)
        except Exception as error:
            raise DamagedModelError(
                f"could not load the model {name} ({cause_of(error)}); "
                f"remove {folder} and run once without --offline"
            ) from error

    def require_online(self, name: str, damage: str = "") -> None:
        if self.offline:
            state = f"damaged: {damage}" if damage else "not downloaded yet"
            kind = DamagedModelError if damage else EngineMissingError
            raise kind(f"the model {name} is {state}; run once without --offline")

    def sweep(self) -> None:
        """Remove what killed downloads and conversions left. A live one holds its lock."""
        sweep(self.folder)
        with suppress(OSError):
            for notes in (
                *self.folder.glob(f"*/{_HUB_NOTES}"),
                *self.folder.glob(f"*/*/{_HUB_NOTES}"),
            ):
                folder = notes.parents[2]
                sweep(folder)
                for leftover in notes.rglob("*.incomplete"):
                    with suppress(OSError), locked(folder, wait=False):
                        leftover.unlink()

    def _download(self, repository: str, name: str, folder: Path) -> None:
        from huggingface_hub import hf_hub_download
        from tqdm import tqdm

        listener = self.listener

        class Progress(tqdm):  # type: ignore[misc]
            """Turns the hub client's progress bar into events."""

            def __init__(self, *args: Any, **options: Any) -> None:
                options.pop("name", None)
                super().__init__(*args, **options | {"disable": True})

            def update(self, n: float = 1) -> None:
                self.n += n
                listener(Downloading(repository, int(self.n), self.total))

        try:
            hf_hub_download(repository, name, local_dir=folder, tqdm_class=Progress)
        except Exception as error:  # the hub client raises a dozen unrelated classes
            raise EngineMissingError(
                f"could not download {repository}/{name} ({cause_of(error)}); "
                f"try again, or put the file in {folder}"
            ) from error


def folder_problem(folder: Path, *, thorough: bool) -> str | None:
    """What is wrong with a model that we unpacked or converted.

    Earlier releases kept no inventory, so theirs pass a quick look, and fail a thorough one.
    """
    if has_inventory(folder):
        return inventory_problem(folder, thorough=thorough)
    return "it does not load" if thorough or not folder.is_dir() else None


def cause_of(error: Exception) -> str:
    """A library's message may be empty, or one endless line."""
    return first_line(error)[:300] or type(error).__name__


def _has_changed(folder: Path, name: str) -> bool:
    """The hub's client notes a large file's SHA-256, and a small one's hash in git."""
    try:
        noted = (folder / _HUB_NOTES / f"{name}.metadata").read_text("ascii").split()[1]
    except (OSError, IndexError, ValueError):  # it was put there by hand
        return False
    file = folder / name
    digests = {64: hashlib.sha256(), 40: hashlib.sha1(b"blob %d\0" % file.stat().st_size)}
    if len(noted) not in digests:
        return False
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, lambda: digests[len(noted)]).hexdigest() != noted
