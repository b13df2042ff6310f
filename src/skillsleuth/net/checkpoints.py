"""Models that the user names: a folder, or a Hugging Face repository whose files we must pick."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import filter as matching
from pathlib import Path

from skillsleuth.model.errors import EngineMissingError, InputError, SkillSleuthError
from skillsleuth.net.models import HubModel, ModelCache, cause_of

_REPOSITORY = re.compile(r"\w[\w.-]*(?:/\w[\w.-]*)?")
_CONFIG = "config.json"
_ONNX = ("onnx/model.onnx", "model.onnx")
_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")
_SETTINGS = (".json", ".txt", ".model", ".spm")


def checkpoint_folder(name: str, models: ModelCache, *, prefer_onnx: bool = False) -> Path:
    """Downloads one set of weights, and never a repository's code."""
    if (folder := Path(name).expanduser()).is_dir():
        if not (folder / _CONFIG).is_file():
            raise InputError(f"{name} is not a model's folder: it has no {_CONFIG}")
        return folder
    if not _REPOSITORY.fullmatch(name):
        raise InputError(f"{name} is neither a folder nor the name of a Hugging Face model")
    if (models.folder / name / _CONFIG).is_file():
        return models.fetch(HubModel(name, _cached_files(models.folder / name)))
    models.require_online(name)
    files = _files_of(name)
    choices = (*_ONNX, *_WEIGHTS) if prefer_onnx else _WEIGHTS
    weights = next((found for choice in choices if (found := matching(files, choice))), None)
    if not weights or _CONFIG not in files:
        raise InputError(f"{name} has no weights in a format that SkillSleuth can run")
    settings = [f for f in files if "/" not in f and f.endswith(_SETTINGS) and f != _CONFIG]
    # The configuration comes last, so that a folder which has it is whole.
    return models.fetch(HubModel(name, (*settings, *weights, _CONFIG)))


def _cached_files(folder: Path) -> tuple[str, ...]:
    patterns = (*_ONNX, *_WEIGHTS, "*.json")
    return tuple(str(file.relative_to(folder)) for kind in patterns for file in folder.glob(kind))


def onnx_file(folder: Path) -> Path | None:
    return next((folder / name for name in _ONNX if (folder / name).is_file()), None)


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Gives a plain message for whatever a damaged or unsuitable model makes its library raise."""
    try:
        yield
    except SkillSleuthError:
        raise
    except Exception as error:
        raise InputError(f"cannot load the model {name}: {cause_of(error)}") from error


def _files_of(repository: str) -> Sequence[str]:
    from huggingface_hub import list_repo_files

    try:
        return list_repo_files(repository)
    except Exception as error:  # the hub client raises a dozen unrelated classes
        raise EngineMissingError(
            f"could not get the model {repository} ({cause_of(error)}); "
            "check its name, or give the folder of a copy"
        ) from error
