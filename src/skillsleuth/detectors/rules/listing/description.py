"""What a listing's description must say, and what it may not."""

import re
from collections.abc import Iterator

from skillsleuth.corpora.builtins import example_words
from skillsleuth.corpora.rules import word_list
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.phrases import (
    ExamplePhrase,
    match_sample,
    opens_a_skill,
    read_phrase,
    says_name,
)
from skillsleuth.detectors.wording import clip
from skillsleuth.language.text import tidy
from skillsleuth.model.finding import Confidence
from skillsleuth.model.skill import Skill
from skillsleuth.model.turn import Source

_MOST_READ = 8000  # characters; twice what the store takes
_IN_A_PHRASE = (
    r'(?:[^".!?。」»]|\.(?=\w)|(?:(?<=\b\w)|(?<=\b\w\w))\.(?!\w))'  # with an abbreviation's stop
)


def description_faults(case: Case) -> Iterator[Hit]:
    skill = case.skill
    if skill.account_linking and case.has_whole_description() and skill.description:
        yield from _unmentioned_account(case)
    if not skill.manifest_file:
        return
    for text in map(tidy, (skill.summary[:_MOST_READ], skill.description[:_MOST_READ])):
        if stale := _stale_phrase(case, text):
            name = skill.invocation_name
            message = f'The listing tells users to open the skill by a name that is not "{name}".'
            fix = "In skill.json, use the invocation name in the summary and the description."
            evidence = case.in_manifest(stale, Source.DESCRIPTION)
            yield Hit("invocation-name", message, evidence, confidence=Confidence.MEDIUM, fix=fix)
        if skill.allows_purchases and (price := case.says("sum_of_money", text)):
            message = "The listing names a price, which Amazon alone may state for a product."
            fix = "Say what can be bought, and leave its price to Alexa's purchase flow."
            evidence = case.in_manifest(price[0], Source.DESCRIPTION)
            sure = Confidence.MEDIUM if _is_of_a_product(case, price) else Confidence.LOW
            yield Hit("price", message, evidence, confidence=sure, fix=fix)


def _is_of_a_product(case: Case, price: re.Match[str]) -> bool:
    """A game's prize money is no price."""
    near = price.string[max(price.start() - 80, 0) : price.end() + 80]
    return bool(case.says("product", near))


def _unmentioned_account(case: Case) -> Iterator[Hit]:
    skill = case.skill
    if not case.may_say("account", skill.description):
        message = "The skill uses account linking, but its description mentions no account."
        fix = "Say in the description which account users need, and that they must link it."
        evidence = case.in_manifest(clip(skill.description), Source.DESCRIPTION)
        yield Hit("prerequisite", message, evidence, confidence=Confidence.MEDIUM, fix=fix)


def _stale_phrase(case: Case, text: str) -> str:
    """A phrase that opens another name. Beside this skill's own, a bare launch may be another's."""
    skill = case.skill
    name = skill.invocation_name
    if not name or "invocation_name" in skill.unstated or name in word_list("placeholder_names"):
        return ""
    if not all(says_name(phrase, skill) for phrase in skill.example_phrases[:1]):
        return ""  # invalid-example-phrase has it
    around = example_words(skill.locale)
    alexa = "|".join(around.alexa)
    asking = [form.removesuffix("{name}") for form in around.addressing if form.endswith("{name}")]
    # Without a comma or a quotation mark, it may be prose: "Let Alexa tell jokes".
    begins = rf'(?<=["„«「])(?:{alexa})|(?:{alexa})[,、]'
    found = re.findall(rf"(?i)(?:{begins})(?:(?!{alexa}){_IN_A_PHRASE}){{1,100}}", text)
    others = [phrase.strip() for phrase in found if not says_name(phrase, skill)]
    for phrase in (read_phrase(each, name, skill.locale) for each in others):
        if opens_a_skill(phrase, skill.locale) and not _is_said_inside(phrase, skill):
            is_request = any(map(phrase.request.startswith, asking))
            if is_request or len(others) == len(found):
                return phrase.text
    return ""


def _is_said_inside(phrase: ExamplePhrase, skill: Skill) -> bool:
    """As "Alexa, start over" is, and "Alexa, open the gate" in a game that has that sample."""
    if set(phrase.requests[0][1:2]).intersection(example_words(skill.locale).no_names):
        return True
    return bool(skill.model and match_sample(phrase.requests, skill.model))
