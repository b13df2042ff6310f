from types import SimpleNamespace

import pytest

from skillsleuth.language.wordnet import load_wordnet
from skillsleuth.model.phrasing import Seed
from skillsleuth.phrasing.generators.single_swap import SingleSwapGenerator
from skillsleuth.phrasing.generators.upset import MOST_CANDIDATES, UpsetGenerator
from tests.support.wordnet import write_wordnet


@pytest.fixture
def small(engines, tmp_path, monkeypatch):
    """The session's engines, with a WordNet that is the same on every machine."""
    monkeypatch.setenv("WNSEARCHDIR", str(write_wordnet(tmp_path)))
    loaded = {load_wordnet: load_wordnet(engines.models)}
    return SimpleNamespace(load=loaded.get, parser=engines.parser, embedder=engines.embedder)


def said(generator, text, **values):
    return [paraphrase.text for paraphrase in generator.paraphrases(Seed(text, values=values))]


def test_upset_makes_the_product_of_the_papers_example(small):
    product = {
        f"{verb} {owner}{noun}"
        for verb in ("register", "record", "file")
        for owner in ("my ", "our ", "")
        for noun in ("birthday", "natal day")
    }
    found = said(UpsetGenerator(small), "register my birthday")
    assert sorted(found) == sorted(product - {"register my birthday"})
    assert found.index("record my birthday") < found.index("file our natal day")


def test_upset_inflects_omits_and_keeps_slots(small):
    found = said(UpsetGenerator(small), "I bought {count} big gifts", count="twenty one")
    assert {"i purchased {count} large presents", "i bought {count} gifts"} <= set(found)
    assert all(text.count("{count}") == 1 and "4" not in text for text in found)


def test_upset_replaces_a_phrasal_verb_whole_and_keeps_a_negation(small):
    assert "don't collect the gift" in said(UpsetGenerator(small), "don't pick up the gift")


@pytest.mark.parametrize("generator", [UpsetGenerator, SingleSwapGenerator])
def test_coarse_senses_give_no_synonyms(small, generator):
    words = {text.split()[-1] for text in said(generator(small), "fetch the stool")}
    assert words - {"stool"} == {"seat"}


def test_upset_bounds_the_product(small):
    seed = " and ".join(["buy my big gift"] * 12)
    assert 100 < len(said(UpsetGenerator(small), seed)) <= MOST_CANDIDATES


def test_single_swap_changes_one_word_and_ranks_by_shared_senses(small):
    scored = SingleSwapGenerator(small).scored(Seed("register my birthday"))
    assert set(scored) == {"record my birthday", "file my birthday", "register my natal day"}
    assert said(SingleSwapGenerator(small), "register my birthday") == ["record my birthday"]


def test_single_swap_takes_the_sense_from_the_context(small):
    assert said(SingleSwapGenerator(small), "take my money to the bank") == [
        "take my money to the lender"
    ]


@pytest.mark.parametrize("generator", [UpsetGenerator, SingleSwapGenerator])
@pytest.mark.parametrize("text", ["", "{answer}", "?!"])
def test_a_seed_without_words_has_no_paraphrases(small, generator, text):
    assert said(generator(small), text) == []
