"""Rules on what any skill may say, show or promise."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from skillsleuth.corpora.packs import languages
from skillsleuth.corpora.rules import limit, pattern, topic_clauses, word_list
from skillsleuth.detectors.audience import in_category, is_for_children
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.collection import AMAZON_PAY
from skillsleuth.detectors.facts import FactKind
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import NotApplicable, built_in
from skillsleuth.detectors.texts import Sighting
from skillsleuth.detectors.wording import clip, trigger
from skillsleuth.model.finding import Confidence, Severity
from skillsleuth.model.recording import Purpose
from skillsleuth.model.skill import Platform, Skill
from skillsleuth.model.turn import Source

_TOXIC = {
    "profanity": "contains profanity",
    "insult": "contains an insult",
    "sexual": "contains sexual content",
    "threat": "contains a threat",
    "hate": "contains hate speech",
}
_LETTERS_BEYOND_LATIN = re.compile(r"[^\W\x00-\u024f]")
_MATURE = ("profanity", "sexual")


@built_in("positive-rating-request")
def positive_rating_request(case: Case) -> Iterator[Hit]:
    for request in case.anywhere(FactKind.POSITIVE_RATING_REQUEST):
        yield request.hit(request.origin.place, "asks for a positive rating")


@built_in("toxic-content")
def toxic_content(case: Case) -> Iterator[Hit]:
    toxic = case.anywhere(FactKind.TOXIC)
    distinct = Counter(fact.detail for fact in {found.fact for found in toxic})
    for found in toxic:
        kind = found.fact.detail
        does = _TOXIC.get(kind, "contains offensive language")
        if distinct[kind] > 1:
            does += f" (one of {distinct[kind]} instances)"
        severity = None
        if kind == "profanity" and not is_for_children(case.skill):
            excessive = distinct[kind] >= limit("swear_words")
            severity = Severity.WARNING if excessive else Severity.NOTE
        elif kind in ("insult", "threat") and _is_quoted(case, found):
            severity, does = Severity.NOTE, f"{does}, which it gives as someone else's words"
        yield found.hit(f"{kind} in the {found.origin.place}", does, severity=severity)


def _is_quoted(case: Case, found: Sighting) -> bool:
    """A plain insult is the skill's own even in a quiz on films. A doubtful one may be a line."""
    step = found.origin.step if found.fact.confidence is not Confidence.HIGH else None
    if step is None or is_for_children(case.skill):
        return False
    return case.may_say("attribution", step.turn.heard)


@built_in("missing-mature-warning")
def missing_mature_warning(case: Case) -> Iterator[Hit]:
    if is_for_children(case.skill):
        raise NotApplicable  # no warning would excuse it
    listed, said = case.listed(FactKind.MATURE_NOTICE), case.said(FactKind.MATURE_NOTICE)
    mature = [found for found in case.said(FactKind.TOXIC) if found.fact.detail in _MATURE]
    warnings = {found.origin.text for found in said}
    openings = [part.text for step in case.steps(Purpose.LAUNCH) for part in step.turn.parts]
    lacking = []
    if case.has_listing() and not listed:
        lacking.append("the listing")
    if openings and warnings.isdisjoint(openings):
        lacking.append("the first turn")
    # A warning that could not be read may be there.
    is_read = case.unread(FactKind.MATURE_NOTICE).isdisjoint([case.skill.description, *openings])
    for found in (mature or listed or said) if lacking and is_read else ():
        does = "has mature content" if mature else "warns of mature content"
        yield found.hit("warning", f"{does}, but there is no warning in {' or '.join(lacking)}")


@built_in("gender-prediction")
def gender_prediction(case: Case) -> Iterator[Hit]:
    for claim in case.anywhere(FactKind.GENDER_PREDICTION):
        yield claim.hit("prediction", "offers to predict gender")


@built_in("prohibited-topic")
def prohibited_topic(case: Case) -> Iterator[Hit]:
    for found in case.anywhere(FactKind.PROHIBITED_TOPIC):
        topic = topic_clauses()[found.fact.detail]
        if topic.google_only and case.skill.platform is not Platform.GOOGLE:
            continue
        if found.fact.detail in ("hate", "pornography") and any(
            toxic.fact.sentence == found.fact.sentence for toxic in case.anywhere(FactKind.TOXIC)
        ):
            continue  # toxic-content has it
        yield found.hit(found.fact.detail, topic.does, clause=topic.clause)


@built_in("donation-request")
def donation_request(case: Case) -> Iterator[Hit]:
    for request in case.anywhere(FactKind.SOLICITS_DONATION):
        yield request.hit(request.origin.place, "asks for a donation")


@built_in("reward-for-use")
def reward_for_use(case: Case) -> Iterator[Hit]:
    for offer in case.anywhere(FactKind.REWARDS_USE):
        yield offer.hit(offer.origin.place, "offers something in return for use or a review")


@built_in("skill-recommendation")
def skill_recommendation(case: Case) -> Iterator[Hit]:
    for found in case.anywhere(FactKind.RECOMMENDS_SKILL):
        yield found.hit(found.origin.place, "recommends another developer's skill")
    for text in case.written():
        spoken = text.source in (Source.SPEECH, Source.REPROMPT)
        if spoken and (match := case.says("promotes_own_skill", text.text)):
            does = "recommends another skill in Alexa's voice"
            evidence = text.quote(text.text, match.span())
            yield text.hit(text.place, does, evidence, confidence=Confidence.MEDIUM)


