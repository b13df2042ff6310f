"""Rules on health data and health information."""

from collections.abc import Iterator

from skillsleuth.corpora.rules import limit, word_list
from skillsleuth.detectors.audience import in_category
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.collection import collected
from skillsleuth.detectors.facts import FactKind
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import NotApplicable, built_in
from skillsleuth.detectors.texts import Sighting
from skillsleuth.detectors.wording import clip
from skillsleuth.model.finding import Confidence, Severity
from skillsleuth.model.skill import Platform
from skillsleuth.model.turn import Source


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
    disclaimers = case.listed(FactKind.HAS_MEDICAL_DISCLAIMER)
    if any(found.origin.source is Source.DESCRIPTION for found in disclaimers):
        case.take_gaps()  # whatever else went unread, the disclaimer is there
        return
    # Only a description that could be read is known to lack one.
    read = case.facts_in(case.skill.description, Source.DESCRIPTION)
    if FactKind.HAS_MEDICAL_DISCLAIMER in read.unavailable or not case.has_whole_description():
        return
    health_skill = in_category(case.skill, "health")
    information = _offers(case.listed(FactKind.HEALTH_INFORMATION), health_skill)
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
        yield found.hit("disclaimer", _lacks(found), severity=severity)


def _lacks(information: Sighting) -> str:
    has = "has" if information.origin.source is Source.DESCRIPTION else "the description has"
    return f"offers health information, but {has} no medical disclaimer"


def _category_counts(case: Case) -> bool:
    """Amazon's rules go by content. The paper goes by category, and so may a reviewer."""
    by_alexas_rules = case.skill.platform is Platform.ALEXA and not case.analyzer.is_baseline
    return not (case.is_published and by_alexas_rules)


def _offers(mentions: list[Sighting], health_skill: bool) -> list[Sighting]:
    """One sentence on health in passing, such as a wish to keep you fit, offers nothing."""
    is_repeated = len({mention.fact.sentence for mention in mentions}) > 1
    return mentions if health_skill or is_repeated else []
