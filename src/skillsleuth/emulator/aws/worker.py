"""moto in a process of its own.

moto keeps its data in globals, which two audits must not share, and takes over a second to
import, which here overlaps with starting the skill.
"""

import gc
import pickle
import subprocess
import sys
from collections.abc import Sequence
from typing import NamedTuple

from skillsleuth.emulator.backend import HttpReply
from skillsleuth.model.errors import UnreachableError

DYNAMODB = "https://dynamodb.us-east-1.amazonaws.com/"
S3 = "https://s3.amazonaws.com/"

# moto checks that a request is signed, but not the signature.
_SIGNATURE = "AWS4-HMAC-SHA256 Credential=testing/20260101/us-east-1/s3/aws4_request, Signature=0"


class AwsCall(NamedTuple):
    """A request without its region, signature or date, so that equal requests compare equal."""

    method: str
    url: str
    headers: tuple[tuple[str, str], ...] = ()
    body: bytes = b""


class Moto:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {__name__} as worker; worker.serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={"AWS_EC2_METADATA_DISABLED": "true", "PYTHONPATH": ":".join(sys.path)},
            start_new_session=True,
        )

    def run(self, calls: Sequence[AwsCall], *, wipe: bool) -> HttpReply:
        """Make the calls in order, on empty storage if `wipe`, and return the last one's result."""
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump((wipe, calls), self._process.stdin)
            self._process.stdin.flush()
            result: HttpReply = pickle.load(self._process.stdout)
        except (OSError, EOFError) as error:
            raise UnreachableError("the S3 and DynamoDB fake (moto) stopped") from error
        return result

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()


def serve() -> None:
    gc.disable()  # moto's import leaves no garbage, and looking for some takes a fifth of its time
    from botocore.awsrequest import AWSRequest
    from moto.backends import get_backend
    from moto.core.botocore_stubber import BotocoreStubber
    from moto.core.models import DEFAULT_ACCOUNT_ID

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

    perform(AwsCall("GET", S3))  # loads the rest of moto while nobody is waiting
    dynamodb = get_backend("dynamodb")[DEFAULT_ACCOUNT_ID]["us-east-1"]
    s3 = get_backend("s3")[DEFAULT_ACCOUNT_ID]["aws"]
    gc.freeze()
    gc.enable()
    while True:  # until the pipe closes, and the read raises
        wipe, calls = pickle.load(sys.stdin.buffer)
        if wipe:
            dynamodb.reset()
            s3.reset()
        pickle.dump([perform(call) for call in calls][-1], sys.stdout.buffer)
        sys.stdout.buffer.flush()
