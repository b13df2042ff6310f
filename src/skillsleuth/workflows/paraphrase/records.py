"""What is kept beside a paraphrase test, so that it can be cited, exported and replayed."""

from dataclasses import dataclass, replace
from pathlib import Path

from skillsleuth.model.finding import SkillReport
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.run import Origin
from skillsleuth.net.secrets import storable_urls
from skillsleuth.reports.export import Export
from skillsleuth.storage import Store
from skillsleuth.storage.evaluations import SAMPLES_COMMAND
from skillsleuth.transports.resolvers import ResolverOptions
from skillsleuth.workflows.results.export import audit_export
from skillsleuth.workflows.results.origins import signed
from skillsleuth.workflows.results.provenance import judging_versions


@dataclass(frozen=True, slots=True)
class ParaphraseResult:
    """`folder` is where the report's file names count from."""

    report: SkillReport
    folder: Path


def origin_of(folder: Path, subject: Path, resolver: str, smapi: ResolverOptions) -> Origin:
    stored = {"subject": str(subject.resolve()), "resolver": resolver}
    stored |= {"skill_id": smapi.skill_id, "stage": smapi.stage}
    return signed(str(folder.resolve()), stored | storable_urls({"url": smapi.url}))


def keep(store: Store, report: SkillReport, settings: RuleSettings, origin: Origin) -> None:
    """As a run of its own."""
    with store.new_run(SAMPLES_COMMAND, judging_versions) as save:
        save(report, settings, origin)


def fresh_export(outcome: ParaphraseResult, db: str | Path | None) -> Export:
    options = AuditOptions(seed=outcome.report.recording.method.seed)
    export = audit_export([outcome.report], outcome.folder, options, db)
    return replace(export, citation=replace(export.citation, versions=judging_versions()))
