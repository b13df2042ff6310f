"""The judge, and its settings: from the command, skillsleuth.toml and a baseline."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from skillsleuth.detectors import Judge
from skillsleuth.files.structured import read_json
from skillsleuth.language.engines import Engines
from skillsleuth.listings.config import Config
from skillsleuth.listings.folder import SkillFolder
from skillsleuth.model import limits
from skillsleuth.model.errors import InputError
from skillsleuth.model.finding import Crash, Severity
from skillsleuth.model.options import RuleOptions
from skillsleuth.model.rules import BaselineFinding, RuleSettings
from skillsleuth.transports.registry import capabilities_of


def new_judge(engines: Engines, settings: RuleSettings | None = None) -> Judge:
    return Judge(engines, settings or RuleSettings(), capabilities_of)


def chosen_settings(options: RuleOptions) -> RuleSettings:
    settings = RuleSettings(
        disabled=frozenset(options.disable), detectors=options.detectors, toxicity=options.toxicity
    )
    return with_baseline(settings, read_baseline(options.baseline))


def with_configured(
    chosen: RuleSettings, config: Config, project: SkillFolder | None
) -> RuleSettings:
    """A command's settings, with those of the skill's skillsleuth.toml."""
    graded = config.rules
    return replace(
        chosen,
        silenced=frozenset(rule for rule in graded if graded[rule] == "off"),
        severities={rule: Severity(grade) for rule, grade in graded.items() if grade != "off"},
        ignored=config.ignore,
        other_ids=project.ids if project and (config.ignore or chosen.baseline) else (),
    )


def with_baseline(settings: RuleSettings, known: Sequence[BaselineFinding]) -> RuleSettings:
    fingerprints = frozenset(each.fingerprint for each in known)
    return replace(settings, baseline=fingerprints, known=tuple(known))


def read_baseline(path: Path | None) -> list[BaselineFinding]:
    """The findings in a JSON report, those that an earlier baseline hid included."""
    if path is None:
        return []
    report = read_json(path, limits.MAX_BULK_JSON_VALUES)
    try:
        return [
            _known(skill, finding)
            for skill in report["skills"]
            for finding in [*skill["findings"], *skill.get("suppressed", [])]
        ]
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(
            f"{path}: not a SkillSleuth report. Make a baseline with --format json --output FILE."
        ) from error


def _known(skill: Any, finding: Any) -> BaselineFinding:
    members = {
        str(member["key"]): tuple(Crash(*map(str, crash)) for crash in member["crashes"])
        for member in finding.get("members") or ()
    }
    return BaselineFinding(
        fingerprint=str(finding["fingerprint"]),
        skill_id=str(skill.get("id", "")),
        skill_name=str(skill.get("name", "")),
        locale=str(skill.get("locale", "")),
        rule=str(finding.get("rule", "")),
        severity=Severity(finding.get("severity", Severity.ERROR)),
        message=str(finding.get("message", "")),
        last_words="".join(finding.get("reproduce", ())[-1:]),
        members=members or None,
    )
