"""AWS calls that only send something away: a metric, a log line, a message or an e-mail.

They are accepted, as they would be on Lambda, and go nowhere.
"""

import hashlib
import json
import re
from html import escape
from typing import Any, NamedTuple
from urllib.parse import SplitResult, parse_qsl

from skillsleuth.corpora import load
from skillsleuth.emulator.backend import HttpReply, HttpRequest
from skillsleuth.files.json_shapes import as_list, as_object, as_text

_FILE = "surroundings/aws"
_SCOPE = re.compile(r"Credential=[^/]*/\d+/[\w-]+/([\w-]+)/aws4_request")
_ID = "00000000-0000-4000-8000-000000000000"
_EMPTY_CBOR = b"\xa0"


class Accepted(NamedTuple):
    operation: str
    reply: HttpReply


def signed_for(request: HttpRequest) -> str:
    """The service, whatever address the SDK was told to use."""
    scope = _SCOPE.search(request.headers.get("authorization", ""))
    return scope[1] if scope else ""


def accept(request: HttpRequest, url: SplitResult) -> Accepted | None:
    if not (service := signed_for(request)):
        return None
    if service == "lambda" and request.headers.get("x-amz-invocation-type") == "Event":
        return Accepted("Invoke", HttpReply(202))
    is_form = "urlencoded" in request.headers.get("content-type", "")
    fields = dict(parse_qsl(request.body.decode(errors="replace"))) if is_form else _json(request)
    paths = load.table(_FILE)["paths"].get(service, {})
    operation = (
        request.headers.get("x-amz-target", "").rpartition(".")[2]
        or (as_text(fields.get("Action")) if is_form else "")
        or next((name for name, path in paths.items() if re.search(path, url.path)), "")
        or url.path.rpartition("/operation/")[2]
    )
    if operation not in load.table(_FILE)["sends"].get(service, ()):
        return None
    if protocol := request.headers.get("smithy-protocol"):
        headers = {"smithy-protocol": protocol, "content-type": "application/cbor"}
        return Accepted(operation, HttpReply(200, headers, _EMPTY_CBOR))
    result = _result(operation, fields)
    if not is_form:
        return Accepted(operation, HttpReply.of_json(result))
    members = "".join(
        f"<{k}>{escape(v, quote=False)}</{k}>" for k, v in result.items() if isinstance(v, str)
    )
    body = (
        f"<{operation}Response><{operation}Result>{members}</{operation}Result>"
        f"<ResponseMetadata><RequestId>{_ID}</RequestId></ResponseMetadata></{operation}Response>"
    )
    return Accepted(operation, HttpReply(200, {"content-type": "text/xml"}, body.encode()))


def _result(operation: str, fields: dict[str, Any]) -> dict[str, Any]:
    """An SDK passes over the members that the operation does not have."""
    entries = [as_object(e) for e in as_list(fields.get("Entries") or fields.get("Records"))]
    match operation:
        case "SendMessage":
            return {"MessageId": _ID, "MD5OfMessageBody": _digest(fields)}
        case "SendMessageBatch":
            sent = [{"Id": e.get("Id"), **_result("SendMessage", dict(e))} for e in entries]
            return {"Successful": sent, "Failed": []}
        case "GetQueueUrl":
            name = as_text(fields.get("QueueName"))
            return {"QueueUrl": f"https://sqs.us-east-1.amazonaws.com/123456789012/{name}"}
        case "PutEvents":
            return {"FailedEntryCount": 0, "Entries": [{"EventId": _ID} for _ in entries]}
    counts = dict.fromkeys(("FailedRecordCount", "FailedPutCount"), 0)
    return {"MessageId": _ID, "RecordId": _ID, "SequenceNumber": "1", **counts}


def _digest(message: dict[str, Any]) -> str:
    """The SDKs check it."""
    body = as_text(message.get("MessageBody")).encode(errors="replace")
    return hashlib.md5(body, usedforsecurity=False).hexdigest()


def _json(request: HttpRequest) -> dict[str, Any]:
    try:
        return dict(as_object(json.loads(request.body)))
    except (ValueError, RecursionError):
        return {}
