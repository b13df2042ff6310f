"""moto in a process of its own.

moto keeps its data in globals, which two audits must not share, and takes half a second to
import, which here overlaps with starting the skill.
"""

import atexit
import gc
import pickle
import subprocess
import sys
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from skillsleuth.emulator.backend import HttpReply
from skillsleuth.model.errors import UnreachableError

DYNAMODB = "https://dynamodb.us-east-1.amazonaws.com/"
S3 = "https://s3.amazonaws.com/"

# moto checks that a request is signed, but not the signature.
_SIGNATURE = "AWS4-HMAC-SHA256 Credential=testing/20260101/us-east-1/s3/aws4_request, Signature=0"
_ACCOUNT = "123456789012"


class AwsCall(NamedTuple):
    """A request without its region, signature or date, so that equal requests compare equal."""

    method: str
    url: str
    headers: tuple[tuple[str, str], ...] = ()
    body: bytes = b""


_STORAGE_IMPORTS = ("aws", "boto", "dynamo", "persistence", "ask_sdk_s3")
# One is kept for the next locale or skill. It ends when our end of its pipe closes.
_spare: list["subprocess.Popen[bytes]"] = []


def expect_storage(imports: Collection[str]) -> None:
    """Have a process ready, if code with these imports may need one."""
    if not _spare and any(sign in name for name in imports for sign in _STORAGE_IMPORTS):
        _spare.append(_start())


def _take_spare() -> "subprocess.Popen[bytes] | None":
    with suppress(IndexError):
        if (process := _spare.pop()).poll() is None:
            return process
        _end(process)
    return None


def _start() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"import {__name__} as worker; worker.serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd="/",
        env={
            "AWS_EC2_METADATA_DISABLED": "true",
            "MOTO_ACCOUNT_ID": _ACCOUNT,  # or it would load all of IAM to find this out
            "PYTHONPATH": ":".join(str(Path(folder).absolute()) for folder in sys.path),
        },
        start_new_session=True,
    )


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    process.communicate()


@atexit.register
def end_spares() -> None:
    while _spare:
        _end(_spare.pop())


class Moto:
    """Its storage may hold another skill's data until it is wiped."""

    def __init__(self) -> None:
        self._process = _take_spare() or _start()
        self._is_idle = True

    def run(self, calls: Sequence[AwsCall], *, wipe: bool) -> HttpReply:
        """Make the calls in order, on empty storage if `wipe`, and return the last one's result."""
        assert self._process.stdin and self._process.stdout
        self._is_idle = False
        try:
            pickle.dump((wipe, calls), self._process.stdin)
            self._process.stdin.flush()
            result: HttpReply = pickle.load(self._process.stdout)
        except (OSError, EOFError) as error:
            raise UnreachableError("the S3 and DynamoDB fake (moto) stopped") from error
        self._is_idle = True
        return result

    def close(self) -> None:
        if self._is_idle and not _spare:
            _spare.append(self._process)
        else:
            _end(self._process)


def serve() -> None:
    gc.disable()  # moto's import leaves no garbage, and looking for some takes a fifth of its time
    from botocore.awsrequest import AWSRequest
    from moto.backends import get_backend
    from moto.core.botocore_stubber import BotocoreStubber
    from moto.core.model_instances import reset_model_data

    stubber = BotocoreStubber()

    def perform(call: AwsCall) -> HttpReply:
        signed = dict(call.headers) | {"Authorization": _SIGNATURE}
        request = AWSRequest(call.method, call.url, signed, call.body).prepare()
        try:
            status, headers, body = stubber.process_request(request) or (501, {}, b"")
        except Exception as error:  # moto raises whatever it likes at what it does not implement
            return HttpReply(501, {}, repr(error).encode())
        content = body.encode() if isinstance(body, str) else bytes(body or b"")
        return HttpReply(status, {str(k).lower(): str(v) for k, v in headers.items()}, content)

    # The rest of moto is loaded while nobody is waiting.
    dynamodb = get_backend("dynamodb")[_ACCOUNT]["us-east-1"]
    s3 = get_backend("s3")[_ACCOUNT]["aws"]
    gc.freeze()
    gc.enable()
    while True:  # until the pipe closes, and the read raises
        wipe, calls = pickle.load(sys.stdin.buffer)
        if wipe:
            dynamodb.reset()
            s3.reset()
            reset_model_data()  # or moto would keep every item and object that it ever held
        pickle.dump([perform(call) for call in calls][-1], sys.stdout.buffer)
        sys.stdout.buffer.flush()
