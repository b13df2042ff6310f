"""Reading each language of a policy with the reader that its pack is written for."""

from collections.abc import Iterator

from skillsleuth.corpora.policy_words import is_listed
from skillsleuth.detectors.facts.policy.baseline import keyword_claims
from skillsleuth.detectors.facts.policy.parsed import parsed_claims
from skillsleuth.detectors.facts.policy.sections import is_readable, readable_sections
from skillsleuth.detectors.facts.policy.unparsed.reader import unparsed_claims
from skillsleuth.detectors.facts.policy.verdicts import Claim, PolicyReading, weigh
from skillsleuth.language.engines import Engines


def read_policy(text: str, engines: Engines, *, baseline: bool = False) -> PolicyReading:
    """What any version discloses is disclosed. The baseline's keywords are English."""
    return weigh(keyword_claims(text) if baseline else _claims(text, engines))


def can_read(text: str, *, baseline: bool = False) -> bool:
    languages = [each for each in readable_sections(text) if not (baseline and is_listed(each))]
    return is_readable(text, languages)


def _claims(text: str, engines: Engines) -> Iterator[Claim]:
    for language, section in readable_sections(text).items():
        if is_listed(language):
            yield from unparsed_claims(section, language)
        else:
            yield from parsed_claims(section, engines)
