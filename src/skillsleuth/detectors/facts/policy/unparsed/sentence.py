"""What one sentence says of the data that it names."""

from collections.abc import Iterator
from itertools import dropwhile, takewhile

from skillsleuth.corpora.policy_words import Lexicon, Role
from skillsleuth.detectors.facts.policy.unparsed.clauses import Clause, negated_verbs, split_clauses
from skillsleuth.detectors.facts.policy.unparsed.tokens import (
    NEGATIONS,
    OBJECTS,
    VERBS,
    Token,
    count,
    has,
)
from skillsleuth.detectors.facts.policy.verdicts import Says

# The unknown words that a denial of collecting may hold, of one type and of all.
NAMED_DENIAL_WORDS = 3
WHOLE_DENIAL_WORDS = 2

_OPENS_DENIAL = VERBS | NEGATIONS | OBJECTS
_EXCEPTED = (Role.EXCEPT, Role.TYPE, Role.UNKNOWN)
_ENDS_EXCEPTION = VERBS | NEGATIONS | {Role.PERSONAL, Role.BUT}


def read_sentence(tokens: list[Token], lexicon: Lexicon) -> dict[Token, Says | None]:
    """None where data is only not stored or shared, or a denial is in doubt.

    Data that the sentence names without a verb or a negation is left out.
    """
    excepted, rest = _exceptions(tokens, lexicon)
    said: dict[Token, Says | None] = dict.fromkeys(excepted, Says.COLLECTED)
    for token, says in _read_clauses(split_clauses(rest, lexicon), lexicon):
        if said.get(token) is None:
            said[token] = says
    return said


def _exceptions(tokens: list[Token], lexicon: Lexicon) -> tuple[list[Token], list[Token]]:
    """The types in "except your name", and the rest. A marker that excepts no type stays."""
    left_out: set[Token] = set()
    phrase: list[Token] = []
    for token in [*(reversed(tokens) if lexicon.verb_last else tokens), Token(Role.BUT)]:
        if token.role is Role.EXCEPT or token.role in _ENDS_EXCEPTION:
            if has(phrase, Role.TYPE):
                left_out.update(t for t in phrase if t.role in _EXCEPTED)
            phrase = [token] if token.role is Role.EXCEPT else []
        elif phrase:
            phrase.append(token)
    excepted = [token for token in tokens if token in left_out and token.mention]
    return excepted, [token for token in tokens if token not in left_out]


def _read_clauses(clauses: list[Clause], lexicon: Lexicon) -> Iterator[tuple[Token, Says | None]]:
    verbs: list[Token] = []
    for at, clause in enumerate(clauses):
        objects = clause.objects or _shared_objects(clauses, at)
        if clause.has_verb:
            verbs = [token for token in clause.tokens if token.role in VERBS]
            negated = negated_verbs(clause, lexicon)
        elif clause.is_negated:  # "we collect your name, not your address"
            negated = verbs[-1:] if verbs and _is_elliptical(clause, clauses[at - 1]) else None
        elif has(clause.tokens, Role.HELD) or (verbs and clause.joint is Role.BUT):
            negated = []
        else:
            continue
        if has(clause.tokens, Role.HELD) and not has(negated or (), Role.COLLECT):
            yield from ((token, Says.COLLECTED) for token in objects)
        elif negated is None:
            yield from ((token, None) for token in objects)
        elif negated and (has(negated, Role.COLLECT) or set(verbs) <= set(negated)):
            yield from ((token, _denial(clauses, clause, negated, token)) for token in objects)
        else:
            yield from ((token, Says.COLLECTED) for token in objects)


def _is_elliptical(clause: Clause, previous: Clause) -> bool:
    continues_denial = previous.is_negated and clause.tokens[0].role is Role.NO
    return continues_denial or not has(clause.tokens, Role.UNKNOWN)


def _shared_objects(clauses: list[Clause], at: int) -> list[Token]:
    """Those of "we do not collect and never sell your name", or "it is not stored, only used"."""
    clause = clauses[at]
    if not clause.has_verb:
        return []
    previous = next((each for each in reversed(clauses[:at]) if each.objects), None)
    if clause.tokens[-1].role is not Role.UNKNOWN and not (previous and previous.object_first):
        for following in clauses[at + 1 :]:
            if following.joint not in (Role.AND, Role.COMMA) or following.object_first:
                break
            if following.objects and following.is_negated == clause.is_negated:
                return following.objects
    if previous is None:
        return []
    if clause.is_negated:
        is_bare = not has(clause.tokens, Role.UNKNOWN)
        is_shared = is_bare and (previous.is_negated or not previous.has_verb)
    else:  # "we collect no name that could be used to find you" takes nothing back
        is_shared = clause.joint is not Role.WHICH or not previous.has_verb
    return previous.objects if is_shared else []


def _denial(clauses: list[Clause], clause: Clause, verbs: list[Token], data: Token) -> Says | None:
    if not has(verbs, Role.COLLECT, Role.USE) or has(clause.core, Role.OTHERS):
        return None
    # A limit reaches the whole sentence, unless it belongs to another denial.
    at = clauses.index(clause)
    near = [
        token
        for place, each in enumerate(clauses)
        if place <= at or not each.is_negated or each.joint is Role.IF
        for token in each.tokens
    ]
    if has(near, Role.EXCEPT):  # "not without your consent": so with it
        return Says.COLLECTED
    is_use = not has(verbs, Role.COLLECT)
    if has(near, Role.LIMIT) or (is_use and has(near, Role.PURPOSE)):
        return None
    return Says.NOT_COLLECTED if _is_plain(clause.core, is_use, data) else None


def _is_plain(core: tuple[Token, ...], is_use: bool, data: Token) -> bool:
    """Words that the pack lacks may be a limit. Those before the denial are mostly its subject."""
    said = list(dropwhile(lambda token: token.role not in _OPENS_DENIAL, core))
    unknown = count(said, Role.UNKNOWN)
    if is_use:
        return not unknown
    if data.role is Role.TYPE:
        return unknown <= NAMED_DENIAL_WORDS
    trailing = takewhile(lambda token: token.role not in _OPENS_DENIAL, reversed(said))
    return unknown <= WHOLE_DENIAL_WORDS and not has(trailing, Role.UNKNOWN)
