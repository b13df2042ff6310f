"""What each statement of an English policy claims about the data that it names."""

import re
from collections.abc import Iterator
from itertools import pairwise

from skillsleuth.corpora.policy_phrases import negations, pattern, unhyphenated, without_idioms
from skillsleuth.detectors.facts.policy.clauses import PolicyClause, split_clauses
from skillsleuth.detectors.facts.policy.mentions import PolicyMention, find_blankets, find_mentions
from skillsleuth.detectors.facts.policy.statements import statements
from skillsleuth.detectors.facts.policy.verdicts import Claim, Says
from skillsleuth.language.engines import Engines

_PRACTICES = ("verbs.collecting", "verbs.handling")
_DASH = re.compile(r" [-–—] ")
_YOU_GIVE = re.compile(r"\byou (?:have )?(?:provided?|g[ai]ve|enter(?:ed)?|submit|supply)\b", re.I)
_PURPOSE = re.compile(r"\b(?:to|in (?:a|ways)|for(?! any (?:purpose|reason)s?\W*$))\b", re.I)
_REFERS_BACK = re.compile(r"(?:it|they|(?:this|that|these)(?: \w+)?) (?:is|are|will)\b", re.I)
_OUR_SUBJECT = re.compile(r"\b(?:we|i|no|(?:the|this|our) (?:skill|app\w{0,7}))\b", re.I)
# "Use" and "access" are ours to deny only as verbs: not in "when you use" or "terms of use".
_NOT_OUR_VERB = re.compile(r"\b(?:you|your|of|by|when|while|to(?= use))\s{1,3}$", re.I)


def parsed_claims(text: str, engines: Engines) -> Iterator[Claim]:
    """Only sentences with both a negation and data are parsed, so spaCy may never load."""
    for statement, following in pairwise([*statements(text), ""]):
        for mention, says in _read(statement, following, engines):
            yield Claim(mention, says, statement)


def _read(statement: str, following: str, engines: Engines) -> Iterator[tuple[PolicyMention, Says]]:
    if statement.endswith("?"):
        return
    text = " ".join(unhyphenated(_DASH.sub(": ", statement)).split())
    mentions = find_mentions(text)
    if not negations(text):
        if mentions and (says := _affirmed(text)):
            yield from ((mention, says) for mention in mentions)
        return
    mentions += find_blankets(text)
    if not mentions:
        return
    clauses = split_clauses(engines.parser(text))
    affirmative = " ".join(clause.text for clause in clauses if not _negation(clause))
    is_used = _is_taken_up(following) or _YOU_GIVE.search(text)
    otherwise = Says.COLLECTED if is_used else _affirmed(affirmative)
    for clause in clauses:
        for mention in (mention for mention in mentions if clause.holds(mention.end - 1)):
            if says := _in_clause(mention, clause, mentions, text, otherwise):
                yield mention, says


def _affirmed(text: str) -> Says | None:
    if pattern(*_PRACTICES).search(text):
        return Says.COLLECTED
    return None if pattern("mentions.contacting").search(text) else Says.LISTED


def _is_taken_up(following: str) -> bool:
    """As in "We never store your address. It is used to find a shop"."""
    opening = " ".join(following.split()[:8])
    used = _REFERS_BACK.match(opening) and pattern("verbs.collecting").search(opening)
    return bool(used) and not negations(opening)


def _negation(clause: PolicyClause) -> re.Match[str] | None:
    """None for "if you do not give your address", which negates nothing that the skill does."""
    found = negations(clause.text)
    supposed = clause.subject == "you" and pattern("negation.conditions").match(clause.text.strip())
    return found[0] if found and not supposed else None


def _in_clause(
    mention: PolicyMention,
    clause: PolicyClause,
    mentions: list[PolicyMention],
    sentence: str,
    otherwise: Says | None,
) -> Says | None:
    """`otherwise` is what the affirmative part of the sentence says."""
    negation = _negation(clause)
    if negation is None:
        return otherwise
    if mention.end <= negation.start() and _verbs(clause.text, 0, negation.start()):
        return Says.COLLECTED  # "we collect your name, not your email"
    named = [other for other in mentions if other.data_type]
    exception = _exception(sentence, clause, negation.start(), named)
    if mention.start in exception:
        return Says.COLLECTED
    verbs = _negated_verbs(clause, negation)
    if verbs and exception and not any(other.start in exception for other in named):
        return Says.COLLECTED  # "not without your consent": so with it
    if not verbs or _denies_a_purpose(verbs, clause, mention):
        return Says.COLLECTED if otherwise is Says.COLLECTED else None
    return None if pattern("negation.limits").search(sentence) else Says.NOT_COLLECTED


def _exception(
    sentence: str, clause: PolicyClause, negated_at: int, named: list[PolicyMention]
) -> range:
    """The offsets of the words that are excepted from a negation."""
    for marker in pattern("negation.exceptions").finditer(without_idioms(sentence)):
        if marker[0].lower() in ("but", "only"):
            # These except a data type ("nothing but your name"), or else begin a new clause.
            inside = marker.start() > negated_at and clause.holds(marker.start())
            if not (inside and any(other.start > marker.start() for other in named)):
                continue
        if marker.start() > negated_at:
            return range(marker.start(), len(sentence))
        subject = _OUR_SUBJECT.search(sentence, marker.end(), negated_at)
        return range(marker.start(), subject.start() if subject else negated_at)
    return range(0)


def _negated_verbs(clause: PolicyClause, negation: re.Match[str]) -> list[re.Match[str]]:
    """The collecting verbs that the clause denies of the skill or its developer."""
    is_users_deed = clause.subject in ("you", "users") and not clause.passive
    if is_users_deed or pattern("negation.other_subjects").fullmatch(clause.subject):
        return []
    text = clause.text
    verbs = _verbs(text, negation.end(), len(text))
    if negation[0].lower() in ("no", "none", "nothing", "neither", "zero") or not verbs:
        verbs = _verbs(text, 0, negation.start()) or verbs  # "collects no data"
    elif not _leads_to_verb(text[negation.end() : verbs[0].start()]):
        return []  # "does not apply to data collected by others"
    return [verb for verb in verbs if pattern("verbs.collecting").fullmatch(verb[0])]


def _denies_a_purpose(
    verbs: list[re.Match[str]], clause: PolicyClause, mention: PolicyMention
) -> bool:
    """As "we do not use your email for advertising" does, which leaves collection open."""
    only_use = all(pattern("verbs.using").fullmatch(verb[0]) for verb in verbs)
    return only_use and bool(_PURPOSE.search(clause.text, max(mention.end, verbs[-1].end())))


def _leads_to_verb(gap: str) -> bool:
    ends_in_joint = gap.rstrip().lower().endswith((",", " or", " nor"))
    return ends_in_joint or not pattern("negation.fillers").sub("", gap).strip(" ,")


def _verbs(text: str, start: int, end: int) -> list[re.Match[str]]:
    """The first verb about data, and those joined to it: "collect, store or share"."""
    run: list[re.Match[str]] = []
    for verb in pattern(*_PRACTICES).finditer(text, start, end):
        if _NOT_OUR_VERB.search(text[max(verb.start() - 10, 0) : verb.start()]):
            continue
        if run and not _joins(text[run[-1].end() : verb.start()]):
            break
        run.append(verb)
    return run


def _joins(gap: str) -> bool:
    words = gap.replace(",", " , ").replace("/", " / ").lower().split()
    return len(words) <= 7 and any(word in (",", "/", "or", "and", "nor") for word in words)
