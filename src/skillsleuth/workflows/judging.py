"""What judging needs from files."""

from dataclasses import replace
from pathlib import Path

from skillsleuth.listings.config import Config
from skillsleuth.listings.files import read_json
from skillsleuth.model import limits
from skillsleuth.model.errors import InputError
from skillsleuth.model.finding import Severity
from skillsleuth.model.rules import RuleSettings


def with_configured(chosen: RuleSettings, config: Config) -> RuleSettings:
    """A command's settings, with those of the skill's skillsleuth.toml."""
    graded = config.rules
    return replace(
        chosen,
        disabled=chosen.disabled | {rule for rule in graded if graded[rule] == "off"},
        severities={rule: Severity(grade) for rule, grade in graded.items() if grade != "off"},
        ignored=config.ignore,
    )


def read_baseline(path: Path) -> frozenset[str]:
    """The fingerprints in a JSON report, those that an earlier baseline hid included."""
    report = read_json(path, limits.MAX_BULK_JSON_VALUES)
    try:
        findings = [
            finding
            for skill in report["skills"]
            for finding in [*skill["findings"], *skill.get("suppressed", [])]
        ]
        fingerprints = frozenset(finding["fingerprint"] for finding in findings)
    except (KeyError, TypeError) as error:
        raise InputError(
            f"{path}: not a SkillSleuth report. Make a baseline with --format json --output FILE."
        ) from error
    return fingerprints
