"""`skillsleuth paraphrase`, and the commands that take up its results."""

import io
import json
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import pytest
from jsonschema import validate
from rich.console import Console

from skillsleuth.model.errors import InputError
from skillsleuth.model.finding import SkillReport, Verdict
from skillsleuth.model.paraphrase_sets import Owner
from skillsleuth.model.paraphrase_test import ParaphraseTest, Probe, Trial, TrialResult
from skillsleuth.model.recording import Recording
from skillsleuth.model.skill import Skill
from skillsleuth.reports.formats import Format
from skillsleuth.reports.json_report import json_schema
from skillsleuth.reports.terminal.audit import print_report, write_text
from skillsleuth.reports.writers import write
from skillsleuth.storage import Store
from skillsleuth.storage.paraphrase_edits import SetEditor
from skillsleuth.storage.paraphrases import ParaphraseSets
from skillsleuth.workflows.paraphrase.generate import PhrasingOptions
from skillsleuth.workflows.paraphrase.run import ParaphraseOptions, run_paraphrase
from skillsleuth.workflows.replay import run as replay
from skillsleuth.workflows.results.export import stored_export
from skillsleuth.workflows.results.recheck import recheck
from tests.support.exports import REPORTS
from tests.support.smapi import TOKEN, smapi_server
from tests.support.trials import STRANGE, written
from tests.transports.contract import SKILL_ID

pytestmark = pytest.mark.models

HOSTILE = "<script>\x1b[2J buy a boat"


def run(folder, subject="en-US.json", **options):
    chosen, db = ParaphraseOptions(**options), folder / "skillsleuth.db"
    (outcome,) = run_paraphrase(folder / subject, chosen, db, Path.write_bytes)
    return outcome.report


def annotated(folder, *wordings):
    rows = ["utterance,intent", *(f"{said},QuizIntent" for said in wordings)]
    (folder / "set.csv").write_text("\n".join(rows))
    return folder / "set.csv"


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    written(folder)
    wordings = annotated(folder, *STRANGE, HOSTILE, "give me a short lesson")
    return folder, run(folder, annotations=wordings, fix_output=folder / "fixed.json")


def test_generate_test_and_repair(cli, tmp_path):
    original = written(tmp_path).read_bytes()
    flags = ("--max-seeds", 1, "--fix", "--export-annotations", "set.json", "--format", "json")

    result = cli("paraphrase", "en-US.json", *flags, "--fail-on", "note")

    validate(document := json.loads(result.stdout), json.loads(json_schema()))
    (skill,) = document["skills"]
    test = skill["paraphrases"]
    assert result.returncode == bool(test["failures"]) == bool(skill["findings"])
    assert (skill["id"], len(test["seeds"]), test["resolver"]) == ("paper-lantern", 4, "local")
    assert test["tested"] > 40 and {trial["resolver"] for trial in test["trials"]} == {"local"}
    assert (tmp_path / "en-US.json").read_bytes() == original
    again = run(tmp_path, "en-US.fixed.json", annotations=tmp_path / "set.json")
    aside = test["results"]["set_aside"]
    assert len(again.recording.paraphrases.failures) == test["repair"]["after"] + aside


def test_a_rejected_paraphrase_is_no_spare_wording(tmp_path):
    def spare(per_seed):
        phrasing, fixed = PhrasingOptions(per_seed=per_seed), tmp_path / "fixed.json"
        report = run(tmp_path, seeds=1, intents=["QuizIntent"], phrasing=phrasing, fix_output=fixed)
        return report.recording.paraphrases.repair.spare

    written(tmp_path)
    before = spare(3)
    with Store.open(tmp_path / "skillsleuth.db") as store:
        (entry,) = ParaphraseSets(store.database).entries(1)
        SetEditor(store.database, 1).reject(entry.wordings[-1].key, True)
    assert spare(1) == before + 1 > 10


@pytest.mark.parametrize("report_format", REPORTS)
def test_a_stored_test_is_exported_in_every_format(stored, report_format):
    folder, report = stored
    out = io.BytesIO()
    with stored_export(folder / "skillsleuth.db") as export:
        assert list(export.reports) == [report]
        if report_format is Format.TEXT:
            write_text(export, out, verbose=True)
        else:
            write(report_format, export, out)
    shown = out.getvalue()
    if report_format is Format.XLSX:
        with ZipFile(out) as workbook:
            shown = b"".join(map(workbook.read, workbook.namelist()))
    assert b"\x1b" not in shown
    if report_format in (Format.DOT, Format.MERMAID):
        assert b"2 findings outside the conversation" in shown
    elif report_format is Format.JSONL:  # the recording, without findings
        trials = json.loads(shown)["recording"]["paraphrases"]["trials"]
        assert [trial["probe"]["said"] for trial in trials][: len(STRANGE)] == STRANGE
    else:
        assert b"paraphrase-unrecognised" in shown
    if report_format in (Format.TEXT, Format.HTML, Format.JSON):
        assert b"en-US.json" in shown and b"@@" in shown
    assert report_format is not Format.HTML or b"<script>\\" not in shown


