"""The rule on the invocation name."""

import re
import unicodedata
from collections.abc import Iterator

from rapidfuzz import fuzz

from skillsleuth.corpora.builtins import NameRules, name_rules
from skillsleuth.corpora.word_costs import common_words
from skillsleuth.detectors.brands import is_own_brand
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.languages import named
from skillsleuth.detectors.rule import built_in
from skillsleuth.detectors.wording import clip, series
from skillsleuth.language.engines import LANGUAGES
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
_RUN = re.compile(
    r"[\u3041-\u309f][\u3041-\u309fー]*|[\u30a1-\u30ff]+|[a-z]+|[^\sa-z\u3041-\u30ff]+"
)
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
    if not name_rules(case.skill.locale).launch:
        language = named(case.skill.language)
        case.not_checked(f"the words that a name may not hold are not known for {language}")


def _name_problems(case: Case) -> Iterator[Problem]:
    skill = case.skill
    rules = name_rules(skill.locale)
    name = tidy(skill.invocation_name)
    # A store page may show the name in capitals; the model holds it as submitted.
    if skill.model and name != name.lower():
        yield "has capital letters", Severity.ERROR
    if any(character.isdigit() for character in name):
        yield "has digits instead of spelled-out numbers", Severity.ERROR
    allowed = " '" if rules.bars_hyphens else " '-"
    rest = _ABBREVIATED.sub("", name.lower())
    marks = {c for c in rest if unicodedata.category(c)[0] not in "LMN" and c not in allowed}
    if marks:
        yield f'contains "{"".join(sorted(marks))}"', Severity.ERROR
    is_one_word = len(words(name)) == 1 and not rules.one_word
    if is_one_word and not _may_be_brand(case, words(name)[0]):
        yield "is one word, which is allowed only for the developer's own brand", Severity.WARNING
    problems = list(_word_problems(case, name.lower(), rules))
    if problems and case.is_published and is_own_brand(skill, "".join(words(name))):
        case.not_checked("Amazon may have made an exception for the developer's own brand")
    else:
        yield from problems


def _word_problems(case: Case, name: str, rules: NameRules) -> Iterator[Problem]:
    tokens = _barred_words(name, rules) if rules.unspaced else name.split()
    for token in dict.fromkeys(tokens):
        kind = next((kind for kind in _KINDS_OF_WORD if token in getattr(rules, kind)), None)
        if len(tokens) == 2 and token in rules.small:
            if is_own_brand(case.skill, tokens[1] if tokens[0] == token else tokens[0]):
                continue
            problem, severity = f'has only one word besides "{token}"', Severity.ERROR
        elif kind:
            what, severity = _KINDS_OF_WORD[kind]
            problem = f'contains "{token}", which {what}'
        else:
            continue
        is_sure = rules.documented or kind in ("wake", "reserved")
        if kind == "unverified_wake" and case.is_published:
            case.not_checked(f'whether "{token}" counts as a wake word is unverified')
        elif is_sure:
            yield problem, severity
        elif case.needs(not case.is_published, "Amazon's list of barred words is unverified here"):
            yield problem, Severity.WARNING if severity is Severity.ERROR else severity


def _barred_words(name: str, rules: NameRules) -> list[str]:
    """Without spaces, a word ends where the script changes: 猫と犬 has と, and ことわざ has not."""
    runs = _RUN.findall(name)
    between = [run for run in runs[1:-1] if run in rules.connecting]
    nouns = [run for run in runs if run not in rules.connecting]
    # Nouns in one script run together, and a verb is written in two.
    endings = [word for word in rules.reserved for run in runs if run.endswith(word)]
    return [*between, *nouns, *endings, *(word for word in rules.launch if word in name)]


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
    knows_more = skill.language in LANGUAGES  # the embedder's vocabulary is in these
    if spelling in common_words(skill.language) or (
        knows_more and case.analyzer.engines.embedder.is_common_word(spelling)
    ):
        return False
    case.not_checked("the listing does not show whether its one-word name is the developer's brand")
    return True
