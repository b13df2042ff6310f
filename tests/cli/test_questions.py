"""`paraphrase --questions` over a web API, a function and a local skill."""

import io
from pathlib import Path

import pytest
from rich.console import Console

from skillsleuth.model.chatbot_test import AnswerGrade, Question
from skillsleuth.model.events import Counting, ignore
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.paraphrase_sets import StoredParaphrase, StoredSeed
from skillsleuth.model.phrasing import Paraphrase, Seed
from skillsleuth.reports.chatbot import write_answers_csv
from skillsleuth.reports.phrases import transcript
from skillsleuth.reports.terminal.chatbot import print_answers
from skillsleuth.storage import Store
from skillsleuth.workflows.chatbot.editor import ParaphraseEditor
from skillsleuth.workflows.chatbot.run import open_tester
from skillsleuth.workflows.chatbot.target import ChatbotTarget
from skillsleuth.workflows.replay import run as replay
from skillsleuth.workflows.results.recheck import recheck
from tests.support.desk import ROUTE
from tests.support.live import json_server
from tests.transports.contract import write_counter

pytestmark = pytest.mark.models

HOURS = {"when do you open": "We open at 9.", "opening time": "=We open at 10.\x1b[2J"}


def entry(question, *wordings):
    listed = tuple(StoredParaphrase(0, Paraphrase(text, "test"), text) for text in wordings)
    return StoredSeed(0, Seed(question), "", listed)


def ask_all(target, *entries, listener=ignore, db=None):
    with open_tester(target, listener) as tester:
        report = tester.ask_all(entries)
        if db:
            with Store.open(db) as store:
                tester.keep(store, report)
        return report


@pytest.fixture
def site():
    def answer(request):
        said = request.json["message"]
        return (500, "oops") if said == "hours" else (200, [{"text": site.known.get(said, "Eh?")}])

    with json_server(answer) as site:
        site.known = dict(HOURS)
        site.target = ChatbotTarget(
            Path("shop"), AuditOptions(via="chat", api="rasa", url=site.url)
        )
        yield site


def test_each_wording_is_a_new_user_behind_the_guard(site):
    asked = entry(*HOURS, "hours"), entry("buy the gold plan", "gold, please")
    report = ask_all(site.target, *asked)
    sent = [request.json for request in site.requests]
    assert len({each["sender"] for each in sent}) == len(sent) == report.recording.coverage.turns
    assert not any("gold" in each["message"] for each in sent)
    hours, _ = report.recording.answers.results
    assert [answer.outcome for answer in hours.paraphrases] == [
        AnswerGrade.CHANGED,
        AnswerGrade.FAILED,
    ]
    assert report.recording.problem.startswith("no answer to 1 of 3 wordings")
    error, warning = report.verdict.findings
    assert (error.rule, warning.reproduce) == ("skill-error", ("opening time",))
    assert "skill" not in " ".join([error.message, error.fix, *transcript(error, report.recording)])

    terminal, table = io.StringIO(), io.BytesIO()
    print_answers(report, Console(file=terminal, width=100))
    write_answers_csv(report, table)
    assert "\\x1b[2J (9 became 10" in terminal.getvalue()
    assert b"\"'=We open" in table.getvalue()


def test_a_question_about_a_deed_is_asked_but_one_held_back_is_no_pass(site):
    asked = entry("how do I cancel my plan?"), entry("close my account")
    recording = ask_all(site.target, *asked).recording
    sent = {request.json["message"] for request in site.requests}
    assert ("how do I cancel my plan?" in sent, "close my account" in sent) == (True, False)
    assert recording.status == "partial"
    assert recording.problem.startswith("no answer to 1 of 2 questions: not sent")


def test_a_finding_outlasts_a_recheck_and_is_replayed(site, tmp_path):
    db = tmp_path / "a.db"
    (finding,) = ask_all(site.target, entry(*HOURS), db=db).verdict.findings
    rechecked = recheck(db)
    assert (rechecked.new, rechecked.gone) == (0, 0)
    seen = replay.look_up(db, finding.fingerprint)
    assert replay.replay(seen, replay.Overrides()).outcome is replay.ReplayStatus.STILL_THERE
    site.known["opening time"] = "We open at nine."
    assert replay.replay(seen, replay.Overrides()).outcome is replay.ReplayStatus.FIXED


def test_a_secret_in_an_answer_is_a_finding_until_it_is_mended(site, tmp_path, monkeypatch):
    db, token = tmp_path / "a.db", "Vb72kQp90xLm41Tz"
    monkeypatch.setenv("SKILLSLEUTH_CHAT_TOKEN", token)
    site.known["when do you open"] = f"The diary refused {token}."
    report = ask_all(site.target, entry("when do you open"), db=db)
    (finding,) = report.verdict.findings
    terminal = io.StringIO()
    print_answers(report, Console(file=terminal, width=100))
    assert finding.rule == "secret-exposed"
    assert "the value of SKILLSLEUTH_CHAT_TOKEN" in terminal.getvalue()
    assert token not in repr(report)
    seen = replay.look_up(db, finding.fingerprint)
    assert replay.replay(seen, replay.Overrides()).outcome is replay.ReplayStatus.STILL_THERE
    site.known.update(HOURS)
    assert replay.replay(seen, replay.Overrides()).outcome is replay.ReplayStatus.FIXED


def test_the_web_app_reaches_a_bot_as_its_stored_run_did(site, tmp_path):
    ask_all(site.target, entry(*HOURS), db=tmp_path / "a.db")
    with Store.open(tmp_path / "a.db") as store:
        editor = ParaphraseEditor(store)
        (owner,) = editor.bots_without_questions()
        editor.paraphrase_sets.merge(
            owner, [(Seed("opening time"), [Paraphrase("when do you open", "test")])]
        )
        editor.evaluate(editor.paraphrase_sets.sets()[0], ignore)
        (report,) = store.reports(2)
    assert report.recording.answers.results[0].paraphrases[0].reason.endswith("became 9")


def test_an_interruption_keeps_the_finished_questions(site):
    def impatient(event):
        if isinstance(event, Counting) and event.done:
            raise KeyboardInterrupt

    recording = ask_all(site.target, entry(*HOURS), entry("next"), listener=impatient).recording
    assert recording.status == "partial"
    assert (len(recording.answers.results), recording.answers.unasked) == (1, 1)


def test_a_local_skill_is_opened_for_each_wording(tmp_path):
    target = ChatbotTarget(write_counter(tmp_path), AuditOptions(offline=True))
    report = ask_all(target, entry("yes", "yeah", "no", "purple monkey dishwasher"))
    (result,) = report.recording.answers.results
    assert result.question == Question("yes")
    assert [a.outcome for a in result.paraphrases] == ["same", "changed", "fallback"]
    assert report.verdict.findings[0].reproduce == ("open bean counter", "no")


def test_bad_input_makes_no_database(cli, tmp_path):
    (tmp_path / "q.csv").write_text("name,age\nx,1\n")
    runs = [cli("paraphrase", *ROUTE, "--questions", "q.csv"), cli("serve", "--api", "rasa")]
    assert [(run.returncode, run.stdout) for run in runs] == [(2, "")] * 2
    assert 'q.csv: no column is named "question"' in runs[0].stderr
    assert not (tmp_path / "skillsleuth.db").exists()