def test_a_recheck_finds_the_same_and_applies_no_other_rule(stored):
    folder, report = stored
    result = recheck(folder / "skillsleuth.db")
    assert (result.new, result.gone) == (0, 0)
    assert {rule.partition("-")[0] for rule in report.verdict.checked} == {"paraphrase"}
    assert not report.verdict.not_checked


def test_a_replay_sees_the_repair(stored):
    folder, report = stored
    (finding,) = [f for f in report.verdict.findings if f.rule == "paraphrase-misrouted"][-1:]
    seen = replay.look_up(folder / "skillsleuth.db", finding.fingerprint)
    elsewhere = replace(seen[0].origin, options={"subject": str(folder / "gone")})
    gone = [replace(seen[0], origin=elsewhere)]
    assert replay.replay(seen, replay.Overrides()).outcome == "still there"
    assert replay.replay(seen, replay.Overrides(folder / "fixed.json")).outcome == "fixed"
    assert replay.replay(gone, replay.Overrides()).outcome == "could not run"


def test_a_baseline_hides_what_is_known(cli, tmp_path):
    written(tmp_path)
    command = ("paraphrase", "en-US.json", "--annotations", annotated(tmp_path, "buy a boat"))
    assert cli(*command, "--output", "known.json").returncode == 1
    result = cli(*command, "--baseline", "known.json")
    assert result.returncode == 0 and "1 finding suppressed" in result.stdout


def test_rejected_and_edited_paraphrases_last(tmp_path):
    written(tmp_path)
    options = {"seeds": 1, "intents": ["QuizIntent"]}
    first = run(tmp_path, **options).recording
    with Store.open(tmp_path / "skillsleuth.db") as store:
        sets = ParaphraseSets(store.database)
        key = sets.open_set(Owner.of(first.skill))
        rejected, edited, *_ = sets.entries(key)[0].wordings
        SetEditor(store.database, key).reject(rejected.key)
        SetEditor(store.database, key).edit(edited.key, "rack my brains")
    said = {trial.probe.said for trial in run(tmp_path, **options).recording.paraphrases.trials}
    assert "rack my brains" in said and said.isdisjoint({rejected.generated, edited.generated})


def test_alexas_own_resolver_is_asked_and_named(cli, tmp_path, monkeypatch):
    def profile(request):
        name = "LessonIntent" if "lesson" in request["utterance"] else "QuizIntent"
        return {"selectedIntent": {"name": name}}

    written(tmp_path)
    wordings = annotated(tmp_path, "rack my brains", "give me a short lesson")
    monkeypatch.setenv("ASK_ACCESS_TOKEN", TOKEN)
    with smapi_server(profile=profile) as amazon:
        flags = ("--resolver", "smapi", "--skill-id", SKILL_ID, "--url", amazon.url)
        arguments = ("paraphrase", "en-US.json", "--annotations", wordings, "--format", "json")
        result = cli(*arguments, *flags)
    (skill,) = json.loads(result.stdout)["skills"]
    passed, failed = skill["paraphrases"]["trials"]
    assert (passed["result"], failed["result"]) == ("passed", "ambiguous")
    assert failed["resolver"] == skill["method"]["resolver"] == "smapi (development)"
    assert len(amazon.requests) == 2 and "local resolver" in skill["notices"][0]


def test_the_original_is_never_overwritten(tmp_path):
    (tmp_path / "link.json").hardlink_to(written(tmp_path))
    for option in ("fix_output", "export_annotations", "output"):
        with pytest.raises(InputError, match="that file is the model"):
            run(tmp_path, **{option: tmp_path / "link.json"})


def test_another_language_needs_wordings_of_its_own(tmp_path):
    written(tmp_path, name="de-DE.json")
    with pytest.raises(InputError, match="de-DE, and paraphrases are made only in English"):
        run(tmp_path, "de-DE.json")
    report = run(tmp_path, "de-DE.json", annotations=annotated(tmp_path, "quiz me"))
    assert report.recording.paraphrases.resolver == "local"


def test_nothing_to_test_is_no_pass(tmp_path):
    written(tmp_path)
    report = run(tmp_path, intents=["AMAZON.HelpIntent"])
    assert report.recording.status == "failed" and not report.verdict.checked


def test_the_matrix_of_thirty_intents_fits_eighty_columns():
    names = [f"AVeryLongNameForOneOfTheManyIntents{n}" for n in range(30)]
    trials = [
        Trial(Probe("words", meant), TrialResult.UNEXPLAINED, names[(n + step) % 30])
        for n, meant in enumerate(names)
        for step in (1, 7)
    ]
    recording = Recording(Skill("a", "A"), paraphrases=ParaphraseTest("local", tuple(trials)))
    out = io.StringIO()
    print_report([SkillReport(recording, Verdict())], Console(file=out, width=80))
    rows = [line for line in out.getvalue().splitlines() if "~" in line]
    assert max(map(len, out.getvalue().splitlines())) <= 80
    assert sum(row.partition("~")[2].split().count("1") for row in rows) == len(trials)
