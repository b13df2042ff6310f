"""`skillsleuth audit`: explore and judge one skill."""

from contextlib import closing
from dataclasses import replace
from typing import Annotated

from skillsleuth.cli import audit_flags as flags
from skillsleuth.cli import options as shared
from skillsleuth.cli.coverage_gate import MinCoverage
from skillsleuth.cli.display import DISPLAY_FLAGS, Display
from skillsleuth.cli.flag_groups import Flags, with_flags
from skillsleuth.cli.progress import show_progress
from skillsleuth.model.filter import Filter
from skillsleuth.model.options import AuditOptions
from skillsleuth.workflows.outputs.overwriting import Inputs, subject_named


@with_flags
def audit(
    skill: flags.Skill,
    options: Annotated[AuditOptions, Flags({"locale": flags.Locale}, flags.AUDITING)],
    display: Annotated[Display, DISPLAY_FLAGS],
    chosen: Annotated[Filter, Flags(shared.FILTERS)],
    min_coverage: MinCoverage = None,
    pseudonymise: shared.PseudonymiseOption = False,
) -> None:
    """Talk to a skill, and report what is wrong with the words that reproduce it."""
    from skillsleuth.storage.apart import StoreApart

    with closing(StoreApart(display.db)) as store:  # first, so that it gets ready meanwhile
        from skillsleuth.workflows.audit.run import run_audit
        from skillsleuth.workflows.results.export import audit_export, check_rules

        display.check(Inputs([subject_named(skill)], options=options))
        check_rules(chosen)
        reports = []
        try:
            with show_progress() as listener:
                for report in run_audit(skill, options, store, listener):
                    reports.append(report)  # kept if a later one raises
        except (Exception, KeyboardInterrupt):
            if reports:
                export = audit_export(reports, skill, options, store, chosen, pseudonymise)
                stopped = f"the audit stopped after {reports[-1].recording.skill.locale}"
                display.show(replace(export, citation=replace(export.citation, unfinished=stopped)))
            raise
        export = audit_export(reports, skill, options, store, chosen, pseudonymise)
    display.show_and_exit(export, min_coverage)
