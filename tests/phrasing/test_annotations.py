"""Annotation sets, and the text of a repaired model."""

import codecs
import json
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft4Validator

from skillsleuth.model.errors import InputError
from skillsleuth.model.paraphrase_test import Addition, Meaning, Probe
from skillsleuth.phrasing.patching import with_added_samples
from skillsleuth.workflows.paraphrase.files import annotation_set, read_annotations, repaired_file
from tests.support.skills import intent, model
from tests.support.smapi import amazons_model
from tests.support.trials import GARDEN, skill_of, written

DIARY = model(intent("LogIntent", "log {n} for {day}", n="AMAZON.NUMBER", day="AMAZON.DATE"))
LOGGED = Probe("log three for tomorrow", "LogIntent", {"n": "three", "day": "tomorrow"}, seed="log")


@pytest.mark.parametrize("name", ["set.json", "set.csv"])
def test_an_export_holds_what_the_skill_is_sent_and_reads_back(tmp_path, name):
    diary, path = skill_of(tmp_path, DIARY).model, tmp_path / name
    path.write_bytes(annotation_set([LOGGED, Probe('=1, "é"', "LogIntent")], diary, path))
    logged, odd = read_annotations(path, diary)
    assert (logged.slots, logged.today) == ({"n": "3", "day": "2026-03-19"}, "2026-03-18")
    assert (odd.said, odd.slots) == ('=1, "é"', {})
    assert b"\n=" not in path.read_bytes() and b'\n"=' not in path.read_bytes()


def test_the_json_fits_amazons_api_model(tmp_path):
    exported = json.loads(annotation_set([LOGGED], skill_of(tmp_path, DIARY).model, Path("a.json")))
    definitions = amazons_model()["definitions"]
    name = "v1.skill.nlu.annotationSets.UpdateNLUAnnotationSetAnnotationsRequest"
    schema = definitions[name] | {"definitions": definitions}
    assert [error.message for error in Draft4Validator(schema).iter_errors(exported)] == []


def test_slot_values_in_both_of_amazons_shapes_and_several_meanings(tmp_path):
    listed = {"slotValue": {"type": "List", "values": [{"value": "fern"}, {"value": "cactus"}]}}
    expected = [
        {"intent": {"name": "WaterIntent", "slots": {"plant": {"value": "Fern"}}}},
        {"intent": {"name": "WaterIntent", "slots": {"plant": listed}}},
    ]
    entry = {"inputs": {"utterance": "soak my fern"}, "expected": expected}
    path = written(tmp_path, {"data": [entry]}, "set.json")
    (probe,) = read_annotations(path, skill_of(tmp_path).model)
    assert probe.template == "soak my {plant}"
    assert probe.other_meanings == (Meaning("WaterIntent", {"plant": "fern, cactus"}),)


def test_a_table_as_a_spreadsheet_saves_it(tmp_path):
    text = "My tests;;\r\n\r\nIntent;Utterance;SLOT[PLANT]\r\nWaterIntent; soak the fern ;fern\r\n"
    (tmp_path / "set.csv").write_bytes(text.encode("utf-16"))
    (probe,) = read_annotations(tmp_path / "set.csv", skill_of(tmp_path).model)
    assert (probe.said, probe.slots) == ("soak the fern", {"plant": "fern"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("said,meant\nhi,QuizIntent", "no column named utterance or intent"),
        ("utterance,intent\n", "empty"),
        ("utterance,intent\nhi,Nope", "line 2: the model has no intent Nope"),
        ("utterance,intent\nhi,", "line 2: no intent is expected"),
        ("utterance,intent,slot[x]\nhi,QuizIntent,1", "QuizIntent has no slot x"),
        ("utterance,intent,referenceTimestamp\nhi,QuizIntent,soon", "soon is not a time"),
        ('{"data": 3}', "not an annotation set"),
        ('{"data": [{"inputs": {"utterance": []}, "expected": []}]}', "annotation 1: expected"),
    ],
)
def test_a_bad_set_names_the_file_and_the_cause(tmp_path, text, cause):
    (tmp_path / "set.txt").write_text(text)
    with pytest.raises(InputError, match=f"set.txt: .*{cause}"):
        read_annotations(tmp_path / "set.txt", skill_of(tmp_path).model)


@given(st.sampled_from([None, 0, 2, "\t"]), st.lists(st.text(), min_size=1, max_size=3), st.text())
def test_only_the_samples_change(indent, samples, note):
    document = json.loads(json.dumps({"note": note, "samples": [note], **GARDEN}))
    old = json.dumps(document, indent=indent)
    new = with_added_samples(old, {"CountIntent": samples, "QuizIntent": samples})
    for changed in document["interactionModel"]["languageModel"]["intents"][1:4:2]:
        changed["samples"] += samples
    assert new == json.dumps(document, indent=indent)


def test_the_mark_and_line_ends_are_kept(tmp_path):
    path = written(tmp_path)
    path.write_bytes(old := codecs.BOM_UTF8 + path.read_bytes().replace(b"\n", b"\r\n"))
    _, new, _ = repaired_file(path, [Addition("QuizIntent", "test me")], lambda _: Path("new.json"))
    assert new.replace(b',\r\n            "test me"', b"") == old != new


def test_the_diff_applies(tmp_path):
    path = written(tmp_path)
    _, new, diff = repaired_file(
        path, [Addition("QuizIntent", "test me")], lambda _: Path(path.name)
    )
    subprocess.run(["git", "apply", "-p0"], input=diff, text=True, cwd=tmp_path, check=True)
    assert path.read_bytes() == new
