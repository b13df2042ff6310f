"""A user's stored data, as the list of the writes that made it.

That list is all a snapshot needs. moto is brought to the same state only when a request comes that
has not been answered in that state before.
"""

import contextlib
import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, unquote

from skillsleuth.emulator.aws.dynamodb import (
    READS,
    WRITES,
    GuessedTable,
    attribute_value,
    created_table,
    dynamodb_call,
    found_nothing,
    items_put,
    plain_put,
    requests_by_table,
)
from skillsleuth.emulator.aws.last_item import answer_after
from skillsleuth.emulator.aws.outcome import Journal, StorageOutcome
from skillsleuth.emulator.aws.s3 import (
    found_no_object,
    is_s3,
    replaces_object,
    s3_call,
    unconditional,
)
from skillsleuth.emulator.aws.statements import STATEMENTS, Statements
from skillsleuth.emulator.aws.worker import DYNAMODB, S3, AwsCall, Moto
from skillsleuth.emulator.backend import HttpReply, HttpRequest
from skillsleuth.files.structured import parse_json
from skillsleuth.model import limits
from skillsleuth.model.errors import InputError
from skillsleuth.model.project import Fixtures
from skillsleuth.model.turn import found_empty

HOSTED_STORAGE = "skill-storage"  # the bucket and the table that an Alexa-hosted skill is given

_MALFORMED = (InputError, ValueError, LookupError, TypeError, AttributeError, StopIteration)
_GIVE_THE_KEY = "give it under [[dynamodb]] in skillsleuth.toml"
_REMEMBERED, _REMEMBERED_BYTES = 5000, 4 * limits.MAX_STORED_BYTES


def is_storage(request: HttpRequest, host: str) -> bool:
    is_dynamodb = request.headers.get("x-amz-target", "").startswith("DynamoDB_")
    return is_dynamodb or is_s3(request, host)


