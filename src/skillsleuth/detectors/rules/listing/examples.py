"""Rules on the listing's example phrases, the commonest cause of rejection."""

from collections.abc import Iterator

from rapidfuzz import fuzz, process

from skillsleuth.corpora.builtins import (
    example_words,
    invocation_phrases,
    name_rules,
)
from skillsleuth.corpora.rules import limit, word_list
from skillsleuth.detectors.case import NO_MODEL, Case
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.phrase_forms import spelt
from skillsleuth.detectors.phrases import (
    ExamplePhrase,
    has_name_in_digits,
    match_sample,
    may_sound_like,
    nearest_sample,
    opens_a_skill,
    read_phrase,
    respells,
)
from skillsleuth.detectors.rule import NotApplicable, built_in
from skillsleuth.detectors.rules.listing.example_writing import wake_word_fault, writing_faults
from skillsleuth.detectors.texts import is_cut_short
from skillsleuth.language.identify import may_be_in
from skillsleuth.model.finding import Confidence
from skillsleuth.model.skill import CONVERSATIONS

_NEAR_FORM = 70  # RapidFuzz ratio, out of 100
_MAY_BE_OWNED = "Alexa Conversations may understand an example phrase that is no sample utterance"


def listed_phrases(case: Case) -> list[ExamplePhrase]:
    skill = case.skill
    if not case.has_listing() or not case.states("example_phrases"):
        return []
    if not skill.example_phrases:
        raise NotApplicable
    name = case.invocation_name()
    return [read_phrase(p, name, skill.locale) for p in skill.example_phrases] if name else []


def _lacks_name(case: Case, phrase: ExamplePhrase, is_first: bool) -> bool:
    """Later phrases may be things to say once the skill is open, which need no name."""
    return not phrase.has_name and (is_first or opens_a_skill(phrase, case.skill.locale))


@built_in("invalid-example-phrase")
def invalid_example_phrase(case: Case) -> Iterator[Hit]:
    skill = case.skill
    count = len(skill.example_phrases)
    is_known = skill.manifest_file and skill.has_listing and case.states("example_phrases")
    if is_known and not 0 < count <= limit("example_phrases"):
        message = f"The listing has {count or 'no'} example phrases, and needs one to four."
        yield Hit("count", message, case.in_manifest('"examplePhrases"'))
        if not count:
            return
    if is_known:
        yield from writing_faults(case)
    for index, phrase in enumerate(listed_phrases(case)):
        if case.is_published and is_cut_short(phrase.text):
            case.not_checked("the store shows only the start of an example phrase")
        elif case.is_published and index and _lacks_name(case, phrase, is_first=False):
            # A store page also advertises other skills, whose phrases a scraper may have taken.
            case.not_checked(
                "a later example phrase opens another name, and may not be this skill's"
            )
        # In the store, a flash briefing or a smart-home skill leads with a phrase without a name.
        elif _lacks_name(case, phrase, index == 0 and not case.is_published):
            yield from _wrong_name(case, phrase)
        else:
            yield from _form_faults(case, phrase, is_first=index == 0)


def _form_faults(case: Case, phrase: ExamplePhrase, is_first: bool) -> Iterator[Hit]:
    skill, evidence = case.skill, case.in_manifest(phrase.text)
    if "{" in phrase.text:
        message = "An example phrase has a {slot} where a real value belongs."
        fix = "In skill.json, write the phrase as a user would say it, with a real value."
        yield Hit("placeholder", message, evidence, fix=fix)
    elif is_first and not phrase.has_wake_word:
        message = "The first example phrase does not begin with the wake word."
        yield Hit("wake-word", message, evidence, fix=f"Begin it as in {_opening(case)}.")
    elif not case.is_published and (fault := wake_word_fault(phrase, skill.locale)):
        message, fix = f"An example phrase {fault}.", f"Begin it as in {_opening(case)}."
        yield Hit("wake-word", message, evidence, confidence=Confidence.MEDIUM, fix=fix)
    elif phrase.has_wake_word and phrase.has_name and not (phrase.launches or phrase.requests):
        yield from _unknown_form(case, phrase)
    elif phrase.lacks_joint and not case.is_published:
        message = "An example phrase has no connecting word between the name and the request."
        example = _opening(case, _nearest_form(phrase, invocation_phrases(skill.locale).one_shot))
        fix = f"In skill.json, word it as in {example}."
        yield Hit("shape", message, evidence, confidence=Confidence.MEDIUM, fix=fix)
    elif skill.allows_purchases and _urges_a_purchase(case, phrase.text):
        fix = "List a phrase that shows what the skill does for free."
        message = "An example phrase urges a purchase."
        yield Hit("purchase", message, evidence, confidence=Confidence.MEDIUM, fix=fix)


