"""Paraphrase testing of a skill: choose seeds, generate, test, repair, judge and store."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from skillsleuth.corpora.packs import language_of
from skillsleuth.detectors.languages import named
from skillsleuth.detectors.wording import with_article
from skillsleuth.language.engines import LANGUAGES, Engines
from skillsleuth.model.errors import InputError
from skillsleuth.model.events import Listener, Working, ignore
from skillsleuth.model.finding import SkillReport
from skillsleuth.model.options import AuditOptions, RuleOptions
from skillsleuth.model.paraphrase_sets import Owner, StoredSeed
from skillsleuth.model.paraphrase_test import ParaphraseTest, Probe, Repair
from skillsleuth.model.recording import LOCAL_RESOLVER, Status
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.run import Origin
from skillsleuth.net.models import ModelCache
from skillsleuth.net.secrets import storable_urls
from skillsleuth.phrasing.seeds import SEEDS_PER_INTENT, choose_seeds, why_no_seed
from skillsleuth.phrasing.testing import probes_of
from skillsleuth.phrasing.validation import cross_validate, repair, unlike
from skillsleuth.reports.export import Export
from skillsleuth.storage import Store
from skillsleuth.storage.evaluations import SAMPLES_COMMAND
from skillsleuth.storage.paraphrases import ParaphraseSets
from skillsleuth.transports.resolvers import ResolverOptions, open_resolver
from skillsleuth.workflows.outputs.overwriting import (
    Inputs,
    check_outputs,
    free_name,
    subject_named,
)
from skillsleuth.workflows.paraphrase import files
from skillsleuth.workflows.paraphrase.generate import PhrasingOptions, open_paraphraser
from skillsleuth.workflows.paraphrase.tester import ModelTester, evaluate_paraphrases
from skillsleuth.workflows.results.export import audit_export
from skillsleuth.workflows.results.origins import signed
from skillsleuth.workflows.results.provenance import judging_versions
from skillsleuth.workflows.results.settings import chosen_settings, new_judge, with_configured

_NO_REPAIR = "interrupted before the repair was made"


@dataclass(frozen=True, slots=True, kw_only=True)
class ParaphraseOptions:
    """Each is the flag of the same name."""

    phrasing: PhrasingOptions = field(default_factory=PhrasingOptions)
    resolver: str = LOCAL_RESOLVER
    smapi: ResolverOptions = field(default_factory=ResolverOptions)
    locale: str = ""
    seeds: int = SEEDS_PER_INTENT
    intents: Sequence[str] = ()
    annotations: Path | None = None
    encoding: str = ""
    export_annotations: Path | None = None
    fix: bool = False
    fix_output: Path | None = None
    fewest: bool = False
    output: Path | None = None
    disable: Sequence[str] = ()
    baseline: Path | None = None

    @property
    def repairs(self) -> bool:
        return bool(self.fix or self.fewest or self.fix_output)

    def includes(self, intent: str) -> bool:
        return not self.intents or intent in self.intents


@dataclass(frozen=True, slots=True)
class ParaphraseResult:
    """`folder` is where the report's file names count from."""

    report: SkillReport
    folder: Path


