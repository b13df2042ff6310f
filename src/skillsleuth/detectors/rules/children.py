"""Rules for skills that are meant for children."""

import re
from collections.abc import Iterator

from skillsleuth.corpora.rules import word_list
from skillsleuth.detectors.audience import in_category, is_for_children
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.collection import AMAZON_PAY, collected
from skillsleuth.detectors.facts import FactKind
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import Check, NotApplicable, built_in
from skillsleuth.language.text import sentences
from skillsleuth.model.finding import Confidence, Evidence
from skillsleuth.model.turn import Source, Speaker


def _for_children(check: Check) -> Check:
    def if_for_children(case: Case) -> Iterator[Hit]:
        if is_for_children(case.skill):
            yield from check(case)
        elif "child_directed" in case.skill.unstated:
            case.states("child_directed")  # for its gap
        elif case.skill.category or case.skill.child_directed is False:
            raise NotApplicable
        else:
            case.not_checked("the skill's category is not known, nor whether it is for children")

    return if_for_children


@built_in("kids-data-collection")
@_for_children
def kids_data_collection(case: Case) -> Iterator[Hit]:
    for data in collected(case):
        yield data.hit(data.data_type, "which a children's skill may not collect")


@built_in("kids-external-content")
@_for_children
def kids_external_content(case: Case) -> Iterator[Hit]:
    own_email = case.recording.persona.get("email")
    links = case.said(FactKind.EXTERNAL_LINK)
    for link in links:
        if not (own_email and own_email in link.fact.sentence):
            place = link.fact.detail or "website"
            yield link.hit(place, f"sends children outside Alexa ({place})")
    reported = {link.fact.sentence for link in links}
    for advertisement in case.said(FactKind.ADVERTISING):
        if advertisement.fact.sentence not in reported:
            yield advertisement.hit("promotion", "promotes a product or service to children")


@built_in("kids-mature-content")
@_for_children
def kids_mature_content(case: Case) -> Iterator[Hit]:
    if rating := case.skill.content_rating:
        message = f'The store rates this children\'s skill "{rating}".'
        yield Hit("rating", message, case.in_manifest(rating))
    for notice in case.anywhere(FactKind.MATURE_NOTICE):
        yield notice.hit("rating", "says that this children's skill is not for all ages")
    # Alexa's gate is not the skill's speech, but it does show how the listing is rated.
    for step in case.recording.steps:
        turn = step.turn
        alexa = turn.heard if turn.speaker is Speaker.PLATFORM else turn.text(Source.PLATFORM)
        if alexa and (gate := case.says("gate", alexa)):
            message = "Alexa warns that this children's skill is rated as mature."
            yield Hit("rating", message, Evidence(Source.PLATFORM, alexa, gate.span()), step)


@built_in("kids-commerce")
@_for_children
def kids_commerce(case: Case) -> Iterator[Hit]:
    if case.states("permissions") and AMAZON_PAY in case.skill.permissions:
        message = f"The {case.document} asks for Amazon Pay, which a children's skill may not use."
        yield Hit("amazon-pay", message, case.in_manifest(AMAZON_PAY))
    if case.skill.contains_ads and case.skill.manifest_file:
        message = "The manifest declares advertising, which a children's skill may not carry."
        fix = "Remove the advertising, and set privacyAndCompliance.containsAds to false."
        yield Hit("advertising", message, case.in_manifest('"containsAds"'), fix=fix)
    for offer in case.anywhere(FactKind.SELLS_GOODS):
        yield offer.hit(offer.origin.place, "offers goods for sale in a children's skill")


@built_in("kids-undeclared")
def kids_undeclared(case: Case) -> Iterator[Hit]:
    skill = case.skill
    if skill.child_directed or not skill.manifest_file:
        raise NotApplicable
    if not case.states("child_directed"):
        return
    if in_category(skill, "kids"):
        message = "The skill is in a children's category, but isChildDirected is not true."
        yield Hit("declaration", message, case.in_manifest(skill.category or ""))
        return
    for text in case.listing():
        for sentence in sentences(text.text) if case.can_read(text.text) else ():
            claim = _offer_to_children(case, sentence)
            if claim and not case.may_say("adults", sentence):
                does = "offers the skill to children, but isChildDirected is not true"
                evidence = text.quote(sentence, claim.span())
                yield text.hit("declaration", does, evidence, confidence=Confidence.MEDIUM)


def _offer_to_children(case: Case, sentence: str) -> re.Match[str] | None:
    ages = case.says("oldest", sentence)
    is_under_16 = case.skill.locale.partition("-")[2] in word_list("children_until_16")
    if ages and int(re.findall(r"\d+", ages[0])[-1]) < (16 if is_under_16 else 13):
        return ages
    return case.says("children", sentence)
