"""The storage fake's short cuts, beside what moto answers without them."""

import json
import random
from contextlib import closing

import psutil
import pytest

from skillsleuth.emulator.aws.dynamodb import GuessedTable, dynamodb_call
from skillsleuth.emulator.aws.storage import Storage
from skillsleuth.emulator.aws.worker import DYNAMODB, S3, Moto, end_spares
from skillsleuth.emulator.backend import HttpRequest
from skillsleuth.model.project import Fixtures

pytestmark = pytest.mark.process

USER = "amzn1.ask.account.MOTH"
VALUES = [
    {"N": "1.50"},
    {"S": "caf\u00e9"},
    {"S": ""},
    {"B": "bW90aA=="},
    {"NULL": True},
    {"SS": ["b", "a"]},
    {"SS": []},
    {"N": "moth"},
    {"S": 7},
    {"M": {"z": {"BOOL": False}, "a": {"L": [{"N": "2"}, {"M": {}}]}}},
]


@pytest.fixture(scope="module", autouse=True)
def _no_spare_is_left():
    yield
    end_spares()


def serve(storage, journal, operation, request):
    headers = {"x-amz-target": f"DynamoDB_20120810.{operation}"}
    body = json.dumps({"TableName": "Tales", **request}).encode()
    return storage.serve(HttpRequest("POST", DYNAMODB, headers, body), journal)


def any_request(draw):
    key = {"id": draw.choice([{"S": "a"}] * 5 + [{"S": "b"}, {"N": "1"}])}
    put = {"Item": key | {draw.choice("xy"): draw.choice(VALUES)}}
    return draw.choice(
        [
            *[("PutItem", put), ("GetItem", {"Key": key, "ConsistentRead": True})] * 4,
            ("PutItem", put | {"ReturnValues": "ALL_OLD"}),
            ("PutItem", put | {"ConditionExpression": "attribute_not_exists(x)"}),
            ("GetItem", {"Key": key, "ProjectionExpression": "x"}),
            ("GetItem", {"Key": key | {"x": {"S": "a"}}}),
            ("DeleteItem", {"Key": key}),
        ]
    )


def test_items_are_got_and_put_as_moto_alone_would():
    draw, journal = random.Random(3), ()
    requests = [("GetItem", {"Key": {"id": {"S": "a"}}}), *(any_request(draw) for _ in range(120))]
    with closing(Moto()) as moto:
        moto.run([GuessedTable().creation("Tales")], wipe=True)
        bodies = [(name, json.dumps({"TableName": "Tales", **rest})) for name, rest in requests]
        replies = [moto.run([dynamodb_call(n, body.encode())], wipe=False) for n, body in bodies]
    with closing(Storage(Fixtures(), USER)) as storage:
        for request, expected in zip(requests, replies, strict=True):
            outcome = serve(storage, journal, *request)
            reply, journal = outcome.reply, outcome.journal
            assert reply.status == expected.status, request
            if reply.status != 501:
                assert json.loads(reply.body) == json.loads(expected.body), request


def test_an_item_that_is_too_large_is_refused_after_one_that_was_not():
    key = {"id": {"S": "a"}}
    with closing(Storage(Fixtures(), USER)) as storage:
        journal = serve(storage, (), "PutItem", {"Item": key}).journal
        large = {"Item": key | {"text": {"S": "moth " * 90_000}}}
        assert serve(storage, journal, "PutItem", large).reply.status == 400


def test_a_put_with_a_condition_replaces_the_one_before_it():
    key = {"id": {"S": "a"}}
    with closing(Storage(Fixtures(), USER)) as storage:
        journal = serve(storage, (), "GetItem", {"Key": key}).journal
        for clock in range(1, 4):
            put = {
                "Item": key | {"clock": {"N": str(clock)}},
                "ConditionExpression": "attribute_not_exists(clock) OR clock = :last",
                "ExpressionAttributeValues": {":last": {"N": str(clock - 1)}},
            }
            journal = serve(storage, journal, "PutItem", put).journal
        assert len(journal) == 1
        assert serve(storage, (), "PutItem", put).reply.status == 200
        assert serve(storage, journal, "PutItem", put).reply.status == 400


def test_the_next_skill_gets_the_same_moto_and_none_of_its_data():
    scan, signed = ("Scan", {}), {"authorization": "AWS4-HMAC-SHA256"}
    with closing(Storage(Fixtures(), USER)) as first:
        journal = serve(first, (), "PutItem", {"Item": {"id": {"S": "a"}}}).journal
        journal = first.serve(HttpRequest("PUT", f"{S3}tales/a", signed, b"moth"), journal).journal
        assert (
            b"moth" in first.serve(HttpRequest("GET", f"{S3}tales/a", signed), journal).reply.body
        )
        assert json.loads(serve(first, journal, *scan).reply.body)["Count"] == 1
        processes = psutil.Process().children()
    with closing(Storage(Fixtures(), USER)) as second:
        assert json.loads(serve(second, (), *scan).reply.body)["Count"] == 0
        assert second.serve(HttpRequest("GET", f"{S3}tales/a", signed), ()).reply.status == 404
        assert psutil.Process().children() == processes


def test_moto_lets_go_of_what_is_wiped():
    item = {"TableName": "Tales", "Item": {"id": {"S": "a"}, "text": {"S": "moth " * 70_000}}}
    calls = [GuessedTable().creation("Tales"), dynamodb_call("PutItem", json.dumps(item).encode())]

    def megabytes_after(rounds):
        for _ in range(rounds):
            assert moto.run(calls, wipe=True).status == 200
        return psutil.Process(moto._process.pid).memory_info().rss >> 20

    with closing(Moto()) as moto:
        before = megabytes_after(3)
        assert megabytes_after(100) - before < 25
