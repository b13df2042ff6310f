import pytest

from skillsleuth.model.errors import InputError
from skillsleuth.model.grammar import CoverMethod
from tests.support.grammars import ABNF, JSGF, cover_text, messages, sentences, xml

NAMES = " | ".join(f"name{number}" for number in range(100))
# Lewis's method does not see that the long line, said again, takes three letters at once.
TRAP = "<<root>> = JUST <x> | <x> <x> <x> .\n<x> = A | B | C | D | E | F | G ."


def test_the_set_is_smaller_than_the_language_and_says_what_each_test_covers():
    cover = cover_text(JSGF + "public <a> = [please] (open | shut) the (door | gate | lid);")
    assert (cover.sentences, len(cover.tests), cover.optimal) == (12, 3, True)
    covered = [goal for test in cover.tests for goal in test.covers]
    assert {"a: with [please]", "a: without [please]", "a: shut", "a: lid"} < set(covered)
    assert len(covered) == 8


def test_sentences_are_counted_without_listing_them():
    cover = cover_text(ABNF + f"public $a = $name<1-40>; $name = {NAMES};")
    assert cover.sentences == sum(100**length for length in range(1, 41))
    assert len(cover.tests) == 3


@pytest.mark.parametrize(
    ("rules", "count"),
    [
        ("public <a> = [go] [GO] [go];", 4),
        ("public <a> = <b> | x; <b> = <a> | y;", 2),
        ("public <a> = x <NULL>*;", 1),
        ("public <a> = x | <VOID> y+;", 1),
        ("public <a> = x | <a> y;", "infinite"),
        ("public <a> = x | open <a> close;", "infinite"),
    ],
)
def test_only_distinct_sentences_count(rules, count):
    assert cover_text(JSGF + rules).sentences == count


def test_a_grammar_too_intricate_to_count_still_gets_its_cover():
    cover = cover_text(ABNF + "public $a = (x | y)<0-300> x (x | y)<300>;")
    assert (cover.sentences, len(cover.tests), cover.optimal) == (None, 2, True)


def test_recursion_is_used_to_put_everything_in_one_sentence():
    lines = " | ".join(f"w{number} <a>" for number in range(2_000))
    cover = cover_text(JSGF + f"public <a> = stop | {lines};")
    assert [len(set(test.sentence.split())) for test in cover.tests] == [2_001]


def test_a_long_chain_of_rules_does_not_overflow_the_stack():
    rules = "".join(f"<r{n}> = w <r{n + 1}>;" for n in range(1_200))
    cover = cover_text(JSGF + f"public {rules} <r1200> = a | b;")
    assert (cover.sentences, len(cover.tests)) == (2, 2)


def test_one_sentence_is_not_said_twice_if_that_can_be_helped():
    cover = cover_text(JSGF + "public <a> = red hat | (red | blue) (hat | cap);")
    assert sentences(cover) == ["blue hat", "red cap", "red hat"]


def test_lewis_method_reports_the_bound_that_it_misses():
    exact, lewis = cover_text(TRAP), cover_text(TRAP, method=CoverMethod.LEWIS)
    assert (len(exact.tests), exact.optimal) == (3, True)
    assert (len(lewis.tests), lewis.lower_bound, lewis.optimal) == (5, 3, False)


def test_lewis_method_seeks_unused_sentence_lines_from_the_bottom_up():
    text = """<<root>> = <sets> .
        <sets> = TAKE <thing> S | DROP <thing> S | WAIT S .
        <thing> = THE <tool> SS .
        <tool> = AXE SS | SAW SS ."""
    cover = cover_text(text, method=CoverMethod.LEWIS)
    assert [test.sentence for test in cover.tests] == ["DROP THE SAW", "TAKE THE AXE", "WAIT"]


def test_out_of_time_the_set_is_complete_but_not_called_optimal():
    cover = cover_text(TRAP, seconds=0)
    assert set("ABCDEFG") < {word for test in cover.tests for word in test.sentence.split()}
    assert cover.lower_bound <= 3 < len(cover.tests)
    assert not cover.optimal


def test_top_takes_the_heaviest_then_the_first_of_each_list():
    text = JSGF + "public <a> = call <who> | text <who> | stop; <who> = /1/ al | /1/ bo | /9/ cy;"
    cover = cover_text(text, top=2)
    assert sentences(cover) == ["call al", "stop", "text cy"]
    assert (cover.sentences, cover.shortened_lists) == (7, ("who: 2 of 3",))


