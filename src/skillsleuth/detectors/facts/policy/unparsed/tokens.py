"""A sentence as the roles of its words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from skillsleuth.corpora.policy_words import Entry, Lexicon, Role
from skillsleuth.detectors.facts.policy.mentions import PolicyMention
from skillsleuth.language.scripts import MARKS, UNSPACED

VERBS = frozenset({Role.COLLECT, Role.USE, Role.KEEP})
BLANKETS = frozenset({Role.PERSONAL, Role.DATA, Role.NOTHING})
OBJECTS = BLANKETS | {Role.TYPE}
NEGATIONS = frozenset({Role.NOT, Role.NO, Role.NOTHING})

_PUNCTUATION = (
    (re.compile(r"[\w.+]{1,64}@[a-z0-9. ]{0,40}?\.[a-z]{2,}|\d[\d ()/]{4,20}\d"), Role.VALUE),
    (re.compile(r"[,、،(]"), Role.COMMA),
    (re.compile(r"[/&・]"), Role.AND),
    (re.compile(r"[;؛]"), Role.BUT),
    (re.compile(r":"), Role.COLON),
)
_DASH = re.compile(r" [-–—] ")
_QUOTED = re.compile(r'["„«「『][^"„«»「」『』]{1,40}["»」』]')
_UNKNOWN_WORD = re.compile(rf"[{UNSPACED}]{{1,4}}|[\w{MARKS}]+")
_BESIDE_DATA = VERBS | NEGATIONS | BLANKETS | {Role.YOUR, Role.HELD, Role.EXCEPT, Role.BUT}


@dataclass(frozen=True, slots=True, eq=False)
class Token:
    role: Role
    mention: PolicyMention | None = None
    ambiguous: bool = False


def has(tokens: Iterable[Token], *roles: Role) -> bool:
    return any(token.role in roles for token in tokens)


def count(tokens: Iterable[Token], role: Role) -> int:
    return sum(token.role is role for token in tokens)


def tokens_of(sentence: str, lexicon: Lexicon) -> list[Token]:
    """Without fillers. A word for data that is not the user's, or not all of it, has no mention."""
    found = list(_tagged(lexicon.plain(_DASH.sub(": ", sentence)), lexicon))
    kept = [
        Token(Role.UNKNOWN if token.role is Role.TYPE else token.role)
        if token.mention and not _is_meant(found, at, lexicon)
        else token
        for at, token in enumerate(found)
    ]
    return [token for token in kept if token.role not in (Role.FILLER, Role.OF, Role.IGNORE)]


def is_plainly_data(tokens: Sequence[Token], token: Token) -> bool:
    """A word such as "name" needs an owner, a verb or other data beside it."""
    if not token.ambiguous:
        return True
    at = tokens.index(token)
    before, after = tokens[max(at - 1, 0) : at], tokens[at + 1 : at + 2]
    if has([*before, *after], *_BESIDE_DATA) or has(before, Role.COLON):
        return True
    near = tokens[max(at - 3, 0) : at + 4]
    return len(types_in(near)) > 1 or has(near, Role.YOUR, *VERBS)


def types_in(tokens: Iterable[Token]) -> set[str]:
    return {t.mention.data_type for t in tokens if t.mention and t.mention.data_type}


def _tagged(text: str, lexicon: Lexicon) -> Iterator[Token]:
    """The longest match wins, so that "IP address" is not also an address."""
    patterns = (*lexicon.patterns, *((pattern, Entry(role)) for pattern, role in _PUNCTUATION))
    matches = [(*m.span(), entry) for pattern, entry in patterns for m in pattern.finditer(text)]
    free, chosen = [True] * len(text), []
    for start, end, entry in sorted(matches, key=lambda match: match[0] - match[1]):
        if start < end and all(free[start:end]):
            free[start:end] = [False] * (end - start)
            chosen.append((start, end, entry))
    # Unknown words in quotation marks are a name, as a rule the skill's.
    text, done = _QUOTED.sub(lambda name: " " * len(name[0]), text), 0
    for start, end, entry in sorted(chosen, key=lambda match: match[0]):
        yield from (Token(Role.UNKNOWN) for _ in _UNKNOWN_WORD.finditer(text, done, start))
        mention = PolicyMention(entry.data_type, start, end, entry.coarse)
        yield Token(entry.role, mention if entry.role in OBJECTS else None, entry.ambiguous)
        done = end
    yield from (Token(Role.UNKNOWN) for _ in _UNKNOWN_WORD.finditer(text, done))


def _is_meant(tokens: list[Token], at: int, lexicon: Lexicon) -> bool:
    token = tokens[at]
    if token.role is Role.NOTHING:
        return True
    sides = tokens[max(at - 6, 0) : at][::-1], tokens[at + 1 : at + 7]
    before, after = ([t.role for t in side if t.role is not Role.FILLER] for side in sides)
    # Whose it is comes after a noun, or before it where verbs come last.
    owner = before if lexicon.verb_last else after
    is_anothers = owner[:1] == [Role.OF] and not {Role.YOUR, *VERBS} & set(owner[1:2])
    if token.role is Role.TYPE:
        is_filled_in = Role.VALUE in after[:2] and Role.COMMA not in after[:1]
        return not is_filled_in and not (token.ambiguous and is_anothers)
    beside = {*(before[1:2] if before[:1] == [Role.OF] else before[:1]), *after[:1]}
    if beside & {Role.NARROW, Role.HELD, Role.FOLLOWING} or Role.WHICH in after[:1] or is_anothers:
        return False
    # "Data" is all data only when nothing qualifies it, as in "payment data".
    touching = [side[0] for side in sides if side]
    return token.role is Role.PERSONAL or not has(touching, Role.UNKNOWN, Role.TYPE)
