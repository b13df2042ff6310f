"""Which language a text is in: the one in which its words cost least (naive Bayes).

A word costs nothing in the language where it is most frequent, and elsewhere the more, the rarer
it is. A word that the table lacks is costed by its spelling.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby, repeat

from skillsleuth.corpora import packs, word_costs
from skillsleuth.language.scripts import LATIN, MARKS, OPTIONAL_MARKS, UNSPACED

UNKNOWN = "und"  # the language of a script that the table lacks
MOST_COST = 10  # of one word, which may be borrowed or misspelt

# How far a language must lead the expected one, in nats.
_LIKELY = 5
CLEAR = 12  # more than any one word
_WITHOUT_PACK = 4  # more for these, since few skills are in them
_NAME_WEIGHT = 0.3
_SPELLING_WEIGHT = 0.4  # a word's pieces overlap, so their evidence is not independent
_MOST_READ = 2000  # characters, at the start of a text and again in its middle

_OPTIONAL = re.compile(f"[{OPTIONAL_MARKS}\u00ad]")
_NO_WORDS = re.compile(r"(?<!\S)\S{0,200}?(?:://|@|www\.|\.com\b)[!-~]*|\{\w{1,60}\}")
_WORD = re.compile(
    rf"(?!.-)[{LATIN}]{{1,40}}(?:'[a-z]{{1,2}}\b)?"  # not the first letter of "e-mail"
    rf"|[{UNSPACED}]{{1,2}}"
    rf"|(?:[^\W\d_{LATIN}{UNSPACED}]|[{MARKS}]){{1,40}}"
)
_QUOTED = re.compile(r"""(["“„«「][^"“”«»「」]{1,200}["“”»」]|(?<!\w)'[^']{2,80}'(?!\w))""")
_STOP = re.compile(r"[.!?\n]\s")
_IS_LATIN = re.compile(f"[{LATIN}]")


def identify(text: str, expected: str = packs.DEFAULT_LANGUAGE) -> str:
    """The `expected` language, unless the text is likelier in another, which may have no pack."""
    return other_language(text, expected, _LIKELY) or expected


def may_be_in(language: str, text: str) -> bool:
    """False only on clear signs of another language: a name or a greeting is not enough."""
    return not other_language(text, language)


def is_plainly_in(language: str, text: str, lead: float = 0) -> bool:
    """False for a short text that could as well be in another language that has a pack."""
    totals = dict(zip(word_costs.languages(), _totals(*_costs(text)), strict=True))
    rivals = (totals[other] for other in packs.languages() if other != language and other in totals)
    leads = language in totals and totals[language] + lead < min(rivals)
    return leads and may_be_in(language, text)


@lru_cache(maxsize=4096)
def other_language(text: str, expected: str, lead: float = CLEAR) -> str:
    """The language that fits the text better than the expected one, by this lead; else empty."""
    known = word_costs.languages()
    if expected not in known:
        return ""
    at = known.index(expected)
    # Most texts are as expected, and this shows it quickly.
    if len(text) < _MOST_READ and sum(map(_most_lead, text.split(), repeat(at))) <= lead:
        return ""
    totals = _totals(*_costs(text))
    rivals = zip(totals, _handicaps(packs.languages()), known, strict=True)
    cost, best = min((total + handicap, language) for total, handicap, language in rivals)
    return best if totals[at] - cost > lead and best != expected else ""


def written_words(text: str) -> list[str]:
    """In an unspaced script, every two characters count as one."""
    return _WORD.findall(text)


def pieces(word: str) -> Iterator[str]:
    """Every three Latin letters, the word's ends included. Other letters tell enough singly."""
    yield from (letter for letter in word if not letter.isascii())
    if _IS_LATIN.match(word):
        yield from (f"_{word}_"[at : at + 3] for at in range(len(word)))


@lru_cache(maxsize=1 << 15)
def _most_lead(token: str, at: int) -> float:
    """The most that it can add to another language's lead over this one, as a word or a name."""
    leads = (c[at] - min(c[:at] + c[at + 1 :]) for kind in _costs(token) for c in kind)
    return sum(max(lead, _NAME_WEIGHT * lead) for lead in leads)


def _costs(text: str) -> tuple[list[bytes], list[bytes]]:
    """Those of the text's own words, and those of what may be a name, a title or a quotation."""
    if len(text) > 2 * _MOST_READ:
        text = f"{text[:_MOST_READ]} {text[len(text) // 2 :][:_MOST_READ]}"
    if not text.isascii():
        text = _OPTIONAL.sub("", unicodedata.normalize("NFKC", text)).replace("’", "'")
    if "@" in text or "/" in text or "{" in text or "www." in text or ".com" in text:
        text = _NO_WORDS.sub(" ", text)
    parts = _QUOTED.split(text.lower() if text.isupper() else text)
    if len(parts) > 1 and not _WORD.search("".join(parts[::2])):
        parts = [" ".join(parts)]
    plain: list[str] = []
    names = written_words(" ".join(parts[1::2]))
    for sentence in _STOP.split(" ".join(parts[::2])):
        # "Ha ha ha" is no more Italian than "ha".
        runs = groupby(written_words(sentence), str.casefold)
        for at, word in enumerate(next(run) for _, run in runs):
            is_name = word[0].isupper() and (at or word[1:2].isupper())
            (names if is_name else plain).append(word)
    return list(map(_word_costs, plain)), list(map(_word_costs, names))


@lru_cache(maxsize=1 << 15)
def _word_costs(word: str) -> bytes:
    word = word.casefold()
    if listed := word_costs.costs(word):
        return listed
    found = list(filter(None, (word_costs.costs(word_costs.PIECE + p) for p in pieces(word))))
    is_latin = _IS_LATIN.match(word)
    if not found:
        return bytes(
            0 if is_latin or language == UNKNOWN else MOST_COST
            for language in word_costs.languages()
        )
    sums = _sums(found)
    least, weight = min(sums), _SPELLING_WEIGHT if is_latin else 1
    return bytes([min(round((each - least) * weight), MOST_COST) for each in sums])


def _totals(plain: Sequence[bytes], names: Sequence[bytes]) -> list[float]:
    return [a + _NAME_WEIGHT * b for a, b in zip(_sums(plain), _sums(names), strict=True)]


def _sums(costs: Sequence[bytes]) -> list[int]:
    return list(map(sum, zip(*costs, strict=True))) or [0] * len(word_costs.languages())


@cache
def _handicaps(with_pack: tuple[str, ...]) -> list[int]:
    return [0 if language in with_pack else _WITHOUT_PACK for language in word_costs.languages()]
