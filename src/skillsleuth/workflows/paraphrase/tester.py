"""Testing given paraphrases of a skill, whoever wrote them."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from skillsleuth.corpora.packs import language_of
from skillsleuth.emulator.nlu import LocalResolver
from skillsleuth.emulator.nlu.phrases import Phrase
from skillsleuth.language.embeddings import Embedder
from skillsleuth.language.engines import Engines
from skillsleuth.model.errors import EngineMissingError, InputError, UnreachableError
from skillsleuth.model.events import Listener, Working, ignore
from skillsleuth.model.finding import SkillReport
from skillsleuth.model.interaction import InteractionModel, Resolver
from skillsleuth.model.paraphrase_test import ParaphraseTest, Probe, Trial, TrialResult
from skillsleuth.model.phrasing import Paraphrase, Seed
from skillsleuth.model.recording import Coverage, Method, Recording, Status, StopReason
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.skill import Skill
from skillsleuth.model.transport import RESOLVER_ONLY
from skillsleuth.phrasing.causes import MAX_REBUILDS, CauseFinder
from skillsleuth.phrasing.likeness import Likeness
from skillsleuth.phrasing.testing import ProbeTester, probes_of
from skillsleuth.workflows.results.settings import new_judge


def evaluate_paraphrases(
    skill: Skill,
    sets: Iterable[tuple[Seed, Iterable[Paraphrase]]],
    engines: Engines,
    settings: RuleSettings = RuleSettings(),  # noqa: B008
    listener: Listener = ignore,
) -> SkillReport:
    """On the local resolver. Nothing is stored; `Store.save` takes the report like an audit's."""
    recording = ModelTester(skill, engines, listener=listener).record(probes_of(sets))
    return SkillReport(recording, new_judge(engines, settings).judge(recording))


class ModelTester:
    """One model, the resolver under test, and the local one, which alone can be rebuilt."""

    def __init__(
        self,
        skill: Skill,
        engines: Engines,
        resolver: Resolver | None = None,
        listener: Listener = ignore,
    ) -> None:
        if skill.model is None:
            raise InputError(f"{skill.id}: its interaction model is not known")
        self.model = skill.model
        self._skill = skill
        self._listener = listener
        self._embedder = _embedder(skill.model, engines)
        self.likeness = Likeness(skill.model, self._embedder)
        local = resolver if isinstance(resolver, LocalResolver) else None
        self.local = local or LocalResolver(self.model, engines)
        self.resolver = resolver or self.local

    def rebuild(self, model: InteractionModel) -> Resolver:
        return self.local if model is self.model else self.local.rebuilt(model)

    def record(self, probes: Sequence[Probe], seed: int = 0) -> Recording:
        """Ctrl-C, or losing Amazon, keeps what was heard until then."""
        self._listener(Working(f"Testing {len(probes):,} wordings"))
        trials: list[Trial] = []
        notices: list[str] = []
        problem, reason = "", StopReason.EXHAUSTED
        try:
            if self.resolver is self.local:
                self._embed(probes)
            tester = ProbeTester(self.model, self.resolver, self.likeness)
            for probe in probes:
                trials.append(tester.trial(probe))  # kept if a later one raises
            trials = self._explained(trials, notices)
        except UnreachableError as error:
            problem, reason = str(error), StopReason.FAULT
        except KeyboardInterrupt:
            problem, reason = "interrupted", StopReason.INTERRUPTED
        if not trials and not problem:
            problem, reason = "there was nothing to test", StopReason.FAULT
        test = ParaphraseTest(self.resolver.name, tuple(trials), self.likeness.overlaps(trials))
        status = Status.FAILED if not trials else Status.PARTIAL if problem else Status.COMPLETE
        return Recording(
            self._skill,
            coverage=Coverage(len(trials), 0, len(probes) - len(trials), reason),
            status=status,
            method=Method(RESOLVER_ONLY, self.resolver.name, seed=seed),
            problem=problem,
            notices=tuple(notices),
            paraphrases=test,
        )

    def fair(self, probes: Sequence[Probe]) -> list[Probe]:
        """Those that the local resolver's test would not set aside."""
        self._embed(probes)
        tester = ProbeTester(self.model, self.local, self.likeness)
        return [each for each in probes if tester.trial(each).result is not TrialResult.SET_ASIDE]

    def _embed(self, probes: Sequence[Probe]) -> None:
        """In batches, which is much quicker than one at a time as the resolver asks for them."""
        if self._embedder:
            locale = self.model.locale
            self._embedder.embed([Phrase.of(probe.said, locale).written for probe in probes])

    def _explained(self, trials: list[Trial], notices: list[str]) -> list[Trial]:
        if not any(trial.result.is_misroute for trial in trials):
            return trials
        self._listener(Working("Finding the causes"))
        finder = CauseFinder(self.model, self.rebuild, self.likeness)
        explained = finder.explain(trials)
        if self.resolver is not self.local:
            notices.append("Causes were found on the local resolver, where it errs the same way.")
        if finder.unsearched:
            notices.append(
                f"The search for causes stopped after {MAX_REBUILDS} rebuilds of the model, with "
                f"{finder.unsearched:,} left. Narrow it with --intent."
            )
        return explained


def _embedder(model: InteractionModel, engines: Engines) -> Embedder | None:
    with suppress(EngineMissingError):  # the resolver's name will say so
        return engines.embedder_for(language_of(model.locale))
    return None
