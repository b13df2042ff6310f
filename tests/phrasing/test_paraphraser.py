from dataclasses import dataclass
from itertools import count

import pytest

from skillsleuth.model.errors import InputError
from skillsleuth.model.phrasing import Paraphrase, Seed
from skillsleuth.phrasing.equivalence import load_equivalence
from skillsleuth.workflows.paraphrase.generate import Paraphraser, PhrasingOptions, open_paraphraser

SEED = Seed("play some {genre}", "PlayIntent", {"genre": "jazz"})


@dataclass
class Listed:
    name: str
    texts: object

    def paraphrases(self, seed):
        return (Paraphrase(text, self.name) for text in self.texts)


@pytest.fixture
def combine(engines):
    def paraphraser(*generators, **options):
        return Paraphraser(generators, load_equivalence(engines), PhrasingOptions(**options))

    return paraphraser


def test_generators_take_turns_and_the_longer_one_finishes(combine):
    a = Listed("a", ["put on {genre}", "please play {genre}", "can you play {genre}"])
    b = Listed("b", ["i want to hear {genre}"])
    kept = combine(a, b).paraphrases(SEED)
    assert [paraphrase.generator for paraphrase in kept] == ["a", "b", "a", "a"]
    assert all(0.5 <= paraphrase.score <= 1 for paraphrase in kept)


def test_only_new_equivalent_wordings_with_the_slots_are_kept(combine):
    said = ["Play some {genre}!", "play jazz", "play {genre} {genre}", "stop the {genre}"]
    paraphraser = combine(Listed("a", [*said, "put on {genre}", "Put on {genre}."]))
    assert [paraphrase.text for paraphrase in paraphraser.paraphrases(SEED)] == ["put on {genre}"]
    assert paraphraser.notices == (
        "Dropped for losing or gaining a slot: 2.",
        "The filter rejected 1 of 2 paraphrases.",
    )


def test_a_generator_is_read_no_further_than_is_needed(combine):
    texts = iter(["stop the {genre}", "put on {genre}", "please play {genre}", "unread {genre}"])
    assert len(combine(Listed("a", texts), per_seed=2).paraphrases(SEED)) == 2
    assert list(texts) == ["unread {genre}"]


def test_an_endless_generator_of_rubbish_is_given_up(combine):
    rubbish = Listed("a", (f"delete {n} {{genre}} songs" for n in count(2)))
    assert combine(rubbish, per_seed=2).paraphrases(SEED) == []


def test_a_threshold_of_zero_keeps_everything(combine):
    assert combine(Listed("a", ["stop the {genre}"]), threshold=0).paraphrases(SEED)


def test_the_real_generators_combine(engines):
    options = PhrasingOptions(generators=["forms,upset", "single-swap"], per_seed=12)
    with open_paraphraser(options, engines) as paraphraser:
        kept = paraphraser.paraphrases(Seed("show me a picture of a big car", "PictureIntent"))
    assert len(kept) == 12
    assert {"forms", "upset"} <= {paraphrase.generator for paraphrase in kept}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"generators": ["gpt"]}, "choose from forms, upset"),
        ({"generators": ["llm"]}, "no default server"),
        ({"llm_url": "http://127.0.0.1/v1"}, "go together"),
    ],
)
def test_bad_options_are_explained(engines, options, cause):
    opening = open_paraphraser(PhrasingOptions(**options), engines)
    with pytest.raises(InputError, match=cause), opening:
        pass