def run_paraphrase(
    path: Path,
    options: ParaphraseOptions,
    db: str | Path | None,
    write: Callable[[Path, bytes], None],
    listener: Listener = ignore,
) -> Iterator[ParaphraseResult]:
    """The one outcome is given before it is stored. `write` is handed each file that is made."""
    tested = files.read_tested(path, options.locale)
    _check(path, tested, options, db)
    engines = Engines(ModelCache(options.phrasing.offline, listener))
    settings = chosen_settings(RuleOptions(disable=options.disable, baseline=options.baseline))
    settings = with_configured(settings, tested.config, tested.project)
    judge = new_judge(engines, settings)
    with ExitStack() as stack:
        reach = replace(options.smapi, offline=options.phrasing.offline)
        resolver = stack.enter_context(
            open_resolver(options.resolver, tested.model, reach, engines=engines)
        )
        store = None if db is None else stack.enter_context(Store.open(db))
        tested = tested.as_known_to(store) if store else tested
        probes, spare, notices = _wordings(tested, options, engines, store, listener)
        if target := options.export_annotations:
            write(target, files.annotation_set(probes, tested.model, target))
        tester = ModelTester(tested.skill, engines, resolver, listener)
        recording = tester.record(probes, options.phrasing.seed)
        test = recording.paraphrases or ParaphraseTest(resolver.name, ())
        test = replace(test, untested=_untested(tested, options, probes))
        if options.repairs and recording.status is Status.COMPLETE:
            try:
                made = _repaired(tester, test, spare, options, listener)
                place = partial(_fix_output, tested, options)
                fixed, content, diff = files.repaired_file(tested.file, made.added, place)
                write(fixed, content)
                test = replace(test, repair=replace(made, file=str(fixed), diff=diff))
            except KeyboardInterrupt:
                recording = replace(recording, status=Status.PARTIAL, problem=_NO_REPAIR)
        recording = replace(recording, notices=(*notices, *recording.notices), paraphrases=test)
        report = SkillReport(recording, judge.judge(recording))
        yield ParaphraseResult(report, tested.folder)
        if store:
            _keep(store, report, settings, _origin(tested, path, options))


def evaluate_stored(
    store: Store,
    path: Path,
    owner: Owner,
    entries: Sequence[StoredSeed],
    engines: Engines,
    listener: Listener = ignore,
) -> list[str]:
    """Test edited paraphrases on the model as it is now, and store the run. Gives any notices."""
    tested = files.read_tested(path, owner.locale).as_known_to(store)
    if tested.skill.id != owner.skill_id:
        raise InputError(f"{path} is now {tested.skill.id}, another skill")
    sets = [(e.seed, e.to_test) for e in entries if tested.model.intent(e.seed.intent)]
    if not any(wordings for _, wordings in sets):
        raise InputError("there are no paraphrases of the model's intents to test")
    settings = with_configured(RuleSettings(), tested.config, tested.project)
    report = evaluate_paraphrases(tested.skill, sets, engines, settings, listener)
    _keep(store, report, settings, _origin(tested, path, ParaphraseOptions()))
    gone = sorted({entry.seed.intent for entry in entries} - {seed.intent for seed, _ in sets})
    return [f"Not tested, since the model no longer has them: {', '.join(gone)}."] if gone else []


def fresh_export(outcome: ParaphraseResult, db: str | Path | None) -> Export:
    options = AuditOptions(seed=outcome.report.recording.method.seed)
    export = audit_export([outcome.report], outcome.folder, options, db)
    return replace(export, citation=replace(export.citation, versions=judging_versions()))


def _keep(store: Store, report: SkillReport, settings: RuleSettings, origin: Origin) -> None:
    """As a run of its own, so that it can be cited, exported and replayed."""
    with store.new_run(SAMPLES_COMMAND, judging_versions, single=True) as save:
        save(report, settings, origin)


def _origin(tested: files.SkillUnderTest, subject: Path, options: ParaphraseOptions) -> Origin:
    stored = {"subject": str(subject.resolve()), "resolver": options.resolver}
    stored |= {"skill_id": options.smapi.skill_id, "stage": options.smapi.stage}
    return signed(str(tested.folder.resolve()), stored | storable_urls({"url": options.smapi.url}))


def _fix_output(tested: files.SkillUnderTest, options: ParaphraseOptions, content: bytes) -> Path:
    """Not beside the model, where the ASK CLI would take it for another locale's.

    An earlier repair may have been pruned by hand since, so only --fix-output replaces one.
    """
    usual = Path(f"{tested.file.stem}.fixed.json")
    others = options.output, options.export_annotations
    return options.fix_output or free_name(usual, content, others)