def _urges_a_purchase(case: Case, text: str) -> bool:
    return bool(case.says("purchase", text)) and not case.may_say("enquiry", text)


def _opening(case: Case, form: str = "") -> str:
    """A phrase that would do, in the skill's language."""
    skill = case.skill
    form = form or invocation_phrases(skill.locale).launch[0]
    alexa = example_words(skill.locale).alexa[0].capitalize()
    return f'"{alexa}, {form.format(name=skill.invocation_name, request="…")}"'


def _nearest_form(phrase: ExamplePhrase, forms: tuple[str, ...]) -> str:
    """The one whose launch phrase is most like this one's, or else the plainest."""
    leads, lead = [form.partition("{name}")[0].strip() for form in forms], spelt(phrase.lead)
    near = lead and process.extractOne(lead, leads, scorer=fuzz.ratio, score_cutoff=_NEAR_FORM)
    return forms[near[2] if near else 0]


def _unknown_form(case: Case, phrase: ExamplePhrase) -> Iterator[Hit]:
    skill = case.skill
    is_known = name_rules(skill.locale).documented and may_be_in(skill.language, phrase.text)
    if case.is_published and not is_known:
        case.not_checked("our list of launch phrases in the listing's language may not be whole")
        return
    known = invocation_phrases(skill.locale)
    message = "An example phrase is in no form that Alexa knows for opening a skill."
    example = _opening(case, _nearest_form(phrase, (*known.launch, *known.one_shot)))
    fix = f"In skill.json, use a supported launch phrase, as in {example}."
    evidence = case.in_manifest(phrase.text)
    yield Hit("shape", message, evidence, confidence=Confidence.MEDIUM, fix=fix)


def _wrong_name(case: Case, phrase: ExamplePhrase) -> Iterator[Hit]:
    name = case.skill.invocation_name
    is_placeholder = name.lower() in word_list("placeholder_names")
    if is_placeholder or case.says("template_phrase", phrase.text):
        return  # template-leftover has it
    if has_name_in_digits(phrase.text, name, case.skill.language):
        return
    message = f'An example phrase does not use the invocation name, "{name}".'
    confidence = Confidence.HIGH
    if respells(phrase.text, name, case.skill.name, case.skill.language):
        if case.is_published:
            return  # advice for before submission: the store has taken this spelling
        confidence = Confidence.MEDIUM
        if may_sound_like(phrase.text, name):
            message = f'An example phrase respells "{name}", '
            message += "which works only if it sounds the same."
            confidence = Confidence.LOW
    fix = f"In skill.json, make every example phrase use the name, as in {_opening(case)}."
    evidence = case.in_manifest(phrase.text)
    yield Hit("invocation-name", message, evidence, confidence=confidence, fix=fix)


@built_in("example-phrase-unmatched")
def example_phrase_unmatched(case: Case) -> Iterator[Hit]:
    model = case.skill.model
    phrases = listed_phrases(case)
    for index, phrase in enumerate(phrases):
        # invalid-example-phrase has the malformed ones, and those that share its wrong name.
        if phrase.has_wake_word and not (phrase.has_name or phrases[0].has_name):
            continue
        if not phrase.request or "{" in phrase.text or _lacks_name(case, phrase, index == 0):
            continue
        if model is None:
            case.not_checked(NO_MODEL)
            return
        match = match_sample(phrase.requests, model)
        if (match and not match.unlisted) or not case.has_whole_model():
            continue
        if not case.needs(CONVERSATIONS not in case.skill.interfaces, _MAY_BE_OWNED):
            continue
        request = phrase.request
        if match and match.unlisted:
            kind, value = match.unlisted
            message = f'An example phrase uses "{value}", which is not a value of {kind}.'
            fix = f'Add "{value}" to the slot type {kind}, or use a value that is listed.'
        else:
            message = f'An example phrase asks "{request}", which is not a sample utterance.'
            fix = f'Add "{request}" to an intent\'s samples in the interaction model'
            nearest = nearest_sample(phrase.requests[0], model)
            fix += f', or reword the phrase to use the nearest: "{nearest}".' if nearest else "."
        yield Hit(request, message, case.in_manifest(phrase.text), fix=fix)
