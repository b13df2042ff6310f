"""Seeded random grammars, against brute force and against PocketSphinx."""

import re
from collections import defaultdict

import pytest
from pocketsphinx import Jsgf, LogMath

from skillsleuth.model.grammar import CoverMethod
from tests.support import grammars as brute
from tests.support.grammars import cover_text, messages, random_rules, write

SEEDS = range(120)


def dialect_for(rules, seed):
    dialects = [name for name in ("jsgf", "bnf", "abnf", "xml") if brute.writable(rules, name)]
    return dialects[seed % len(dialects)]


def assert_parses_and_covers(rules, cover):
    reached = {0}
    for test in cover.tests:
        readings = brute.goal_sets_of(rules, test.sentence)
        assert readings, f"{test.sentence!r} does not parse"
        reached = {goals | more for goals in reached for more in readings}
    assert brute.all_goals(rules) in reached


@pytest.mark.parametrize("seed", SEEDS)
def test_the_cover_parses_is_complete_and_is_as_small_as_brute_force_finds(seed):
    rules = random_rules(seed, recursion=seed % 3 > 0)
    cover = cover_text(write(rules, dialect_for(rules, seed)))

    assert_parses_and_covers(rules, cover)
    assert len(cover.tests) == brute.fewest_sentences(rules)
    assert cover.optimal
    assert cover.sentences == (
        "infinite" if brute.is_infinite(rules) else len(brute.readings(rules))
    )


@pytest.mark.parametrize("seed", SEEDS[:60])
def test_lewis_method_is_complete_and_claims_optimal_only_when_it_is(seed):
    rules = random_rules(seed)
    cover = cover_text(write(rules, "xml"), method=CoverMethod.LEWIS)

    assert_parses_and_covers(rules, cover)
    assert cover.lower_bound == brute.fewest_sentences(rules)
    assert cover.optimal == (len(cover.tests) == cover.lower_bound)


@pytest.mark.parametrize("seed", SEEDS[:80])
def test_a_conflict_is_named_if_and_only_if_there_is_one(seed):
    rules = random_rules(seed, recursion=False, tags=True, words=("go", "up"))
    meanings = defaultdict(set)
    for words, tags in brute.readings(rules):
        meanings[" ".join(words)].add(" ".join(tags))
    cover = cover_text(write(rules, "xml"))

    named = {re.match(r'"(.*?)"', message)[1] for message in messages(cover, "conflict")}
    conflicting = {sentence for sentence, found in meanings.items() if len(found) > 1}
    assert named <= conflicting
    assert bool(named) == bool(conflicting)
    assert cover.sentences == len(meanings)
    assert cover.tests
    assert all((test.translation or "") in meanings[test.sentence] for test in cover.tests)


@pytest.mark.parametrize("seed", SEEDS[:25])
def test_padding_reaches_the_size_or_the_whole_language(seed):
    rules = random_rules(seed, recursion=False)
    language = {" ".join(words) for words, _ in brute.readings(rules)} - {""}
    cover = cover_text(write(rules, "xml"), at_least=12)

    said = {test.sentence for test in cover.tests} - {""}
    assert said <= language
    assert len(said) == min(12, len(language))


def sphinx_accepts(path, rule):
    jsgf = Jsgf(str(path))
    return jsgf.build_fsg(jsgf.get_rule(rule), LogMath(), 1.0).accept


@pytest.mark.parametrize("seed", SEEDS[:60])
def test_pocketsphinx_accepts_the_sentences_made_from_jsgf(seed, tmp_path):
    # PocketSphinx has only right recursion, so rules here repeat but do not recur.
    rules = random_rules(seed, recursion=False, tags=True)
    text = write(rules, "abnf").removeprefix(brute.ABNF + "root $r0;\n")
    text = re.sub(r"<(\d)-2>", lambda match: "*++"[int(match[1])], text)
    text = brute.JSGF + "public " + re.sub(r"\$(r\d)", r"<\1>", text)
    (tmp_path / "main.gram").write_text(text)
    accept = sphinx_accepts(tmp_path / "main.gram", "main.r0")

    cover = cover_text(text, at_least=8)
    assert cover.tests
    assert [test.sentence for test in cover.tests if not accept(test.sentence)] == []
    assert not accept("stop")


def test_pocketsphinx_accepts_weights_and_right_recursion(tmp_path):
    text = brute.JSGF + (
        "public <order> = <dish> | <dish> and <order>;\n"
        "<dish> = /3/ [hot] soup {soup} | /0.5/ <NULL> rice+;"
    )
    (tmp_path / "main.gram").write_text(text)
    accept = sphinx_accepts(tmp_path / "main.gram", "main.order")

    assert sum(accept(test.sentence) for test in cover_text(text, at_least=30).tests) == 30
    assert not accept("soup and")
