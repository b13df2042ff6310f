"""A key that only this user has, kept outside every database, to sign what is their own."""

import hmac
import secrets
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile

from platformdirs import user_state_path


def sign(purpose: str, message: bytes) -> str:
    key = _key(user_state_path("skillsleuth") / "key")
    return hmac.new(key, purpose.encode() + b"\0" + message, "sha256").hexdigest()


@cache
def _key(path: Path) -> bytes:
    """Where none can be kept, it lasts for this process: nothing signed is trusted later."""
    key = secrets.token_bytes()
    with suppress(OSError):
        if not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with NamedTemporaryFile(dir=path.parent, buffering=0) as draft:
                draft.write(key)
                with suppress(FileExistsError):  # another process was first
                    path.hardlink_to(draft.name)
        if len(kept := path.read_bytes()) == len(key):
            return kept
    return key
