"""The example skills that come with the package."""

import shutil
from pathlib import Path

from skillsleuth.model.errors import InputError

_PACKAGE = Path(__file__).resolve().parents[2]
# A wheel carries them; a checkout keeps them at its top, where a reader looks first.
_PLACES = (_PACKAGE / "examples", _PACKAGE.parents[1] / "examples")


def example_folder(name: str) -> Path:
    for place in _PLACES:
        if (place / name).is_dir():
            return place / name
    raise InputError(f"the example {name} is missing from this installation; install it again")


def copy_example(name: str, parent: Path) -> Path:
    """A copy to edit, as a new folder in `parent`."""
    copy = parent / name
    skipped = shutil.ignore_patterns("__pycache__")
    try:
        # The files' modes are left behind, since an installation may be read-only.
        shutil.copytree(example_folder(name), copy, ignore=skipped, copy_function=shutil.copyfile)
    except FileExistsError as error:
        raise InputError(f"{copy} exists already; audit it, or choose another folder") from error
    except OSError as error:
        raise InputError(f"cannot write {copy}: {error.strerror or error}") from error
    return copy
