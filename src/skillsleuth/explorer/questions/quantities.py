"""Replies that are worked out rather than quoted: ranges, sums and spellings."""

import math
import re
from collections.abc import Callable
from fractions import Fraction
from functools import cache

from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.explorer.questions.tokens import Token, read_passage
from skillsleuth.explorer.questions.understanding import CandidateReply
from skillsleuth.language.cues import NUMBER, cue, folded
from skillsleuth.language.numbers import parse_number

# A range of up to this many values is a menu, and each may lead somewhere else.
SMALL_RANGE = 6

_LONGEST_NUMBER = 7  # words
_DASHED_RANGE = re.compile(rf"{NUMBER} ?[-–~〜] ?{NUMBER}")
_SIGNS = {"+": r"\+", "-": "-", "*": "[x×*]", "/": "[÷/]"}
_NAMED_SUMS: dict[str, Callable[..., Fraction | float]] = {
    "add": lambda first, second: first + second,
    "multiply": lambda first, second: first * second,
    "root": math.sqrt,
    "half": lambda number: Fraction(number, 2),
    "double": lambda number: 2 * number,
    "square": lambda number: number**2,
    "cube": lambda number: number**3,
}


def number_range(text: str, language: str = DEFAULT_LANGUAGE) -> tuple[int, int] | None:
    # "Between one and twenty" is, word for word, how some languages say twenty-one.
    for across_and in (True, False):
        plain = _in_digits(text, language, across_and=across_and)
        for match in (*cue("range", language).finditer(plain), *_DASHED_RANGE.finditer(plain)):
            low, high = _numbers(match)
            if low < high:
                return low, high
    return None


def range_replies(low: int, high: int) -> list[CandidateReply]:
    """The middle comes first, since it is the best opening in a guessing game."""
    others = range(low, high + 1) if high - low < SMALL_RANGE else (low, high)
    values = dict.fromkeys([(low + high) // 2, *others])
    return CandidateReply.each(map(str, values), f"in the range {low} to {high}")


def letter_replies(text: str, language: str = DEFAULT_LANGUAGE) -> list[CandidateReply]:
    if not (match := cue("letter_range", language).search(text)):
        return []
    first, last = (letter for letter in match.groups() if letter)
    why = f"in the range {first} to {last}"
    return [CandidateReply(chr(code).lower(), why) for code in range(ord(first), ord(last) + 1)]


def worked_answers(question: str, language: str) -> list[CandidateReply]:
    """The right answer to a sum or a spelling, then a wrong one, which leads elsewhere."""
    if match := cue("spelling", language).search(question):
        letters = match[1].lower()
        return [
            CandidateReply(" ".join(letters), "the spelling"),
            CandidateReply(" ".join(letters[:-1]), "a wrong spelling, on purpose"),
        ]
    plain = _in_digits(question, language, across_and=True)
    if not any(map(str.isdecimal, plain)):
        return []
    if (value := _chain(plain, language)) is None and (value := _named(plain, language)) is None:
        return []
    right = str(value) if value.denominator == 1 else str(round(float(value), 2))
    return [
        CandidateReply(right, "the answer to the sum"),
        CandidateReply(str(math.floor(value) + 1), "a wrong answer, on purpose"),
    ]


def _in_digits(text: str, language: str, *, across_and: bool) -> str:
    passage = read_passage(text, language, is_sure=True)
    text, tokens = passage.text, passage.tokens

    def value(run: list[Token]) -> int | None:
        return parse_number(text[run[0].start : run[-1].end], language) if run else None

    pieces, done = [], 0
    for at, token in enumerate(tokens):
        if token.start < done or not (token.is_a("article") or value([token]) is not None):
            continue
        run = tokens[at : at + 1]
        for end in range(at + 1, min(at + _LONGEST_NUMBER, len(tokens))):
            if value(tokens[end : end + 1]) is None:
                # Not the "and" of "one hundred and two hundred".
                is_pair = (value(tokens[end + 2 : end + 3]) or 0) >= 100
                if not (across_and and tokens[end].is_a("and")) or is_pair:
                    break
            elif value(tokens[at : end + 1]) is not None:
                run = tokens[at : end + 1]
        if (number := value(run)) is not None:
            pieces += [text[done : token.start], str(number)]
            done = run[-1].end
    return folded("".join(pieces) + text[done:])


def _numbers(match: re.Match[str]) -> list[int]:
    return [int(group) for group in match.groups() if group]


def _chain(question: str, language: str) -> Fraction | None:
    """Such as "2 plus 3 times 4", with the usual precedence."""
    step = _step(language)
    for first in re.finditer(NUMBER, question):
        terms, end = [Fraction(first[0])], first.end()
        while match := step.match(question, end):
            sign = next(sign for sign, said in zip(_SIGNS, match.groups(), strict=False) if said)
            operand, end = int(match[len(_SIGNS) + 1]), match.end()
            if sign in "+-":
                terms.append(Fraction(operand if sign == "+" else -operand))
            elif sign == "*" or operand:
                terms[-1] *= operand if sign == "*" else Fraction(1, operand)
            else:
                return None
        if end > first.end():
            total = sum(terms, Fraction(0))
            return total if abs(total) < 10**15 else None
    return None


@cache
def _step(language: str) -> re.Pattern[str]:
    signs = (f"({mark}|{cue(sign, language, 'sums').pattern})" for sign, mark in _SIGNS.items())
    return re.compile(rf" ?(?:{'|'.join(signs)}) ?{NUMBER}", re.IGNORECASE)


def _named(question: str, language: str) -> Fraction | None:
    for name, work_out in _NAMED_SUMS.items():
        if match := cue(name, language, "sums").search(question):
            return Fraction(work_out(*_numbers(match)))
    return None
