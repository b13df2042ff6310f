"""Asking a chatbot a finding's question again."""

from collections.abc import Iterator
from pathlib import Path

from skillsleuth.corpora.rules import judges_audits
from skillsleuth.detectors.rules.answers import subject_of
from skillsleuth.model.events import Listener
from skillsleuth.model.finding import Verdict
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.paraphrase_sets import StoredParaphrase, StoredSeed
from skillsleuth.model.phrasing import Paraphrase, Seed
from skillsleuth.workflows.chatbot.run import open_tester
from skillsleuth.workflows.chatbot.target import ChatbotTarget
from skillsleuth.workflows.replay.outcomes import could_not_run, new_gap, still_there
from skillsleuth.workflows.replay.records import Replay, ReplayStatus, StoredFinding


def replay_question(
    seen: StoredFinding, folder: Path, options: AuditOptions, listener: Listener
) -> Replay:
    """An answer is judged beside others, so the question is asked in all its stored wordings."""
    with open_tester(ChatbotTarget(folder, options), listener) as tester:
        report = tester.ask_all(list(_as_asked(seen)))
    now, verdict = report.recording, report.verdict
    for again in verdict.all_findings:
        if again.step is not None and not judges_audits(again.rule):
            turns = [step.turn for step in now.path_to(now.steps[again.step])]
            if again.rule == seen.finding.rule:
                return still_there(again, turns)
            if again.rule == "question-not-understood":
                return could_not_run("the question now gets the fallback", turns)
    doubt = now.problem or new_gap(seen.finding, Verdict(), verdict)
    return Replay(ReplayStatus.COULD_NOT_RUN if doubt else ReplayStatus.FIXED, doubt)


def _as_asked(seen: StoredFinding) -> Iterator[StoredSeed]:
    answers = seen.report.recording.answers
    assert answers is not None
    for result in answers.results:
        if subject_of(result) == seen.finding.subject:
            said = (Paraphrase(each.said, each.generator) for each in result.paraphrases)
            wordings = tuple(StoredParaphrase(0, each, each.text) for each in said)
            yield StoredSeed(0, Seed(result.question.text), result.question.expected, wordings)
