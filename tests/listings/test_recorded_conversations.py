import csv
import io
import json

import pytest

from skillsleuth.model.recording import Status
from skillsleuth.model.turn import Speaker
from skillsleuth.storage import Store
from skillsleuth.workflows.results.settings import new_judge
from tests.support.catalogues import bad_rows, read, saved
from tests.support.results import report, stored

PLEA = "If you enjoyed this, please give us a five star rating."
WELCOME = "Welcome to Owl Facts. Do you want a fact?"


def log(tmp_path, *visits):
    """As SkillDetective writes it: each bubble, then the last one again with the reply."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(["Name", "Q", "Time", "Bit", "A", "ID"])
    for name, *exchanges in visits:
        for *bubbles, reply in exchanges:
            rows = [("", " "), *((bubble, " ") for bubble in bubbles), (bubbles[-1], reply)]
            writer.writerows([name, q, "000", "1", a, f"id-{name}"] for q, a in rows)
    entries = read(saved(tmp_path, "log.csv", out.getvalue(), "utf-8-sig"))
    return {entry.skill.name: entry.recording for entry in entries}


def pleas(engines, recording):
    return new_judge(engines).judge(recording, only=["positive-rating-request"]).findings


def test_a_reply_belongs_to_the_words_that_follow_it(tmp_path, engines):
    visit = ("Owl Facts", ("<Short audio>", WELCOME, "Yes"), ("Which?", "None"), (PLEA, "Stop"))
    recording = log(tmp_path, visit)["Owl Facts"]
    assert [step.turn.speech for step in recording.steps] == [WELCOME, "Which?", PLEA]
    (finding,) = pleas(engines, recording)
    assert finding.reproduce == ("open Owl Facts", "Yes", "None")


def test_visits_far_apart_make_one_recording(tmp_path):
    owl, elk = ("Owl Facts", (WELCOME, "Open Owl Facts")), ("Elk", ("Elk here.", "Stop"))
    recordings = log(tmp_path, owl, elk, owl)
    assert [step.parent for step in recordings["Owl Facts"].steps] == [None, None]
    assert recordings["Owl Facts"].status is Status.COMPLETE


@pytest.mark.parametrize(
    "exchanges",
    [
        [("Did you mean Elk Jokes?", "Yes"), (PLEA, "Stop")],
        [("Ok, here's Elk Jokes.", PLEA, "Stop")],
        [(f"Welcome to Elk Jokes. {PLEA}", "Stop")],
        [(f"Sorry, I didn't catch that. {PLEA}", "Stop")],
        [(f"I have no recipe for open owl facts. {PLEA}", "Stop")],
        [("Hmm, I don't know that one.", "Yes"), (PLEA, "Stop")],
        [("", "Stop")],
        [(f"With Elk Jokes you can laugh all day. {PLEA}", "Stop")],
        [(f"Say a number between one and three. {PLEA}", "Stop")],
        [("I couldn't find the album owl facts.", "Yes"), (PLEA, "Stop")],
    ],
)
def test_other_speakers_are_not_held_against_it(tmp_path, engines, exchanges):
    recording = log(tmp_path, ("Owl Facts", *exchanges))["Owl Facts"]
    assert (recording.status, bool(recording.problem)) == (Status.FAILED, True)
    assert not pleas(engines, recording)


def test_the_last_skill_may_still_be_listening(tmp_path):
    first = ("Owl Facts", (WELCOME, "Yes"), (PLEA, "Open Owl Facts"))
    recordings = log(tmp_path, first, ("Elk Jokes", (PLEA, "Stop")))
    assert recordings["Owl Facts"].status is Status.COMPLETE
    assert "still listening" in recordings["Elk Jokes"].problem


@pytest.mark.parametrize(("reply", "status"), [("Two", Status.FAILED), ("Stop", Status.COMPLETE)])
def test_a_subject_left_open_is_carried_on_by_the_last_skill(tmp_path, reply, status):
    first = ("Baker", ("Baker here. How many muffins?", reply))
    recordings = log(tmp_path, first, ("Elk Jokes", ("The muffins are in the oven.", "Stop")))
    assert recordings["Elk Jokes"].status is status


@pytest.mark.parametrize(
    ("first", "second", "speakers"),
    [
        ("Owl fact: they hoot.", "A hoot is a sound.", [Speaker.SKILL]),
        ("Welcome to Owl Facts. Goodbye.", "A hoot is a sound.", [Speaker.SKILL]),
        ("Welcome to Owl Facts.", "They hoot.", [Speaker.SKILL, Speaker.UNKNOWN]),
        ("Owl fact: they hoot.", "What is your name?", [Speaker.SKILL, Speaker.UNKNOWN]),
        ("Owl fact: they hoot.", "Owl fact: they fly.", [Speaker.SKILL, Speaker.SKILL]),
        (WELCOME, "They hoot.", [Speaker.SKILL, Speaker.SKILL]),
    ],
)
def test_a_skill_that_asked_nothing_may_have_closed(tmp_path, first, second, speakers):
    recording = log(tmp_path, ("Owl Facts", (first, "Hoot"), (second, "Stop")))["Owl Facts"]
    assert [step.turn.speaker for step in recording.steps] == speakers


def test_nothing_counts_once_alexa_has_taken_over(tmp_path, engines):
    visit = ("Owl Facts", (WELCOME, "Yes"), ("Sorry, I'm not sure.", "Owls"), (PLEA, "Stop"))
    assert not pleas(engines, log(tmp_path, visit)["Owl Facts"])


def test_a_skill_is_known_by_its_name(tmp_path):
    gate = "Owl Facts contains mature content that may not be suitable for all ages."
    named = ("Owl Facts", (gate, "Would you like to continue?", "Yes"), ("Hoot.", "Stop"))
    recordings = log(tmp_path, named, ("Elk Jokes", ("Knock knock.", "Stop")))
    speakers = [[step.turn.speaker for step in r.steps] for r in recordings.values()]
    assert speakers == [[Speaker.PLATFORM, Speaker.SKILL], [Speaker.UNKNOWN]]
    assert recordings["Elk Jokes"].notices


def test_an_export_is_judged_as_its_audit_was(cli, tmp_path, engines, example_audit):
    assert example_audit("story-time").status == 1
    example_audit("story-time").copy_database(tmp_path)
    cli("report", "--output", "talks.jsonl")
    (entry,) = read(tmp_path / "talks.jsonl")
    with Store.open(tmp_path / "skillsleuth.db") as store:
        (audited,) = store.reports()
    assert entry.recording == audited.recording
    assert new_judge(engines).judge(entry.recording).findings == audited.verdict.findings


def test_damaged_lines_of_an_export_are_named(cli, tmp_path):
    stored(tmp_path, report())
    good = cli("report", "--format", "jsonl").stdout
    looped, nameless = json.loads(good), json.loads(good)
    looped["recording"]["steps"][0]["parent"] = 1
    del nameless["recording"]["skill"]["name"]
    newer = {**json.loads(good), "recording_version": 2}
    text = "\n".join([good[:90], *map(json.dumps, (looped, nameless, newer)), good])
    found = read(saved(tmp_path, "talks.jsonl", text))
    causes = ("not valid JSON", "before its parent", "skill.name", "another version")
    assert all(c in bad.cause for c, bad in zip(causes, bad_rows(found), strict=True))
    assert found[-1].recording == report().recording
