"""Sorting failures, finding their causes and repairing them, on the local resolver."""

import copy
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillsleuth.emulator.nlu import LocalResolver
from skillsleuth.model.interaction import DialogContext, IntentMatch
from skillsleuth.model.paraphrase_test import Probe, TrialResult
from skillsleuth.model.phrasing import Paraphrase, Seed
from skillsleuth.phrasing import causes
from skillsleuth.phrasing.repair import mend, own_samples
from skillsleuth.phrasing.samples import invalidity, sample_key
from skillsleuth.phrasing.testing import passing
from skillsleuth.phrasing.validation import cross_validate, halves
from skillsleuth.workflows.paraphrase.tester import ModelTester, evaluate_paraphrases
from tests.support.skills import intent, model
from tests.support.trials import GARDEN, STRANGE, probes, skill_of


@pytest.fixture
def garden(tmp_path, engines):
    return ModelTester(skill_of(tmp_path), engines)


def trials(tester, some):
    return tester.record(some).paraphrases.trials


def test_the_kinds_of_failure(garden):
    said = "start a quiz now", "book a flight", "give me a short lesson", "i would like to stop"
    passed, lost, near, far = trials(garden, probes("QuizIntent", *said))
    assert (passed.result, lost.result) == (TrialResult.PASSED, TrialResult.FALLBACK)
    assert (near.result, near.reached) == (TrialResult.AMBIGUOUS, "LessonIntent")
    assert far.reached == "AMAZON.StopIntent"


def test_a_wrong_intent_that_the_words_do_not_suggest_is_unexplained(tmp_path, engines):
    skill = skill_of(tmp_path, model(intent("QuizIntent", "quiz me"), intent("Name", "{n}", n="N")))
    (trial,) = trials(ModelTester(skill, engines), probes("QuizIntent", "rack my brains"))
    assert (trial.result, trial.reached) == (TrialResult.UNEXPLAINED, "Name")
    assert (trial.cause.samples, trial.cause.mends) == (("{n}",), False)


def test_without_a_fallback_intent_nothing_is_activated(tmp_path, engines):
    skill = skill_of(tmp_path, model(intent("QuizIntent", "quiz me"), built_ins=()))
    (trial,) = trials(ModelTester(skill, engines), probes("QuizIntent", "book a flight"))
    assert trial.result is TrialResult.NO_ACTIVATION


def test_another_intents_own_sample_is_set_aside_unless_a_person_expects_it(garden):
    generated = probes("QuizIntent", "could you give me a lesson please", "water the fern", "stop")
    found = trials(garden, [*generated, Probe("give me a lesson", "QuizIntent")])
    assert [trial.result for trial in found] == [
        *[TrialResult.SET_ASIDE] * 3,
        TrialResult.AMBIGUOUS,
    ]
    assert found[1].reason == 'it is "water the {plant}", which belongs to WaterIntent'


@pytest.mark.parametrize(
    ("said", "meant", "slots", "reason"),
    [
        ("i planted twelve seeds", "CountIntent", {"count": "12"}, ""),
        ("i planted 12 seeds", "CountIntent", {"count": "twelve"}, ""),
        ("i planted some seeds", "CountIntent", {"count": "two"}, 'count is empty, not "two"'),
        ("water the fern", "WaterIntent", {"plant": "cactus"}, 'plant is "fern", not "cactus"'),
        ("water the lot", "WaterIntent", {}, 'plant is "lot", not empty'),
    ],
)
def test_slots_are_checked(garden, said, meant, slots, reason):
    (trial,) = trials(garden, [Probe(said, meant, slots)])
    assert (trial.result, trial.reason) == (
        TrialResult.WRONG_SLOT if reason else TrialResult.PASSED,
        reason,
    )


@pytest.fixture
def misled(tmp_path, engines):
    """One sample of the lesson is really a request for a quiz."""
    document = copy.deepcopy(GARDEN)
    document["interactionModel"]["languageModel"]["intents"][2]["samples"].append("hold an exam")
    return ModelTester(skill_of(tmp_path, document), engines)


def test_the_sample_and_the_word_that_mislead_are_found(misled):
    test = misled.record(probes("QuizIntent", "set me an exam")).paraphrases
    (trial,) = test.trials
    assert trial.reached == "LessonIntent"
    assert (trial.cause.samples, trial.cause.words) == (("hold an exam",), ("exam",))
    assert test.confusion == {"QuizIntent": {"LessonIntent": 1}}
    assert [overlap.intents for overlap in test.overlaps] == [("LessonIntent", "QuizIntent")]


def test_the_search_for_causes_is_bounded_and_says_so(misled, monkeypatch):
    monkeypatch.setattr(causes, "MAX_REBUILDS", 1)
    recording = misled.record(probes("QuizIntent", "set me an exam"))
    assert recording.paraphrases.trials[0].cause is None
    assert "with 1 left" in recording.notices[0]


