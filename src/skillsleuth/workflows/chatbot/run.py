"""Asking a bot some questions and their paraphrases, and judging whether its answers hold."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace

from skillsleuth.corpora.packs import language_of
from skillsleuth.detectors.languages import named
from skillsleuth.explorer.retries import Retrying
from skillsleuth.language.engines import LANGUAGES, Engines
from skillsleuth.language.parsing import PIPELINE
from skillsleuth.model.chatbot_test import (
    HELD_BACK,
    AnswerGrade,
    Evaluation,
    Question,
    QuestionResult,
)
from skillsleuth.model.errors import EngineMissingError, UnreachableError
from skillsleuth.model.events import Counting, Listener, Working, ignore
from skillsleuth.model.finding import SkillReport
from skillsleuth.model.paraphrase_sets import Owner, StoredSeed
from skillsleuth.model.phrasing import Seed
from skillsleuth.model.recording import Coverage, Recording, Status
from skillsleuth.phrasing.answers.comparing import Comparer
from skillsleuth.phrasing.answers.similarity import VECTORS, ThesisSimilarity
from skillsleuth.phrasing.answers.tester import AnswerTester
from skillsleuth.reports.text import counted
from skillsleuth.storage import Store
from skillsleuth.storage.evaluations import COMMAND
from skillsleuth.storage.paraphrases import ParaphraseSets
from skillsleuth.workflows.audit.outcome import cut_short, stopped
from skillsleuth.workflows.audit.resources import AuditResources
from skillsleuth.workflows.audit.run import Auditor
from skillsleuth.workflows.chatbot.ask import Asker
from skillsleuth.workflows.chatbot.target import ChatbotTarget
from skillsleuth.workflows.paraphrase.generate import PhrasingOptions, open_paraphraser
from skillsleuth.workflows.results.origins import origin_of
from skillsleuth.workflows.results.provenance import judging_versions


class ChatbotTester:
    """Reaches the bot as an audit does, guard included, but asks the questions that it is given."""

    def __init__(self, resources: AuditResources, target: ChatbotTarget) -> None:
        subject = target.read()
        self._auditor = Auditor(resources, subject, target.options)
        self._listener = resources.listener
        self.engines = resources.engines
        self.target = target
        self.skill = subject.skills[0]

    def ask_all(self, entries: Sequence[StoredSeed], notices: Sequence[str] = ()) -> SkillReport:
        """Ctrl-C, or losing the bot, keeps the questions that were finished."""
        skill, connection, told = self.skill, self._auditor.connection_to(self.skill), list(notices)
        results: list[QuestionResult] = []
        asker = answers = cause = None
        try:
            self._listener(Working("Reaching the bot"))
            with connection.open() as transport:
                comparer = Comparer(self.engines.embedder_for(skill.language), skill.locale)
                similarity = self._similarity(told)
                asker = Asker(skill, Retrying(transport), self._listener, len(entries))
                answers = AnswerTester(asker, comparer, similarity)
                for entry in entries:
                    question = Question(entry.seed.text, entry.expected)
                    results.append(answers.examine(question, entry.to_test))
                    asker.done += 1
        except (UnreachableError, KeyboardInterrupt) as error:
            cause = error
        steps, unasked = tuple(asker.steps if asker else ()), len(entries) - len(results)
        fallbacks = tuple(answers.fallbacks.replies.values()) if answers else ()
        recording = Recording(
            skill,
            steps,
            Coverage(asker.turns if asker else 0, len({step.state for step in steps}), unasked),
            notices=tuple(told),
            answers=Evaluation(tuple(results), fallbacks, unasked),
        )
        recording = connection.noted_on(recording)
        recording = cut_short(recording, cause) if cause else _concluded(recording, results)
        return self._auditor.judged(recording)

    def keep(self, store: Store, report: SkillReport) -> int:
        """Store it as a run of its own, whose number this gives."""
        versions = judging_versions()
        versions = {VECTORS: versions.pop(PIPELINE), **versions}
        origin = origin_of(self.target.path, self.target.options)
        with store.new_run(COMMAND, lambda: versions, single=True) as save:
            return save(report, self._auditor.settings, origin)

    def _similarity(self, notices: list[str]) -> ThesisSimilarity | None:
        if self.skill.language not in ThesisSimilarity.LANGUAGES:
            known = named(*ThesisSimilarity.LANGUAGES)
            notices.append(f"Similarity was not measured, since its word vectors are {known}.")
            return None
        try:
            return self.engines.load(ThesisSimilarity)
        except EngineMissingError as error:
            notices.append(f"Similarity was not measured: {error}.")
            return None


@contextmanager
def open_tester(target: ChatbotTarget, listener: Listener = ignore) -> Iterator[ChatbotTester]:
    # Clips and images are compared by their addresses.
    options = replace(target.options, no_fetch=True)
    with closing(AuditResources(options, listener)) as resources:
        yield ChatbotTester(resources, replace(target, options=options))


def evaluate_questions(
    target: ChatbotTarget,
    questions: Sequence[Question],
    phrasing: PhrasingOptions,
    store: Store,
    listener: Listener = ignore,
) -> int:
    """Paraphrase them as the user's stored edits allow, ask them, and store a run: its number."""
    with open_tester(target.as_known_to(store), listener) as tester:
        sets, skill = ParaphraseSets(store.database), tester.skill
        key = sets.open_set(Owner.of(skill, "questions"))
        listed = set(sets.put_seeds(key, [(Seed(q.text), q.expected) for q in questions]))
        entries = [entry for entry in sets.entries(key) if entry.key in listed]
        notices = generate(sets, entries, skill.locale, phrasing, tester.engines, listener)
        entries = [entry for entry in sets.entries(key) if entry.key in listed]
        return tester.keep(store, tester.ask_all(entries, notices))


