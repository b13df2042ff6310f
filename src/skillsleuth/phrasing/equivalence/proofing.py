"""Spelling and grammar that nobody would say. The seed's own are not held against a paraphrase."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product, takewhile

from rapidfuzz.distance import OSA

from skillsleuth.corpora.equivalence import meanings, wording
from skillsleuth.phrasing.equivalence.dictionary import Dictionary
from skillsleuth.phrasing.equivalence.judgement import Doubt
from skillsleuth.phrasing.equivalence.terms import PARTICLES, Command

_SHORTEST_TYPO = 4
_MOST_MISTYPED = 1 / 3
# Moving one phrase to the front or the back makes fewer new neighbours than this.
_SHUFFLED = 3
# "start game" is how people talk to a speaker.
_LONGEST_TERSE = 3


def misspellings(seed: Command, paraphrase: Command, dictionary: Dictionary) -> Iterator[Doubt]:
    lists = wording()
    before, after = seed.plain.split(), paraphrase.plain.split()
    new = [word for word in after if word not in before and not word[0].isdecimal()]
    run_together = set(map("".join, pairwise(before)))
    for word in new:
        if word in lists.empty or word in meanings():
            continue
        if len(word) == 1 or (word in run_together and not dictionary.is_listed(word)):
            yield Doubt("spelling", f'"{word}" is not a word')
        elif not dictionary.is_word(word):
            alike = (old for old in before if OSA.normalized_distance(old, word) <= _MOST_MISTYPED)
            if meant := next(alike, None) or dictionary.nearest(word):
                yield Doubt("spelling", f'"{word}" looks like a slip for "{meant}"')
            else:  # it may be rare, foreign or nonsense
                yield Doubt("unknown", f'"{word}" is not in the dictionary')
    # A slip may make another word: "quite" for "quiet".
    for old, word in product((word for word in before if word not in after), new):
        if OSA.distance(old, word) == 1 and _is_slip(old, word, dictionary):
            yield Doubt("spelling", f'"{word}" looks like a slip for "{old}"')


def _is_slip(old: str, new: str, dictionary: Dictionary) -> bool:
    lists = wording()
    if not dictionary.is_word(old) or {old, new} <= lists.empty | lists.light:
        return False
    related = set(dictionary.forms(old)) & set(dictionary.forms(new))
    synonyms = meanings().get(old, frozenset()) & meanings().get(new, frozenset())
    is_odd = not (dictionary.is_common(new) or new in lists.empty or new in lists.light)
    is_near = len(old) >= _SHORTEST_TYPO and old[0] == new[0]
    return (is_odd or is_near) and not (related or synonyms)


def bad_grammar(seed: Command, paraphrase: Command, dictionary: Dictionary) -> Iterator[Doubt]:
    original, marked = (_marked(command.plain, dictionary) for command in (seed, paraphrase))
    for slip in wording().slips:
        if (found := slip.search(marked)) and not slip.search(original):
            said = " ".join(word.partition("_")[0] for word in found[0].split())
            yield Doubt("grammar", f'nobody says "{said}"')
    before, after = seed.core.split(), paraphrase.core.split()
    if len(paraphrase.plain.split()) > _LONGEST_TERSE:
        for phrase in _noun_phrases(before, dictionary):
            if _is_bare(phrase, after, dictionary):
                yield Doubt("terse", f'"{phrase[-1]}" has lost its article')
    if paraphrase.plain != paraphrase.core:
        return  # a frame may change the order and the verb: "tell me what you can do"
    if _is_shuffled(before, after):
        yield Doubt("grammar", "the same words, shuffled")
    is_inflected = before[0] in dictionary.forms(after[0])[1:] and dictionary.ending(after[0])
    if is_inflected and before[1:] == after[1:]:
        yield Doubt("grammar", f'"{after[0]}" gives no command')


def _is_shuffled(before: Sequence[str], after: Sequence[str]) -> bool:
    if sorted(before) != sorted(after) or {before[-1], after[-1]} & set(PARTICLES):
        return False
    return len(set(pairwise(after)) - set(pairwise(before))) >= _SHUFFLED


def _marked(plain: str, dictionary: Dictionary) -> str:
    """As wording.toml's slips expect it."""
    empty = wording().empty
    endings = ((word, "" if word in empty else dictionary.ending(word)) for word in plain.split())
    return " ".join(f"{word}_{ending}" if ending else word for word, ending in endings)


def _noun_phrases(said: Sequence[str], dictionary: Dictionary) -> Iterator[list[str]]:
    """Those with an article and a singular noun, without the article."""
    lists = wording()
    ends = lists.empty | lists.qualifiers | lists.times
    for at, word in enumerate(said):
        if word in lists.articles:
            phrase = list(takewhile(lambda each: each not in ends, said[at + 1 :]))
            if phrase and dictionary.is_noun(phrase[-1]) and not dictionary.ending(phrase[-1]):
                yield phrase


def _is_bare(phrase: Sequence[str], said: Sequence[str], dictionary: Dictionary) -> bool:
    lists = wording()
    if phrase[-1] not in said:
        return False
    start = end = said.index(phrase[-1])
    while start and said[start - 1] in phrase:
        start -= 1
    if not start:
        return False
    governors = (lists.qualifiers - {"by", "via"}) | {"is", "me"}  # "by taxi" needs none
    is_object = said[start - 1] in governors or (start == 1 and dictionary.is_plain_verb(said[0]))
    return is_object and (end + 1 == len(said) or said[end + 1] in lists.qualifiers | {"of"})
