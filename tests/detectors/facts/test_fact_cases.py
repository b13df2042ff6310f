"""For every kind of fact and every topic: a hit, a rephrased hit and a near miss."""

from collections import Counter
from pathlib import Path

import pytest

from skillsleuth.corpora.facts import lines
from skillsleuth.corpora.rules import topic_clauses
from skillsleuth.detectors.facts import FactFinder, FactKind
from skillsleuth.language.identify import identify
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
def finder(engines):
    return FactFinder(engines)


@pytest.mark.parametrize(("kind", "detail", "source", "hit", "text"), CASES)
def test_case(finder, kind, detail, source, hit, text):
    (found,) = finder.find([text], source, identify(text))
    details = [fact.detail for fact in found.facts if fact.kind == kind]
    assert bool(details) == hit
    if hit and detail:
        assert detail in details


def test_every_kind_and_topic_has_two_hits_and_a_near_miss():
    counts = Counter((name, hit) for *names, _, hit, _ in CASES for name in names)
    thin = [n for n in (*FactKind, *topic_clauses()) if counts[n, True] < 2 or counts[n, False] < 1]
    assert thin == []