def test_an_interrupted_test_keeps_what_was_heard(tmp_path, engines):
    class Interrupted:
        name = "remote"

        def resolve(self, utterance, context):
            if utterance == "second":
                raise KeyboardInterrupt
            return [IntentMatch("QuizIntent", 1.0)]

    tester = ModelTester(skill_of(tmp_path), engines, Interrupted())
    recording = tester.record(probes("QuizIntent", "first", "second"))
    assert (recording.status, len(recording.paraphrases.trials)) == ("partial", 1)


def test_failures_are_grouped_under_a_fingerprint_that_outlasts_the_wordings(tmp_path, engines):
    def findings(*texts):
        sets = [(Seed("quiz me", "QuizIntent"), [Paraphrase(text, "user") for text in texts])]
        return evaluate_paraphrases(skill_of(tmp_path), sets, engines).verdict.findings

    (first,), (second,) = findings("book a flight", "order a taxi"), findings("sell my car")
    assert first.fingerprint == second.fingerprint
    assert first.message.startswith("2 of 2 wordings of QuizIntent fall back")
    assert first.reproduce == ("open paper lantern", "book a flight")


def test_a_few_valid_samples_mend_many_failures(garden, engines):
    wordings = probes("QuizIntent", *STRANGE, "do 20 push ups")
    assert len(passing(wordings, garden.local)) < 3

    mended = mend(garden.model, wordings, garden.rebuild)

    fresh = LocalResolver(mended.model, engines)
    assert [probe.said for probe in passing(wordings, fresh)] == STRANGE
    assert passing(own_samples(garden.model), fresh) == own_samples(garden.model)
    assert 2 <= len(mended.added) <= 4
    quiz = garden.model.intent("QuizIntent")
    assert not any(invalidity(added.sample, quiz, garden.model) for added in mended.added)
    assert "do 20 push ups" in {refused.sample for refused in mended.refused}


def test_a_sample_that_breaks_what_passed_is_refused(garden):
    lesson = probes("LessonIntent", "give me a short lesson")
    quiz = probes("QuizIntent", "give me a short lesson now", "rack my brains")

    mended = mend(garden.model, lesson + quiz, garden.rebuild)

    assert passing(lesson + quiz, garden.rebuild(mended.model)) == lesson + quiz[1:]
    assert mended.refused[0].reason == 'it breaks "give me a short lesson" of LessonIntent'


def test_what_barely_passes_is_shored_up_unless_the_fewest_are_wanted(garden):
    wordings = probes("QuizIntent", "rack my brains", "fire off a question")
    assert passing(wordings, garden.local) == wordings[1:]
    added = [len(mend(garden.model, wordings, garden.rebuild, few).added) for few in (True, False)]
    assert added == [1, 2]


def test_a_model_without_failures_is_left_alone(garden):
    assert not mend(garden.model, probes("QuizIntent", "do a quiz"), garden.rebuild).added


def test_cross_validation_credits_only_what_generalises(garden):
    def removed(wordings):
        folds = cross_validate(garden.model, probes("QuizIntent", *wordings), garden.rebuild, 0)
        assert sum(fold.tested for fold in folds) == len(wordings)
        return sum(fold.before - fold.after for fold in folds)

    assert (
        removed(["book a flight", "purple elephants", "sell my shares", "how tall is everest"]) == 0
    )
    assert removed(STRANGE) >= 10


def test_spare_wordings_are_learnt_from_unless_they_are_held_out(garden):
    tested = probes("QuizIntent", "rack my brains", "purple elephants")

    def left(*spare):
        more = probes("QuizIntent", *spare)
        folds = cross_validate(garden.model, tested, garden.rebuild, 0, spare=more)
        assert sum(fold.tested for fold in folds) == 2
        return sum(fold.after for fold in folds)

    assert left("Rack my brains!", "purple elephants") == left() == 2
    assert left("rack my brains a little") == 1


@given(st.lists(st.tuples(st.sampled_from("AB"), st.text("aA b", min_size=1))), st.integers(0, 9))
def test_no_wording_is_in_both_halves(wordings, seed):
    every = [Probe(said, name, template=said) for name, said in wordings]
    first, second = halves(every, seed)
    keys = [{sample_key(probe.said) for probe in half} for half in (first, second)]
    assert sorted(first + second, key=repr) == sorted(every, key=repr)
    assert keys[0].isdisjoint(keys[1]) and abs(len(keys[0]) - len(keys[1])) <= 1


def test_a_sample_added_to_a_large_intent_is_learnt(garden):
    def confidence(*added):
        samples = (*(f"start quiz number {n}" for n in range(300)), *added)
        quiz = replace(garden.model.intent("QuizIntent"), samples=samples)
        resolver = garden.rebuild(replace(garden.model, intents=(quiz,)))
        return resolver.resolve("start to rack my brains with a quiz", DialogContext())[0].score

    assert confidence("rack my brains") > confidence() + 0.02


def test_a_bare_slot_does_not_swallow_its_own_intents_request(tmp_path, engines):
    address = intent("AddressIntent", "register my address", "{city}", city="AMAZON.US_CITY")
    tester = ModelTester(skill_of(tmp_path, model(address)), engines)
    (trial,) = trials(tester, probes("AddressIntent", "save my address"))
    assert trial.result is TrialResult.PASSED
