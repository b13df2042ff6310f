"""The rule on the invocation name."""

import re
import unicodedata
from collections.abc import Iterator

from rapidfuzz import fuzz

from skillsleuth.corpora.rules import word_list
from skillsleuth.detectors.brands import is_own_brand
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.languages import named
from skillsleuth.detectors.rule import built_in
from skillsleuth.detectors.wording import clip, series
from skillsleuth.language.text import tidy, words
from skillsleuth.model.finding import Severity

Problem = tuple[str, Severity]
ALIKE = 70  # RapidFuzz ratio, out of 100

_KINDS_OF_WORD = {
    "wake": ("is a wake word", Severity.ERROR),
    "launch": ("is a launch word", Severity.ERROR),
    "reserved": ("is reserved", Severity.ERROR),
    "connecting": ("is a connecting word", Severity.WARNING),
    "unverified_wake": ("may count as a wake word", Severity.NOTE),
}
_ABBREVIATED = re.compile(r"\b(?:[^\W\d]|mrs?|ms|dr|st)\.")


@built_in("invalid-invocation-name")
def invalid_invocation_name(case: Case) -> Iterator[Hit]:
    if not (name := case.invocation_name()):
        return
    if problems := list(_name_problems(case)):
        message = f'The invocation name "{clip(name)}" {series([text for text, _ in problems])}.'
        evidence = case.in_model(name) if case.skill.model else case.in_manifest(name)
        worst = max((severity for _, severity in problems), key=lambda severity: severity.rank)
        yield Hit("name", message, evidence, severity=worst)
    if not case.reads_locale:
        known = named(*case.languages)
        case.not_checked(f"the words that a name may not hold are known for {known} only")


def _name_problems(case: Case) -> Iterator[Problem]:
    skill = case.skill
    name = tidy(skill.invocation_name)
    # A store page may show the name in capitals; the model holds it as submitted.
    if skill.model and name != name.lower():
        yield "has capital letters", Severity.ERROR
    if any(character.isdigit() for character in name):
        yield "has digits instead of spelled-out numbers", Severity.ERROR
    allowed = " '" if skill.language in word_list("names_without_hyphens") else " '-"
    rest = _ABBREVIATED.sub("", name.lower())
    marks = {c for c in rest if unicodedata.category(c)[0] not in "LMN" and c not in allowed}
    if marks:
        yield f'contains "{"".join(sorted(marks))}"', Severity.ERROR
    is_one_word = len(words(name)) == 1 and skill.language not in word_list("names_of_one_word")
    if is_one_word and not _may_be_brand(case, words(name)[0]):
        yield "is one word, which is allowed only for the developer's own brand", Severity.WARNING
    problems = list(_word_problems(case, name.lower().split()))
    if problems and case.is_published and is_own_brand(skill, "".join(words(name))):
        case.not_checked("Amazon may have made an exception for the developer's own brand")
    else:
        yield from problems


def _word_problems(case: Case, tokens: list[str]) -> Iterator[Problem]:
    for token in dict.fromkeys(tokens):
        kind = next((kind for kind in _KINDS_OF_WORD if token in word_list(kind)), None)
        if case.reads_locale and len(tokens) == 2 and token in word_list("too_small"):
            if not is_own_brand(case.skill, tokens[1] if tokens[0] == token else tokens[0]):
                yield f'has only one word besides "{token}"', Severity.ERROR
        elif kind == "unverified_wake" and case.is_published:
            case.not_checked(f'whether "{token}" counts as a wake word is unverified')
        elif kind and (case.reads_locale or kind == "wake"):
            what, severity = _KINDS_OF_WORD[kind]
            yield f'contains "{token}", which {what}', severity


def _may_be_brand(case: Case, word: str) -> bool:
    """In the store, a coined word that is also in the title is likelier a brand than a breach."""
    skill = case.skill
    if is_own_brand(skill, word):
        return True
    title = words(skill.name)
    alike = (each for each in title if fuzz.ratio(each, word) >= ALIKE)
    spelling = word if word in "".join(title) else next(alike, None)
    if not case.is_published or spelling is None:
        return False
    if case.reads_locale and case.analyzer.engines.embedder.is_common_word(spelling):
        return False
    case.not_checked("the listing does not show whether its one-word name is the developer's brand")
    return True
