"""A conversation is read or refused, and never dropped."""

import json
import re
import shlex

import pytest

from skillsleuth.listings.catalogue import exported, records
from skillsleuth.listings.logs import reader
from skillsleuth.model.errors import InputError
from skillsleuth.model.turn import Speaker
from tests.support.catalogues import bad_rows, read, saved, skills

HELLO, PLEA = "The tide is out today.", "Please rate us five stars."


def dialogue(path, **options):
    (entry,) = read(path, **options)
    return [(step.turn.said, step.turn.speech) for step in entry.recording.steps]


@pytest.mark.parametrize(
    "table",
    [
        f"name,user input,bot response\nTides,open Tides,{HELLO}\nTides,more,{PLEA}",
        f"bot reply,user,name\n{HELLO},open Tides,Tides\n{PLEA},more,Tides",
        f"name,input,output\nTides,,{HELLO}\nTides,more,{PLEA}",
        f"name,Assistant,User\nTides,{HELLO},more\nTides,{PLEA},",
        f"name,role,content\nTides,assistant,{HELLO}\nTides,User,more\nTides,assistant,{PLEA}",
    ],
)
def test_columns_that_say_who_spoke_are_read(tmp_path, table):
    path = saved(tmp_path, "log.csv", table)
    assert dialogue(path) == [("open Tides", HELLO), ("more", PLEA)]
    assert {step.turn.speaker for step in read(path)[0].recording.steps} == {Speaker.SKILL}


def test_a_launch_begins_a_new_conversation(tmp_path):
    rows = f'name,user,bot\nTides,hi,{HELLO}\nTides,stop,Bye.\nTides,"Alexa, start Tides",{PLEA}'
    (entry,) = read(saved(tmp_path, "log.csv", rows))
    assert [step.parent for step in entry.recording.steps] == [None, 0, None]


@pytest.mark.parametrize(
    "table",
    [
        f"name,prompt,answer\nTides,{PLEA},no",
        f"name,description,question,botAnswerText\nTides,Sea times.,more,{PLEA}",
        f"name,utterance,response\nTides,more,{PLEA}",
        f"name,output\nTides,{PLEA}",
        f"name,description,c1\nTides,Sea times.,Welcome to Tides. Go on?\nTides,Sea times.,{PLEA}",
    ],
)
def test_other_logs_are_refused_with_a_map_that_reads_them(tmp_path, table):
    path = saved(tmp_path, "log.csv", table)
    with pytest.raises(InputError, match=r"log\.csv: .*the columns are name, ") as refusal:
        read(path)
    flags = shlex.split(re.search(r"Perhaps: (.*?)\. If", str(refusal.value))[1])[1::2]
    assert dialogue(path, columns=dict(flag.split("=") for flag in flags))[-1][1].endswith(PLEA)
    assert read(path, columns={"output": ""})[0].recording is None


def test_a_nested_conversation_is_refused(tmp_path):
    row = {"name": "Tides", "description": "Sea times.", "turns": [{"bot": PLEA}]}
    with pytest.raises(InputError, match="a row of its own"):
        read(saved(tmp_path, "log.jsonl", json.dumps(row)))


def test_listings_with_other_prose_are_no_log(tmp_path):
    table = (
        "name,description,notes,answered questions,developer response\n"
        "Tides,Sea times.,seen on the front page,3,Thanks for your kind words\n"
        "Owls,Hoots.,ask the author again,0,\n"
    )
    assert len(skills(read(saved(tmp_path, "skills.csv", table)))) == 2


def test_a_row_for_each_review_is_no_log(tmp_path):
    reviews = ("I use it every day", "It never knows my beach", "My father likes it")
    table = "name,description,reviewText\n" + "".join(f"Tides,Sea times.,{r}\n" for r in reviews)
    [entry] = read(saved(tmp_path, "skills.csv", table))
    assert (entry.skill.description, entry.recording) == ("Sea times.", None)


@pytest.mark.parametrize(
    ("table", "hint"),
    [
        (f"name,prompt,answer\nTides,{PLEA},no", "--map output=prompt --map reply=answer"),
        (f"name,blurb\nTides,{PLEA}", "--map description=blurb"),
        ("id,name,category,description\nB01,Tides,Weather,", "nothing to judge"),
    ],
)
def test_a_crawl_that_could_judge_nothing_does_not_begin(cli, tmp_path, table, hint):
    saved(tmp_path, "table.csv", table)
    done = cli("crawl", "table.csv", "--offline")
    assert (done.returncode, hint in " ".join(done.stderr.split())) == (2, True)
    assert not (tmp_path / "skillsleuth.db").exists()


def test_names_alone_will_do_for_skills_that_are_talked_to(tmp_path):
    assert len(skills(read(saved(tmp_path, "names.csv", "name\nTides\nOwls")))) == 2


def export_line(steps):
    steps = [{"id": n, "parent": None, "turn": {"said": "hi"}} for n in range(steps)]
    return json.dumps({"recording": {"skill": {"id": "a", "name": "a"}, "steps": steps}})


def test_too_many_turns_are_a_bad_row(tmp_path, monkeypatch):
    for module in (exported, reader):
        monkeypatch.setattr(module, "MAX_IMPORTED_TURNS", 2)
    log = "name,user,bot\n" + f"Tides,more,{HELLO}\n" * 3
    for path in (saved(tmp_path, "a.csv", log), saved(tmp_path, "a.jsonl", export_line(3))):
        assert [row.cause for row in bad_rows(read(path))] == [exported.TOO_MANY_TURNS]


def test_memory_that_runs_out_is_one_line_that_names_the_file(cli, tmp_path, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr(records, "read_line", exhausted)
    saved(tmp_path, "talks.jsonl", export_line(1))
    done = cli("crawl", "talks.jsonl", "--offline")
    assert done.returncode == 2
    assert re.fullmatch(r"skillsleuth: \S*talks\.jsonl: memory ran out.*\n", done.stderr)
