"""Hiding one crash does not hide the next one in the same intent."""

import json
from dataclasses import replace

import pytest

from skillsleuth.model.rules import RuleSettings
from skillsleuth.storage import Store
from tests.support.skills import intent, model, slot_type, write_skill

CODE = """
def handler(event, context):
    if name(event) == "Pick":
        colour = event["request"]["intent"]["slots"]["colour"].get("value")
        {}
        if colour == "red": return dict()["red"]
    return say("Red or blue?")
"""
# It stands on the line where the first one stood.
SECOND = 'if colour == "blue": return dict()["blue"]\n'
PICK = model(
    intent("Pick", "{colour}", colour="Colour"), types=[slot_type("Colour", "red", "blue")]
)


@pytest.mark.parametrize("way", ["dismiss", "dismiss without members", "ignore"])
def test_a_later_crash_is_shown_and_can_be_hidden_in_its_turn(cli, tmp_path, way):
    db, ignored = tmp_path / "skillsleuth.db", ["[ignore]"]

    def crashes(*command):
        skill = json.loads(cli(*command, "--format", "json").stdout)["skills"][0]
        shown = (f for f in skill["findings"] if f["rule"] == "skill-error")
        return {f["evidence"]["text"]: f["fingerprint"] for f in shown}

    def audit(line, *more):
        code = CODE.format(line).replace("\n\n", "\n")
        files = {"skillsleuth.toml": "\n".join(ignored)}
        folder = write_skill(tmp_path, python=code, interaction=PICK, files=files)
        return crashes("audit", folder, "--offline", "--max-turns", 25, *more)

    def hide(fingerprint):
        if way == "ignore":
            ignored.append(f'{fingerprint} = "known"')
        else:
            with Store.open(db) as store:
                store.review(fingerprint, "dismissed")

    (first,) = audit("").values()
    if way == "dismiss without members":
        with Store.open(db) as store:
            (report,) = store.reports()
            bare = tuple(replace(finding, members=()) for finding in report.verdict.findings)
            old = replace(report, verdict=replace(report.verdict, findings=bare))
            store.save(1, old, RuleSettings())
    hide(first)
    shown = audit(SECOND)
    assert list(shown) == ["KeyError: 'blue'"]
    assert crashes("recheck", "--offline") == shown
    cli("report", "--format", "json", "--output", "baseline.json")
    assert audit(SECOND, "--baseline", "baseline.json") == {}
    hide(*shown.values())
    assert audit("pass\n        " + SECOND) == {}
