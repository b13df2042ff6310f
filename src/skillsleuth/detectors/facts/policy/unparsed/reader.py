"""A policy's claims, sentence by sentence: lists take the sense of the words that lead in."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from skillsleuth.corpora.policy_words import Lexicon, Role, lexicon
from skillsleuth.detectors.facts.policy.mentions import PolicyMention
from skillsleuth.detectors.facts.policy.statements import BULLET, MAX_STATEMENT, lines
from skillsleuth.detectors.facts.policy.unparsed.clauses import ITEM_WORDS
from skillsleuth.detectors.facts.policy.unparsed.sentence import read_sentence
from skillsleuth.detectors.facts.policy.unparsed.tokens import (
    BLANKETS,
    NEGATIONS,
    VERBS,
    Token,
    count,
    has,
    is_plainly_data,
    tokens_of,
    types_in,
)
from skillsleuth.detectors.facts.policy.verdicts import Claim, Says
from skillsleuth.language.text import sentences

_STOPS = (".", "!", "。", "।")
_COUNTER = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class _Sentence:
    """`bullet` is the kind of mark that its line begins with, if any."""

    text: str
    tokens: list[Token]
    bullet: str

    @property
    def is_question(self) -> bool:
        return self.text.endswith(("?", "؟"))

    @property
    def has_verb(self) -> bool:
        return has(self.tokens, *VERBS, Role.HELD)


@dataclass(slots=True)
class _List:
    """`says` is what the lead-in says of each item. `bullet` is that of the first."""

    lead_in: str
    says: Says | None
    bullet: str | None = None


def unparsed_claims(text: str, language: str) -> Iterator[Claim]:
    words = lexicon(language)
    listing: _List | None = None
    previous, undecided = _Sentence("", [], ""), list[PolicyMention]()
    for sentence, following in pairwise([*_sentences(text, words), previous]):
        if previous.is_question:
            sentence = _answered(previous, sentence)
        if listing and not _is_item(sentence, listing):
            listing = None
        said = {} if sentence.is_question else _said(sentence, words, listing)
        leads_in = _leads_in(sentence, listing)
        if leads_in and not _is_complete(sentence) and types_in(following.tokens):
            # "Data we do not collect" denies only what it goes on to list.
            said = {mention: says for mention, says in said.items() if mention.data_type}
        is_item = listing and (sentence.bullet or not sentence.has_verb)
        quote = f"{listing.lead_in}: {sentence.text}" if listing and is_item else sentence.text
        yield from (Claim(mention, says, quote) for mention, says in said.items() if says)
        if _takes_up(sentence):
            both = f"{previous.text} {sentence.text}"
            yield from (Claim(mention, Says.COLLECTED, both) for mention in undecided)
        previous, undecided = sentence, [mention for mention in said if not said[mention]]
        if leads_in:
            listing = _List(sentence.text.rstrip(": ")[-MAX_STATEMENT // 3 :], _of(sentence, words))


def unparsed_practices(text: str, language: str) -> Iterator[str]:
    """The sentences that say what is done with data."""
    for sentence in _sentences(text, lexicon(language)):
        tokens = sentence.tokens
        named = [t for t in tokens if t.role is Role.TYPE and is_plainly_data(tokens, t)]
        is_data = named or has(tokens, *BLANKETS)
        is_denial = has(tokens, *NEGATIONS) and has(tokens, Role.PERSONAL)
        is_own = sentence.bullet or has(tokens, Role.YOUR) or len(named) > 1
        is_imprint = has(tokens, Role.CONTACT, Role.VALUE)
        if is_denial or (sentence.has_verb and is_data) or (named and is_own and not is_imprint):
            yield sentence.text


def _sentences(text: str, words: Lexicon) -> Iterator[_Sentence]:
    for line in lines(text):
        mark = BULLET.match(line)
        bullet = _COUNTER.sub("1", mark[0].strip()) if mark else ""
        for sentence in sentences(line[mark.end() :] if mark else line):
            # Work grows with the square of a sentence's words, and Japanese ones are short.
            width = MAX_STATEMENT * len(sentence) // len(sentence.encode())
            for piece in textwrap.wrap(sentence, width, break_on_hyphens=False):
                yield _Sentence(piece, tokens_of(piece, words), bullet)


def _answered(question: _Sentence, answer: _Sentence) -> _Sentence:
    """Makes one statement of "Do we collect your name? No"."""
    first, rest = answer.tokens[:1], answer.tokens[1:]
    if not has(first, Role.YES, *NEGATIONS) or (rest and rest[0].role is not Role.COMMA):
        return answer
    asked = [token for token in question.tokens if token.role is not Role.WHICH]
    if has(first, *NEGATIONS):
        asked.insert(0, Token(Role.NO) if types_in(asked) else first[0])
    tokens = [*asked, Token(Role.BUT), *rest[1:]]
    return _Sentence(f"{question.text} {answer.text}", tokens, answer.bullet)


def _said(
    sentence: _Sentence, words: Lexicon, listing: _List | None
) -> dict[PolicyMention, Says | None]:
    tokens = sentence.tokens
    read = read_sentence(tokens, words) if any(token.mention for token in tokens) else {}
    said = {}
    for at, token in enumerate(tokens):
        if token.mention is None:
            continue
        if token.role is not Role.TYPE:
            said[token.mention] = None if sentence.text.endswith(":") else read.get(token)
        elif listing and token not in read and not has(tokens, Role.VALUE):
            is_doubtful = count(tokens, Role.UNKNOWN) > ITEM_WORDS and not sentence.bullet
            is_denial = listing.says is Says.NOT_COLLECTED
            said[token.mention] = None if is_denial and is_doubtful else listing.says
        elif is_plainly_data(tokens, token) and not _is_developers(tokens, at):
            said[token.mention] = read[token] if token in read else _without_verb(tokens, at)
    return said


def _is_developers(tokens: list[Token], at: int) -> bool:
    """As in "write to this address"."""
    if has(tokens[max(at - 2, 0) : at + 2], Role.YOUR):
        return False
    signs = has(tokens, Role.CONTACT) + has(tokens, Role.VALUE)
    return signs > has(tokens, Role.COLLECT, Role.USE)


def _without_verb(tokens: list[Token], at: int) -> Says | None:
    """A policy names data because it is used, in a table or with a verb that the pack lacks."""
    is_label = has(tokens[:1], Role.TYPE) and has(tokens[1:2], Role.COLON)  # as in an imprint
    has_own_verb = count(tokens[at + 1 : at + 3], Role.UNKNOWN) == 2
    if is_label or (has(tokens, *NEGATIONS) and not has_own_verb):
        return None
    is_definition = has(tokens, Role.PERSONAL) and not has(tokens[:at], Role.COLON)
    return Says.LISTED if is_definition else Says.COLLECTED


def _takes_up(sentence: _Sentence) -> bool:
    """As the second sentence does in "We never store your address. It is used to find a shop"."""
    tokens = sentence.tokens
    if sentence.is_question or any(t.mention or has([t], Role.OTHERS, *NEGATIONS) for t in tokens):
        return False
    pairs = pairwise([*tokens, Token(Role.BUT)])
    return any(verb.role is Role.USE and then.role is not Role.UNKNOWN for verb, then in pairs)


def _leads_in(sentence: _Sentence, listing: _List | None) -> bool:
    tokens, is_open = sentence.tokens, not sentence.text.endswith(_STOPS)
    if sentence.text.endswith(":") or has(tokens, Role.FOLLOWING):
        return sentence.has_verb or (listing is None and has(tokens, Role.CONTACT, *BLANKETS))
    if not is_open or types_in(tokens) or _is_complete(sentence) or (listing and listing.bullet):
        return False
    return sentence.has_verb or (listing is None and has(tokens, Role.CONTACT))


def _is_complete(sentence: _Sentence) -> bool:
    """A denial of everything is no heading, even without a full stop."""
    tokens = sentence.tokens
    is_no_data = has(tokens, Role.NO) and has(tokens, Role.DATA)
    is_whole = is_no_data or has(tokens, Role.PERSONAL, Role.NOTHING)
    return is_whole and has(tokens, *NEGATIONS) and not sentence.is_question


def _of(lead_in: _Sentence, words: Lexicon) -> Says | None:
    """What a lead-in says of an item, found by reading it with one."""
    tokens = [token for token in lead_in.tokens if token.role is not Role.COLON]
    if has(tokens, Role.CONTACT) and not (has(tokens, Role.FOLLOWING) and has(tokens, *BLANKETS)):
        return None  # an imprint follows
    if not has(tokens, *NEGATIONS):
        return Says.COLLECTED if lead_in.has_verb or not has(tokens, Role.PERSONAL) else Says.LISTED
    if has(tokens[-3:], Role.EXCEPT):
        return Says.COLLECTED
    item = Token(Role.TYPE)
    return read_sentence([*tokens, Token(Role.COLON), item], words).get(item)


def _is_item(sentence: _Sentence, listing: _List) -> bool:
    tokens, is_first = sentence.tokens, listing.bullet is None
    if is_first:
        listing.bullet = sentence.bullet
    if has(tokens, Role.CONTACT) and not types_in(tokens):
        return False
    if listing.says is None and has(tokens, *BLANKETS) and not types_in(tokens):
        return False
    if listing.says is not Says.NOT_COLLECTED and sentence.bullet:
        return sentence.bullet == listing.bullet or bool(types_in(tokens))
    if sentence.bullet != listing.bullet:
        return False
    if sentence.bullet:
        return True
    if listing.says is Says.NOT_COLLECTED:
        return bool(types_in(tokens)) and not sentence.has_verb
    is_prose = sentence.has_verb or (sentence.text.endswith(_STOPS) and not is_first)
    return not is_prose or has(tokens[:4], Role.COLON)