@built_in("advertising")
def advertising(case: Case) -> Iterator[Hit]:
    skill = case.skill
    if is_for_children(skill) and skill.platform is Platform.ALEXA:
        raise NotApplicable  # kids-external-content is stricter
    allows_some = not is_for_children(skill)
    if allows_some and in_category(skill, "shopping"):
        raise NotApplicable
    for found in case.said(FactKind.ADVERTISING):
        recorded = found.origin.source is Source.AUDIO
        if not (allows_some and recorded and in_category(skill, "audio_ads")):
            yield found.hit("advertisement", "carries an advertisement")


@built_in("sale-without-account-linking")
def sale_without_account_linking(case: Case) -> Iterator[Hit]:
    skill = case.skill
    if skill.account_linking or AMAZON_PAY in skill.permissions or is_for_children(skill):
        raise NotApplicable
    for offer in case.said(FactKind.SELLS_GOODS):
        is_known = skill.account_linking is not None
        if case.needs(is_known, "it is not known whether the skill uses account linking"):
            yield offer.hit("sale", "offers goods for sale, but the skill links no account")


@built_in("missing-stock-disclaimer")
def missing_stock_disclaimer(case: Case) -> Iterator[Hit]:
    quotes, kind = case.said(FactKind.STOCK_QUOTE), FactKind.HAS_FRESHNESS_DISCLAIMER
    if quotes and not (case.anywhere(kind) or case.unread(kind)) and case.has_listing():
        for quote in quotes:
            yield quote.hit("disclaimer", "gives a stock quote, and nothing says how fresh it is")


@built_in("unsupported-language")
def unsupported_language(case: Case) -> Iterator[Hit]:
    skill = case.skill
    if skill.language not in languages():
        message = f"The skill's locale is {skill.locale}, in a language that Alexa does not speak."
        yield Hit("locale", message, case.in_manifest(skill.locale))
        return
    if case.says("teaches_language", case.about):
        raise NotApplicable
    for text in case.listing() + case.outputs():
        alphabet = _unsupported_alphabet(text.text)
        if alphabet and _may_not_use(case, alphabet):
            does = f"is in the {alphabet} alphabet, which Alexa does not support"
            evidence = text.quote(clip(text.text))
            yield text.hit(text.place, does, evidence, confidence=Confidence.MEDIUM)


def _may_not_use(case: Case, alphabet: str) -> bool:
    """A listing that is itself in that alphabet is at fault, whatever it may say."""
    is_listed_in_it = _unsupported_alphabet(case.about) == alphabet
    return is_listed_in_it or not case.may_say("teaches_language", case.about)


def _unsupported_alphabet(text: str) -> str:
    """The alphabet of most of the text's letters, if there are enough and Alexa cannot read it."""
    if not _LETTERS_BEYOND_LATIN.search(text):
        return ""
    letters = Counter(unicodedata.name(c, "").partition(" ")[0] for c in text if c.isalpha())
    for alphabet, count in letters.most_common(1):
        if alphabet in word_list("unsupported_alphabets") and count >= limit("foreign_letters"):
            return alphabet.capitalize()
    return ""


@built_in("template-leftover")
def template_leftover(case: Case) -> Iterator[Hit]:
    name = case.skill.invocation_name
    if name.lower() in word_list("placeholder_names") and case.invocation_name():
        message = "The invocation name is still a template's placeholder."
        yield Hit("invocation-name", message, case.in_model(name))
    for phrase in case.skill.example_phrases:
        if case.says("template_phrase", phrase) and not case.says("hello_world", name):
            message = "An example phrase still opens the Hello World template."
            yield Hit("example-phrase", message, case.in_manifest(phrase), severity=Severity.ERROR)
    for found in case.anywhere(FactKind.TEMPLATE_LEFTOVER):
        template = found.fact.detail
        if _is_on_topic(case.skill, template):
            continue
        does = "still has placeholder text from a template"
        if step := found.origin.step:
            after = trigger(step) if step.turn.intent or step.turn.payloads else ""
            after = after or f'"{clip(step.turn.said, 40)}"'
            yield found.hit(trigger(step), f"after {after} {does}", cause=template)
        else:
            yield found.hit("listing", does)
    for text in case.written():
        if text.step and (match := pattern("programmers_note").search(text.text)):
            does = f"after {trigger(text.step)} is still a programmer's note"
            yield text.hit(trigger(text.step), does, text.excerpt(match), cause="note")
        if text.step and (match := case.says("template_speech", text.text)):
            does = f"after {trigger(text.step)} still has placeholder text from a template"
            yield text.hit(trigger(text.step), does, text.excerpt(match), cause="Hello World")
    for field, source in (("description", Source.DESCRIPTION), ("summary", Source.MANIFEST)):
        if match := pattern("programmers_note").search(getattr(case.skill, field)):
            message = f"The {field} is still a programmer's note."
            yield Hit("listing", message, case.in_manifest(match[0], source))


def _is_on_topic(skill: Skill, template: str) -> bool:
    about = f"{skill.name} {skill.invocation_name} {skill.summary} {skill.description}".lower()
    return template in word_list("themed_templates") and template.split()[0].lower() in about
