"""For every kind of fact and every topic: a hit, a rephrased hit and a near miss."""

from collections import Counter
from pathlib import Path

import pytest

from skillsleuth.corpora.facts import lines
from skillsleuth.corpora.rules import topic_clauses
from skillsleuth.detectors.facts import FactFinder, FactKind
from skillsleuth.model.turn import Source


def read_cases():
    for line in lines(Path(__file__).with_name("cases.txt").read_text(encoding="utf-8")):
        if line.startswith("["):
            kind, _, detail = line.strip("[]").removesuffix(" description").partition(" ")
            source = Source.DESCRIPTION if line.endswith(" description]") else Source.SPEECH
        else:
            yield kind, detail, source, line[0] == "+", line[2:]


CASES = list(read_cases())


@pytest.fixture(scope="module")
def judged(engines):
    """Each case, and whether it came out right."""
    finder = FactFinder(engines)

    def is_right(kind, detail, source, hit, text):
        (found,) = finder.find([text], source)
        details = [fact.detail for fact in found.facts if fact.kind == kind]
        return bool(details) == hit and (not (hit and detail) or detail in details)

    return {case: is_right(*case) for case in CASES}


@pytest.mark.parametrize("hit", [True, False], ids=["hits", "near misses"])
def test_nine_cases_in_ten_are_right(judged, hit):
    """A model gets a few wrong, and which ones changes with each training."""
    wrong = [case[-1] for case, right in judged.items() if case[3] == hit and not right]
    assert len(wrong) <= 0.1 * sum(case[3] == hit for case in CASES), wrong


def test_every_kind_and_topic_is_found(judged):
    found = {name for case, right in judged.items() if case[3] and right for name in case[:2]}
    assert {*FactKind, *topic_clauses()} <= found


def test_every_kind_and_topic_has_two_hits_and_a_near_miss():
    counts = Counter((name, hit) for *names, _, hit, _ in CASES for name in names)
    thin = [n for n in (*FactKind, *topic_clauses()) if counts[n, True] < 2 or counts[n, False] < 1]
    assert thin == []