def test_a_share_is_seeded_and_spares_short_lists():
    text = JSGF + f"public <a> = (call | text | ring) <who>; <who> = {NAMES};"
    first, again, other = (cover_text(text, share=10, seed=seed) for seed in (1, 1, 2))
    assert first == again != other
    assert len(first.tests) == 10
    assert {test.sentence.split()[0] for test in first.tests} == {"call", "text", "ring"}


def test_padding_follows_the_cover_and_is_all_new():
    text = JSGF + "public <a> = go+ {went};"
    cover = cover_text(text, at_least=100)
    assert (cover.cover_size, len(set(sentences(cover))), cover.optimal) == (1, 100, True)
    assert {(test.translation, test.covers) for test in cover.tests[1:]} == {("went", ())}


def test_padding_says_when_the_language_runs_out():
    cover = cover_text(JSGF + "public <a> = (a | b) (c | d);", at_least=100)
    assert len(cover.tests) == 4
    assert "no more sentences" in messages(cover, "not-checked")[0]


def test_undefined_endless_and_unreachable_rules_are_named():
    cover = cover_text(
        JSGF + "public <a> = ok | <needy> | <loop>;\n"
        "<needy> = <typo>;\n<loop> = and <loop>;\n<spare> = unused;"
    )
    assert sentences(cover) == ["ok"]
    assert [(problem.kind, problem.severity) for problem in cover.problems] == [
        ("undefined", "error"),
        ("endless", "error"),
        ("unreachable", "note"),
    ]
    assert "line 4, column 11: <typo> is not defined" in messages(cover, "undefined")[0]
    assert "line 5, column 1: <loop> is endless" in messages(cover, "endless")[0]
    assert messages(cover, "unreachable") == ["no sentence reaches <spare>"]


def test_a_grammar_with_no_sentence_is_refused_with_the_reason():
    with pytest.raises(InputError, match=r"allows no sentence\n.*<a> is endless"):
        cover_text(JSGF + "public <a> = again <a>;")


def test_one_sentence_with_two_translations_is_found_among_a_million():
    cover = cover_text(
        f"<<root>> = <n> <n> <n> -> list({{1}}) | name7 name3 name50 -> secret() . <n> = {NAMES} ."
    )
    assert messages(cover, "conflict") == [
        '"name7 name3 name50" has more than one translation: list(name7) and secret()'
    ]
    assert messages(cover, "not-checked") == []


def test_two_readings_with_one_translation_are_no_conflict():
    assert cover_text("<<root>> = GO [UP] -> go() | GO UP -> go() .").problems == ()


def test_the_search_for_conflicts_in_an_infinite_grammar_admits_to_being_partial():
    cover = cover_text(JSGF + "public <a> = <b> {b} | x x x {three}; <b> = x | <b> x;")
    assert messages(cover, "conflict") == ['"x x x" has more than one translation: b and three']
    assert len(messages(cover, "not-checked")) == 1


def doubling(template):
    return "".join(template.format(n, n + 1) for n in range(60))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (JSGF + "public <a> = " + "(" * 500_000, "column 64: nested too deeply: the limit is 50"),
        (JSGF + "public <a> = x" + "*" * 5_000 + ";", "nested too deeply"),
        (xml('<rule id="main">' + "<item>" * 100_000), "nested too deeply"),
        (JSGF + " " * 2_000_000, "too many characters: the limit is 2,000,000"),
        (JSGF + "public <a> = " + "x|" * 100_001, "too many alternatives: the limit is 100,000"),
        (ABNF + "public $a = x<0-1001>;", "too many repeats: the limit is 1,000"),
        (ABNF + "public $a = " + "x<1000> " * 1_001 + ";", "too many items"),
        (JSGF + "public " + doubling("<r{0}> = <r{1}> <r{1}>;") + "<r60> = x;", "one test would"),
        (ABNF + f"public $a = (x<1000>)<90> ({NAMES});", "the test set would"),
        (doubling("<r{0}> = <r{1}> -> {{1}}{{1}} .\n") + "<r60> = X .", "translations would"),
    ],
    ids=lambda value: value[-20:],
)
def test_past_a_limit_the_refusal_names_it(text, message):
    with pytest.raises(InputError, match=message):
        cover_text(text)
