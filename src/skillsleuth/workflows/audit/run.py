"""Auditing a skill: read it, talk to it, judge the recording, store the result."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from skillsleuth import storage
from skillsleuth.corpora.personas import Persona, persona_for
from skillsleuth.listings.config import CONFIG_NAME
from skillsleuth.listings.policies.snapshots import fetch_policy, read_policy_file
from skillsleuth.listings.subject import Subject
from skillsleuth.model.action import action_of
from skillsleuth.model.code import CodeTrace
from skillsleuth.model.errors import InputError, UnreachableError
from skillsleuth.model.events import Listener, Working, ignore
from skillsleuth.model.finding import SkillReport
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.recording import Coverage, Method, Recording, StopReason
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.skill import PolicyStatus, PrivacyPolicy, Skill
from skillsleuth.model.transport import LISTING_ONLY, Transport
from skillsleuth.model.turn import Turn
from skillsleuth.net.client import HttpClient
from skillsleuth.net.recorded import RecordedReplies
from skillsleuth.storage.keeper import Keeper
from skillsleuth.workflows.audit.connection import (
    Connection,
    reachable_subject,
    with_quotes_scrubbed,
)
from skillsleuth.workflows.audit.identity import as_known_to
from skillsleuth.workflows.audit.resources import AuditResources
from skillsleuth.workflows.results.origins import origin_of
from skillsleuth.workflows.results.settings import with_configured

# The explorer, and numpy with it, is imported only to talk: a static crawl's workers never do.
if TYPE_CHECKING:
    from skillsleuth.explorer.explorer import Explorer

Fetch = Callable[[str, HttpClient], PrivacyPolicy]
Talk = Callable[[Scenario, Sequence[str]], list[Turn]]

MINOR_LOCALE_SHARE = 0.2  # of the budget: they mostly run the code that the main one has run
_NO_TALK = "Only the listing was checked: nothing was said to the skill."


def run_audit(
    path: Path, options: AuditOptions, db: str | Path | Keeper | None, listener: Listener = ignore
) -> Iterator[SkillReport]:
    """A report for each locale, given before it is stored. Ctrl-C ends with a partial one."""
    subject = reachable_subject(path, options)
    with ExitStack() as stack:
        resources = stack.enter_context(closing(AuditResources(options, listener)))
        store = save = None
        if db is not None:
            from skillsleuth.workflows.results.provenance import audit_versions

            store = db if isinstance(db, Keeper) else stack.enter_context(storage.Store.open(db))
            subject = as_known_to(store, subject)
            save = stack.enter_context(store.new_run("audit", lambda: audit_versions(options)))
        auditor = Auditor(resources, subject, options, store)
        for skill in subject.skills:
            report = auditor.report(skill)
            yield report
            if save:
                save(report, auditor.settings, origin_of(path, options))
            if report.recording.coverage.stop_reason is StopReason.INTERRUPTED:
                break


class Auditor:
    """Audits one subject, with what is kept from one to the next."""

    def __init__(
        self,
        resources: AuditResources,
        subject: Subject,
        options: AuditOptions,
        store: Keeper | None = None,
    ) -> None:
        self._resources = resources
        self._subject = subject
        self._options = options
        self._listener = resources.listener
        self._policies: dict[str, PrivacyPolicy] = {}
        self._replies = RecordedReplies()
        # In a crawl, a project's other ids may be those of its neighbours.
        project = None if subject.is_crawled else subject.folder
        self.settings = with_configured(resources.settings, subject.config, project)
        if store:
            ids = {skill.id for skill in subject.skills}
            hidden = store.hidden_crashes(ids, list(self.settings.ignored))
            self.settings = replace(self.settings, hidden=hidden)
        try:
            self._judge = resources.judge(self.settings)
        except InputError as error:
            raise InputError(f"{subject.path / CONFIG_NAME}: {error}") from error

    def report(self, skill: Skill) -> SkillReport:
        return self.attempt(self.with_policy(skill))[0]

    def attempt(self, skill: Skill) -> tuple[SkillReport, BaseException | None]:
        """The report on a skill that has its policy, and what cut the audit short, if anything."""
        if self._options.static:
            coverage, method = Coverage(stop_reason=StopReason.STATIC), Method(LISTING_ONLY)
            listed = Recording(skill, coverage=coverage, method=method, notices=(_NO_TALK,))
            return self.judged(listed), None
        connection = self.connection_to(skill)
        recording, cause = self._record(skill, connection)
        report = self.judged(recording)
        return replace(report, exhibits=connection.exhibits(report.verdict.all_findings)), cause

    def judged(self, recording: Recording) -> SkillReport:
        self._listener(Working("Judging"))
        recording = with_quotes_scrubbed(recording, self._subject, self._options)
        return SkillReport(recording, self._judge.judge(recording))

    @contextmanager
    def talking(self, skill: Skill, persona: Persona | None = None) -> Iterator[Talk]:
        """Gives what says words to the skill as a new user. It is reached when first needed."""
        from skillsleuth.explorer.retries import Retrying

        with ExitStack() as stack:

            @cache
            def transport() -> Transport:
                self._check_model(skill)
                return Retrying(stack.enter_context(self.connection_to(skill, persona).open()))

            def talk(scenario: Scenario, words: Sequence[str]) -> list[Turn]:
                actions = map(action_of, words)
                return list(map(transport().open(scenario).say, actions)) if words else []

            yield talk

    def _record(
        self, skill: Skill, connection: Connection
    ) -> tuple[Recording, BaseException | None]:
        from skillsleuth.workflows.audit.confirm import confirm_findings
        from skillsleuth.workflows.audit.outcome import concluded, cut_short

        recording = Recording(skill, persona=persona_for(skill.locale).traceable())
        explorer = cause = None
        has_others = len(self._subject.skills) > 1
        try:
            self._check_model(skill)
            with connection.open() as transport:
                explorer = self._explorer(skill, transport, connection.code)
                self._listener(Working(f"Exploring {skill.locale}" if has_others else "Exploring"))
                # While the skill loads, in a process of its own. The judge remembers what it reads.
                connection.prepare()
                self._judge.judge(recording)
                explorer.explore()
                confirm_findings(explorer, self._judge, recording)
        except (UnreachableError, KeyboardInterrupt) as error:
            cause = error
        recording = connection.noted_on(recording)
        if explorer:
            recording = concluded(recording, explorer, self._resources.connector.capabilities)
        return cut_short(recording, cause) if cause else recording, cause

    def connection_to(self, skill: Skill, persona: Persona | None = None) -> Connection:
        who = persona or persona_for(skill.locale)
        return Connection(self._resources, self._subject, self._options, skill, self._replies, who)

    def with_policy(self, skill: Skill, fetch: Fetch = fetch_policy) -> Skill:
        """A file stands in for the declared URL, but cannot make up for one that is missing."""
        declared = skill.privacy_policy
        file = self._options.policy or self._subject.configured(self._subject.config.policy)
        from_file = read_policy_file(file, declared.url) if file else None
        if declared.status is PolicyStatus.NOT_DECLARED and skill.has_listing:
            return skill
        published = self._published(declared, fetch)
        if from_file:
            hidden = published if declared.url else None
            return replace(skill, privacy_policy=from_file, published_policy=hidden)
        return replace(skill, privacy_policy=published)

    def _published(self, declared: PrivacyPolicy, fetch: Fetch) -> PrivacyPolicy:
        if not declared.url or declared.status is PolicyStatus.TEXT:
            return declared
        if not self._options.may_fetch:
            flag = "--offline" if self._options.offline else "--no-fetch"
            return replace(declared, reason=f"not fetched, because of {flag}")
        if declared.url not in self._policies:  # locales often share one
            self._listener(Working("Fetching the privacy policy"))
            self._policies[declared.url] = fetch(declared.url, self._resources.client)
        return self._policies[declared.url]

    def _check_model(self, skill: Skill) -> None:
        """A locale without one is this locale's failure, and the others are still audited."""
        if (folder := self._subject.folder) and skill.model is None:
            try:
                folder.skill(skill.locale)
            except InputError as error:
                raise UnreachableError(str(error)) from error

    def _explorer(self, skill: Skill, transport: Transport, code: CodeTrace | None) -> "Explorer":
        from skillsleuth.explorer.explorer import Explorer, SearchPlan, Strategy
        from skillsleuth.explorer.questions.default import DefaultReader
        from skillsleuth.explorer.questions.paper import PaperReader
        from skillsleuth.explorer.questions.understanding import QuestionReader

        options, engines, persona = (
            self._options,
            self._resources.engines,
            persona_for(skill.locale),
        )
        if options.strategy == "paper":
            reader: QuestionReader = PaperReader(engines, persona, tagger=options.tagger)
        else:
            reader = DefaultReader(engines, persona, skill.locale)
        plan = SearchPlan(
            strategy=Strategy(options.strategy),
            black_box=options.black_box,
            thorough=options.thorough,
            seed=options.seed,
            depth=options.depth,
            turns=options.max_turns,
            seconds=options.max_seconds,
            share=MINOR_LOCALE_SHARE if skill.locale in self._subject.minor else 1,
            scripted=self._subject.config.scripted_replies(),
        )
        return Explorer(skill, transport, reader, plan, persona, self._listener, code)