def _check(
    path: Path, tested: files.SkillUnderTest, options: ParaphraseOptions, db: str | Path | None
) -> None:
    """Before any work, so that a mistake costs nothing."""
    model = tested.model
    if language_of(model.locale) not in LANGUAGES and not options.annotations:
        known = named(*LANGUAGES)
        raise InputError(
            f"{tested.file}: the model is {model.locale}, and paraphrases are made only in "
            f"{known}. Choose {with_article(known)} model with --locale, or test wordings of your "
            "own with --annotations FILE"
        )
    for name in options.intents:
        if not model.intent(name):
            known = ", ".join(intent.name for intent in model.intents if not intent.is_built_in)
            raise InputError(f"--intent {name}: the model has no such intent; it has {known}")
    if options.repairs:
        files.check_repairable(tested)
    written = {
        "--fix-output": options.fix_output,
        "--export-annotations": options.export_annotations,
        "--output": options.output,
    }
    read = [
        ("the model", tested.file),
        ("the annotation set", options.annotations),
        ("the baseline", options.baseline),
        subject_named(path),
    ]
    check_outputs(written, Inputs(read, [db]))


def _wordings(
    tested: files.SkillUnderTest,
    options: ParaphraseOptions,
    engines: Engines,
    store: Store | None,
    listener: Listener,
) -> tuple[Sequence[Probe], Sequence[Probe], Sequence[str]]:
    """Those to test, spare ones that only show a repair more of what fails, and any notices."""
    if options.annotations:
        probes = files.read_annotations(options.annotations, tested.model, options.encoding)
        return [probe for probe in probes if options.includes(probe.intent)], (), ()
    skill = tested.skill
    seeds = choose_seeds(tested.model, options.seeds, skill.summary or skill.description)
    seeds = [seed for seed in seeds if options.includes(seed.intent)]
    if not seeds:
        return (), (), ()
    listener(Working(f"Paraphrasing {len(seeds):,} of the samples"))
    with open_paraphraser(options.phrasing, engines, listener) as paraphraser:
        found = [paraphraser.paraphrases(seed) for seed in seeds]
        notices = paraphraser.notices
        spare = probes_of((seed, paraphraser.spare(seed)) for seed in seeds if options.repairs)
    taken: list[str] = []
    if store:
        sets, owner = ParaphraseSets(store.database), Owner.of(skill)
        found = sets.merge(owner, list(zip(seeds, found, strict=True)))
        # What the user rejected or edited away must not come back as a sample.
        stored = (w for entry in sets.entries(sets.open_set(owner)) for w in entry.wordings)
        taken += (text for w in stored for text in (w.generated, w.paraphrase.text))
    probes = probes_of(zip(seeds, found, strict=True))
    taken += (text for probe in probes for text in (probe.said, probe.template))
    return probes, unlike(spare, taken), notices


def _untested(
    tested: files.SkillUnderTest, options: ParaphraseOptions, probes: Sequence[Probe]
) -> dict[str, str]:
    model, covered = tested.model, {probe.intent for probe in probes}
    wanted = options.intents or [intent.name for intent in model.intents if not intent.is_built_in]
    left = (intent for intent in model.intents if intent.name in {*wanted} - covered)
    if options.annotations:
        return {intent.name: "no annotation expects it" for intent in left}
    return {i.name: why_no_seed(i, model) or "no paraphrase of it was kept" for i in left}


def _repaired(
    tester: ModelTester,
    test: ParaphraseTest,
    spare: Sequence[Probe],
    options: ParaphraseOptions,
    listener: Listener,
) -> Repair:
    probes = [trial.probe for trial in test.counted]
    listener(Working("Cross-validating the repair"))
    spare = tester.fair(spare)
    model, rebuild = tester.model, tester.rebuild
    folds = cross_validate(model, probes, rebuild, options.phrasing.seed, options.fewest, spare)
    listener(Working("Repairing"))
    return repair(model, probes, rebuild, folds, options.fewest, spare)
