"""Whether two answers say the same, and whether one is the answer that was expected."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations

from skillsleuth.corpora.answers import threshold
from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.language.embeddings import Embedder
from skillsleuth.language.text import sentences
from skillsleuth.model.chatbot_test import ANOTHER_ANSWER, OR
from skillsleuth.phrasing.answers.facts import Facts, disagreement, facts_of


class Comparer:
    def __init__(self, embedder: Embedder, locale: str = DEFAULT_LANGUAGE) -> None:
        self._embedder = embedder
        self.facts_of = partial(facts_of, locale=locale)

    def difference(self, one: str, other: str, least: float | None = None) -> str:
        """How the other answer differs; empty if it says the same, perhaps in other words."""
        ours, theirs = self.facts_of(one), self.facts_of(other)
        if one == other or (ours.words and ours.words == theirs.words):
            return ""
        first, second = self._embedder.embed(_without_shared_prompt(one, other))
        cosine = float(first @ second)
        if cosine >= threshold("related") and (detail := disagreement(ours, theirs)):
            return detail
        return "" if cosine >= (least or threshold("same")) else ANOTHER_ANSWER

    def departure(self, known: Sequence[str], answer: str) -> str:
        """How an answer differs from all that one question has been given; empty if it does not."""
        if _differs_only_as_they_do(list(map(self.facts_of, known)), self.facts_of(answer)):
            return ""
        differences = [self.difference(text, answer) for text in dict.fromkeys(known)]
        if not all(differences):
            return ""
        return next((each for each in differences if each != ANOTHER_ANSWER), ANOTHER_ANSWER)

    def unseen_share(self, known: Sequence[str]) -> float:
        """The Good-Turing estimate of how often the question would get an answer not yet seen."""
        alone = (self.departure([*known[:i], *known[i + 1 :]], known[i]) for i in range(len(known)))
        return sum(map(bool, alone)) / len(known)

    def is_expected(self, expected: str, answer: str) -> bool:
        """It may be part of the answer, or the whole of it in other words."""
        given = self.facts_of(answer)
        return any(
            _holds(given, self.facts_of(option))
            or (_has_details(given, self.facts_of(option)) and not self.difference(option, answer))
            for option in expected.split(OR)
        )


def _without_shared_prompt(*answers: str) -> list[str]:
    """An "Anything else?" on both would make any two short answers look alike."""
    said = list(map(sentences, answers))
    prompts = {
        sentence for sentence in set(said[0]) & set(said[1]) if sentence.endswith(("?", "؟"))
    }
    rest = [" ".join(each for each in answer if each not in prompts) for answer in said]
    return rest if all(rest) else list(answers)


def _holds(answer: Facts, part: Facts) -> bool:
    wanted = part.content or frozenset(part.words)
    is_there = wanted <= {*answer.words} or _is_unspaced_part(answer, part)
    if not (wanted and is_there):
        return False
    if part.is_negative:
        return answer.is_negative
    return not wanted & answer.denied and _in_order(part.numbers, answer.numbers)


def _is_unspaced_part(answer: Facts, part: Facts) -> bool:
    """Chinese and Japanese put no space around a word."""
    text = "".join(part.words)
    return any(character >= "\u2e80" for character in text) and text in "".join(answer.words)


def _in_order(wanted: Sequence[str], numbers: Sequence[str]) -> bool:
    rest = iter(numbers)
    return all(number in rest for number in wanted)


def _has_details(answer: Facts, expected: Facts) -> bool:
    return {*expected.numbers, *expected.names} <= {*answer.words}


def _differs_only_as_they_do(known: Sequence[Facts], answer: Facts) -> bool:
    """A number that changes when the same question is asked again, as a ticket's does, is free."""
    alike = [facts.numbers for facts in known if facts.frame == answer.frame]
    if not any(one != other for one, other in combinations(alike, 2)):
        return False
    return all(
        len({*seen}) > 1 or number in seen
        for number, *seen in zip(answer.numbers, *alike, strict=True)
    )