class Storage:
    def __init__(self, fixtures: Fixtures, user_id: str) -> None:
        self._user_id = user_id
        self._user_mark = user_id.rpartition(".")[2]  # the device's id has it too
        self._moto: Moto | None = None
        self._guessed: dict[str, GuessedTable] = {}
        self._creations: dict[str, AwsCall] = {}
        self._created: set[str] = set()  # the tables that the skill made itself
        self._loaded: Journal | None = None
        self._answers: dict[tuple[Journal, AwsCall], HttpReply] = {}
        self._remembered_bytes = 0
        self._seeds = self._seed(fixtures)

    def _started(self) -> Moto:
        self._moto = self._moto or Moto()
        return self._moto

    def close(self) -> None:
        if self._moto:
            self._moto.close()
        self._moto = self._loaded = None

    def seeds_for(self, user_id: str) -> Journal:
        """The seeded data of {user}, for a user with another id."""
        ours, theirs = self._user_id, user_id
        return tuple(
            call._replace(
                url=call.url.replace(ours, quote(theirs)),
                body=call.body.replace(ours.encode(), theirs.encode()),
            )
            for call in self._seeds
            if ours in call.url or ours.encode() in call.body
        )

    def serve(self, request: HttpRequest, journal: Journal) -> StorageOutcome:
        stored = sum(len(call.body) for call in journal)
        if request.body and stored + len(request.body) > limits.MAX_STORED_BYTES:
            gap = f"a write past the {limits.MAX_STORED_BYTES >> 20} MB that the storage fake holds"
            return StorageOutcome(HttpReply(400), journal, "storage", writes=False, gap=gap)
        if operation := request.headers.get("x-amz-target", "").rpartition(".")[2]:
            serve = self._serve_statements if operation in STATEMENTS else self._serve_dynamodb
            return serve(operation, request.body, journal)
        return self._serve_s3(request, journal)

    def _serve_s3(self, request: HttpRequest, journal: Journal) -> StorageOutcome:
        path, call = s3_call(request)
        self._create_bucket(path.partition("/")[0])
        reply, target = self._answer(call, journal), f"s3://{unquote(path)}"
        if writes := _may_write(call) and reply.status < 300:
            replaced = call.url if replaces_object(call, journal) else None
            kept = (old for old in journal if old.url != replaced)
            journal = self._shortened((*journal, call), (*kept, unconditional(call)))
        is_others = self._user_mark not in unquote(request.url)
        gap = _gap(reply, target, is_empty=is_others and found_no_object(reply))
        return StorageOutcome(reply, journal, target, writes, gap)

    def _serve_statements(self, operation: str, body: bytes, journal: Journal) -> StorageOutcome:
        def learn(request: Mapping[str, Any]) -> GuessedTable:
            self._learn_table(operation, request["TableName"], request)
            return self._guessed[request["TableName"]]

        try:
            request = parse_json(body.decode(), operation)
            return Statements(self._serve_dynamodb, learn).run(operation, request, journal)
        except (*_MALFORMED, ArithmeticError):
            refusal = {"__type": "ValidationException", "message": "Statement wasn't well formed"}
            gap = "a PartiQL statement that the storage fake does not understand"
            return StorageOutcome(
                HttpReply.of_json(refusal, 400), journal, "dynamodb://", False, gap
            )

    def _serve_dynamodb(self, operation: str, body: bytes, journal: Journal) -> StorageOutcome:
        call = dynamodb_call(operation, body)
        names, reply = [], None
        # A malformed request teaches nothing, and moto refuses it as DynamoDB would.
        with contextlib.suppress(*_MALFORMED):
            request = parse_json(body.decode(), operation)
            for name, part in requests_by_table(request):
                names.append(str(name))
                self._learn_table(operation, str(name), part)
            if journal and (name := request["TableName"]) not in self._created:
                reply = answer_after(journal[-1], call, request, self._guessed[name])
        reply = reply or self._answer(call, journal)
        if operation == "CreateTable" and reply.status == 200:
            self._create(names[0], call)
            self._guessed[names[0]] = created_table(json.loads(body))
            self._created.add(names[0])
        elif operation in ("DeleteTable", "UpdateTable"):
            self._loaded = None  # the table is every user's, and stays as it was
        target = f"dynamodb://{','.join(dict.fromkeys(names))}"
        is_others = self._user_mark.encode() not in body
        gap = _gap(reply, target, is_empty=is_others and found_nothing(operation, reply))
        if any(self._may_mislead(name, operation, reply, journal) for name in names):
            gap = f"a request to {target}, whose key is a guess ({_GIVE_THE_KEY})"
        writes = _may_write(call) and reply.status == 200
        if writes:
            done = plain_put(body) if operation == "PutItem" else call
            key = self._whole_item(done)
            kept = (old for old in journal if not key or self._whole_item(old) != key)
            journal = self._shortened((*journal, call), (*kept, done))
        return StorageOutcome(reply, journal, target, writes, gap)

    def _may_mislead(self, name: str, operation: str, reply: HttpReply, journal: Journal) -> bool:
        """Whether this answer may be due to the key that we chose."""
        table = self._guessed.get(name)
        if table is None or table.declared:
            return False
        if reply.status == 400 and b"ConditionalCheckFailed" not in reply.body:
            return b" key" in reply.body.lower() and not (table.certain and b"empty" in reply.body)
        if reply.status == 400 and not table.certain:
            return True
        return operation in READS and table.is_in_doubt(items_put(journal, name))

    def _whole_item(self, call: AwsCall) -> str | None:
        """Which item a call overwrites whole, making earlier such calls pointless."""
        if call.url != DYNAMODB or b'"Condition' in call.body or b'"Expected"' in call.body:
            return None
        request = json.loads(call.body)
        table = self._guessed.get(request.get("TableName"))
        if not (table and table.certain and "Item" in request):
            return None
        return repr([request["TableName"], *(request["Item"].get(name) for name, _ in table.key)])

    def _shortened(self, whole: Journal, shorter: Journal) -> Journal:
        """The two leave the same data, so moto has the second if it has the first."""
        if self._loaded == whole:
            self._loaded = shorter
        return shorter

    def _answer(self, call: AwsCall, journal: Journal) -> HttpReply:
        if (journal, call) in self._answers:
            return self._answers[journal, call]
        loaded = self._loaded
        if loaded is not None and journal[: len(loaded)] == loaded:
            reply = self._started().run([*journal[len(loaded) :], call], wipe=False)
        else:
            start = [*self._creations.values(), *self._seeds]
            reply = self._started().run([*start, *journal, call], wipe=True)
        self._loaded = (*journal, call) if _may_write(call) else journal
        self._remembered_bytes += len(call.body) + len(reply.body)
        if len(self._answers) >= _REMEMBERED or self._remembered_bytes > _REMEMBERED_BYTES:
            self._answers.clear()
            self._remembered_bytes = 0
        self._answers[journal, call] = reply
        return reply

    def _learn_table(self, operation: str, name: str, request: Mapping[str, Any]) -> None:
        if name in self._created:
            return
        if operation == "CreateTable":
            self._guessed.pop(name, None)
            self._create(name, None)
            return
        self._guessed[name] = self._guessed.get(name, GuessedTable()).learn(
            request, self._user_mark
        )
        self._create(name, self._guessed[name].creation(name))

    def _create_bucket(self, bucket: str) -> None:
        if bucket:
            self._create(f"s3://{bucket}", AwsCall("PUT", f"{S3}{bucket}"))

    def _create(self, name: str, creation: AwsCall | None) -> None:
        """Tables and buckets are the skill's, not a user's, so they stay out of the journal."""
        if self._creations.get(name) == creation:
            return
        self._creations.pop(name, None)
        if creation:
            self._creations[name] = creation
        self._loaded = None
        self._answers.clear()

    def _seed(self, fixtures: Fixtures) -> list[AwsCall]:
        seeds = []
        for seeded in fixtures.objects:
            bucket = seeded.bucket or HOSTED_STORAGE
            self._create_bucket(bucket)
            path = quote(seeded.key.replace("{user}", self._user_id))
            headers = (("content-type", "application/octet-stream"),)
            seeds.append(AwsCall("PUT", f"{S3}{bucket}/{path}", headers, seeded.body))
        for table in fixtures.tables:
            name = table.name or HOSTED_STORAGE
            items = [attribute_value(item)["M"] for item in table.items]
            key_types = (next(iter(items[0][part])) if items else "S" for part in table.key)
            key = tuple(zip(table.key, key_types, strict=True))
            self._guessed[name] = GuessedTable(key, True, True, common=key if items else None)
            self._create(name, self._guessed[name].creation(name))
            for item in items:
                body = json.dumps({"TableName": name, "Item": item}).replace(
                    "{user}", self._user_id
                )
                seeds.append(dynamodb_call("PutItem", body.encode()))
        return seeds


def _gap(reply: HttpReply, target: str, *, is_empty: bool) -> str:
    if reply.status == 501:
        return f"a request to {target} that the storage fake does not implement"
    return found_empty(target) if is_empty else ""


def _may_write(call: AwsCall) -> bool:
    operation = dict(call.headers).get("X-Amz-Target", "").rpartition(".")[2]
    return operation in WRITES if operation else call.method not in ("GET", "HEAD")
