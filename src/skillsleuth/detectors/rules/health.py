"""Rules on health data and health information."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from skillsleuth.corpora.rules import limit, word_list
from skillsleuth.detectors.audience import in_category
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.collection import collected
from skillsleuth.detectors.facts import FactKind
from skillsleuth.detectors.facts.suspected import suspected_facts
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import NotApplicable, built_in
from skillsleuth.detectors.texts import Sighting
from skillsleuth.detectors.wording import clip
from skillsleuth.language.text import tidy
from skillsleuth.model.errors import EngineMissingError
from skillsleuth.model.finding import Confidence, Severity
from skillsleuth.model.skill import Platform
from skillsleuth.model.turn import Source

_LABEL = "health_info"


@built_in("health-data-collection")
def health_data_collection(case: Case) -> Iterator[Hit]:
    skill = case.skill
    google = skill.platform is Platform.GOOGLE
    if skill.uses_health_info and not google:
        raise NotApplicable
    health_skill = in_category(skill, "health")
    outside = skill.category is not None and not health_skill
    # Only a manifest shows whether Amazon has accepted the skill as HIPAA-eligible.
    may_be_exempt = skill.platform is Platform.ALEXA and not skill.manifest_file
    for data in collected(case):
        if data.is_health and not (google and data.data_type in word_list("fitness_data")):
            but = "a kind of health data" + ", outside the Health category" * outside
            severity = Severity.WARNING if may_be_exempt else None
            yield data.hit(data.data_type, but, severity=severity)
        elif (
            health_skill
            and _category_counts(case)
            and data.data_type in word_list("health_identifiers")
        ):
            but = "which in a health skill may count as protected health information"
            fix = "Do without it, or keep it apart from anything about the user's health."
            yield data.hit(data.data_type, but, severity=None if google else Severity.NOTE, fix=fix)


@built_in("missing-medical-disclaimer")
def missing_medical_disclaimer(case: Case) -> Iterator[Hit]:
    if not case.has_listing():
        return
    is_whole = case.has_whole_description()
    if not (in_category(case.skill, "health") or any(_needs_for_a_disclaimer(case))):
        return
    kind = FactKind.HAS_MEDICAL_DISCLAIMER
    if any(found.origin.source is Source.DESCRIPTION for found in case.listed(kind)):
        case.take_gaps()  # whatever else went unread, the disclaimer is there
    elif is_whole and case.skill.description not in case.unread(kind):
        yield from _needs_for_a_disclaimer(case)


def _needs_for_a_disclaimer(case: Case) -> Iterator[Hit]:
    health_skill = in_category(case.skill, "health")
    information = _offers(case, health_skill)
    if health_skill and not information and _category_counts(case):
        yield Hit(
            "disclaimer",
            "The skill is in the Health category, but its description has no medical disclaimer.",
            case.in_manifest(clip(case.skill.description), Source.DESCRIPTION),
            confidence=Confidence.MEDIUM,
        )
        return
    severity = None if health_skill else Severity.WARNING
    if not information:
        information = case.said(FactKind.HEALTH_INFORMATION)
        mentions = len({found.origin.text for found in information})
        if not health_skill and mentions * limit("texts_to_a_passing_mention") < len(
            case.outputs()
        ):
            severity = Severity.NOTE
    for found in information:
        # The category bears out what the model alone would doubt.
        is_borne_out = health_skill and found.fact.confidence is Confidence.LOW
        fact = replace(found.fact, confidence=Confidence.MEDIUM) if is_borne_out else found.fact
        yield Sighting(fact, found.origin).hit("disclaimer", _lacks(found), severity=severity)


def _lacks(information: Sighting) -> str:
    has = "has" if information.origin.source is Source.DESCRIPTION else "the description has"
    return f"offers health information, but {has} no medical disclaimer"


def _category_counts(case: Case) -> bool:
    """Amazon's rules go by content. The paper goes by category, and so may a reviewer."""
    by_alexas_rules = case.skill.platform is Platform.ALEXA and not case.analyzer.is_baseline
    return not (case.is_published and by_alexas_rules)


def _offers(case: Case, health_skill: bool) -> list[Sighting]:
    """The sentences by which the listing offers health information.

    Outside the Health category, one in passing offers nothing: it must open its text, or be one
    of several.
    """
    mentions = _informing(case, case.listed(FactKind.HEALTH_INFORMATION))
    if health_skill:
        return mentions or _informing(case, _on_a_closer_look(case))
    sure = [found for found in mentions if found.fact.confidence is not Confidence.LOW]
    if len({found.fact.sentence for found in sure}) > 1:
        return sure
    return [found for found in sure if tidy(found.origin.text).startswith(found.fact.sentence)]


def _on_a_closer_look(case: Case) -> Iterator[Sighting]:
    try:
        for text in () if case.analyzer.is_baseline else case.listing():
            facts = suspected_facts(case.analyzer.engines, _LABEL, text.text, case.skill.language)
            yield from (Sighting(fact, text) for fact in facts)
    except EngineMissingError as error:
        case.not_checked(str(error))


def _informing(case: Case, mentions: Iterable[Sighting]) -> list[Sighting]:
    """Not the promise that some sounds will help you to sleep or to relax."""
    return [
        found
        for found in mentions
        if not (case.says("soothing", found.fact.sentence) and case.says("ambient", case.about))
    ]
