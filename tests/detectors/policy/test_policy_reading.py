from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillsleuth.corpora.data_types import data_types, permission_data_types
from skillsleuth.corpora.policy_phrases import phrases
from skillsleuth.detectors.facts.policy import read_policy
from skillsleuth.language.engines import Engines
from skillsleuth.model.errors import EngineMissingError
from skillsleuth.model.finding import Disclosure
from skillsleuth.net.models import ModelCache

SIGNS = {Disclosure.DISCLOSED: "+", Disclosure.DENIED: "-", None: "?"}
CASES = [
    line.split(" | ", 1)
    for line in Path(__file__).with_name("sentences.txt").read_text(encoding="utf-8").splitlines()
    if line and not line.startswith("#")
]


@pytest.mark.parametrize(("expected", "text"), CASES)
def test_wording(engines, expected, text):
    verdicts = read_policy(text.replace("\\n", "\n"), engines).verdicts
    names = [word[1:] for word in expected.split()]
    assert set(names) <= set(data_types())
    assert " ".join(SIGNS[verdicts.get(name)] + name for name in names) == expected


def test_each_verdict_quotes_the_sentence_behind_it(engines):
    reading = read_policy("We use your e-mail address. We collect no other personal data.", engines)
    assert reading.quotes["email"] == "We use your e-mail address."
    assert reading.quotes["name"] == "We collect no other personal data."
    assert set(reading.quotes) == set(reading.verdicts) == set(data_types())


def test_the_parser_is_needed_only_for_negations(tmp_path, monkeypatch):
    monkeypatch.setattr("skillsleuth.language.parsing.find_spec", lambda name: None)
    bare = Engines(ModelCache(offline=True, folder=tmp_path))
    assert read_policy("We ask for your age. No refunds.", bare).verdicts == {"age": "disclosed"}
    with pytest.raises(EngineMissingError):
        read_policy("We never ask for your age.", bare)


def test_the_baseline_goes_by_keywords(engines):
    def verdict(text):
        return read_policy(text, engines, baseline=True).verdicts.get("email")

    assert verdict("We are storing your email.") is Disclosure.DISCLOSED
    assert verdict("We never collect personal data.") is Disclosure.DENIED
    assert verdict("Send questions by email.") is Disclosure.DISCLOSED
    assert verdict("Email is great.") is None


@pytest.mark.parametrize("kind", data_types().values(), ids=lambda kind: kind.name)
def test_every_wording_is_recognised_in_a_list(engines, kind):
    other = "passport" if kind.name != "passport" else "gender"
    for wording in phrases(f"types.{kind.name}"):
        verdicts = read_policy(f"We collect your {wording} and {other}.", engines).verdicts
        assert verdicts.get(kind.name) is Disclosure.DISCLOSED, wording


def test_the_ontology_refers_only_to_its_own_types():
    referred = [kind.covered_by for kind in data_types().values()]
    referred += permission_data_types().values()
    assert {name for names in referred for name in names} <= set(data_types())
    wordings = [wording for name in data_types() for wording in phrases(f"types.{name}")]
    assert len(wordings) == len(set(wordings))


PIECES = (
    "we not no which , . ? : ( - \n but except only collect store your name email any data İ \ud800"
)


@given(st.lists(st.sampled_from(PIECES.split(" ")), max_size=25))
def test_any_jumble_of_policy_words_is_read(engines, words):
    reading = read_policy(" ".join(words), engines)
    assert set(reading.verdicts) == set(reading.quotes)


@pytest.mark.parametrize(
    "filler", ["name, ", "no ", "a", "your any ", ", ", "(", "which not data "]
)
def test_hostile_repetition_leaves_the_rest_readable(engines, filler):
    text = filler * (8000 // len(filler)) + "\n\nWe collect your gender."
    assert read_policy(text, engines).verdicts["gender"] is Disclosure.DISCLOSED