def generate(
    sets: ParaphraseSets,
    entries: Sequence[StoredSeed],
    locale: str,
    phrasing: PhrasingOptions,
    engines: Engines,
    listener: Listener,
) -> tuple[str, ...]:
    """Store fresh paraphrases, seed by seed. Gives what the user should know of them."""
    if not phrasing.can_generate(language_of(locale)):
        known = named(*LANGUAGES)
        return (f"The generator knows only {known}. Write paraphrases in `skillsleuth serve`.",)
    listener(Working("Loading the language models"))
    with open_paraphraser(phrasing, engines, listener) as paraphraser:
        for done, entry in enumerate(entries):
            listener(Counting("Paraphrasing", done, len(entries), entry.seed.text))
            sets.regenerate({entry.key: paraphraser.paraphrases(entry.seed)})
        return paraphraser.notices


def _concluded(recording: Recording, results: Sequence[QuestionResult]) -> Recording:
    """A wording that got no answer must not let the run pass, whoever is to blame."""
    asked = [result.original for result in results]
    if any(answer.outcome is not AnswerGrade.FAILED for answer in asked):
        status = Status.PARTIAL
        answered = (r for r in results if r.original.outcome is not AnswerGrade.FAILED)
        asked += [answer for result in answered for answer in result.paraphrases]
        asked = [answer for answer in asked if answer.reason != HELD_BACK]
    else:
        status = Status.FAILED
    # One can do without a paraphrase, but a question that was held back went untested.
    held = sum(result.original.reason == HELD_BACK for result in results)
    if failed := [answer for answer in asked if answer.outcome is AnswerGrade.FAILED]:
        share = f"{len(failed):,} of {counted(len(asked), 'wording')}"
        return stopped(recording, status, f"no answer to {share}: {failed[0].reason}")
    if held:
        share = f"{held:,} of {counted(len(results), 'question')}"
        return stopped(recording, status, f"no answer to {share}: {HELD_BACK}")
    return recording
