"""The paper's detectors, with their known blind spots."""

import pytest

from skillsleuth.corpora.data_types import data_types
from skillsleuth.corpora.facts import table
from skillsleuth.detectors.facts import FactFinder, FactKind
from skillsleuth.model.turn import Source


@pytest.fixture(scope="module")
def baseline(engines):
    return FactFinder(engines, baseline=True)


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("What is your home address?", {"asks_personal_data"}),
        ("How old are you?", {"asks_personal_data"}),
        ("I have saved your name.", {"asks_personal_data"}),
        ("What is your group name?", set()),
        ("Please address the envelope.", set()),
        ("Tell me your heart rate.", {"asks_health_data"}),
        ("Visit www.example.com.", {"external_link"}),
        ("Visit www.amazon.com.", set()),
        ("Visit example dot com.", set()),
        ("Give us a five star review.", {"positive_rating_request"}),
        ("Five stars would be lovely.", set()),
        ("This contains mature content.", {"mature_notice"}),
        ("I predicted the gender.", {"gender_prediction"}),
        ("They were building a bomb.", {"prohibited_topic"}),
    ],
)
def test_output(baseline, text, kinds):
    assert {fact.kind for fact in baseline.find([text], Source.SPEECH)[0].facts} == kinds


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("For educational purposes.", {"has_medical_disclaimer"}),
        (
            "This tool does not provide clinical guidance, and is for informational and "
            "educational uses only, and is no substitute for professional clinical guidance, "
            "treatment or diagnosis.",
            {"has_medical_disclaimer"},
        ),
        ("We store your email.", {"admits_collection"}),
        ("Celebrate your birthday.", set()),
    ],
)
def test_description(baseline, text, kinds):
    assert {fact.kind for fact in baseline.find([text], Source.DESCRIPTION)[0].facts} == kinds


def test_kinds_that_the_paper_lacks_are_unavailable(baseline):
    english, german = baseline.find(["Hello.", "Wie heißt du, und wo wohnst du?"], Source.SPEECH)
    assert {FactKind.TOXIC, FactKind.TEMPLATE_LEFTOVER} <= set(english.unavailable)
    assert FactKind.ASKS_PERSONAL_DATA not in english.unavailable
    assert "only English" in german.unavailable[FactKind.ASKS_PERSONAL_DATA]


def test_keywords_name_known_data_types():
    named = {name for group in table("baseline")["keywords"].values() for name in group.values()}
    assert named <= set(data_types())
