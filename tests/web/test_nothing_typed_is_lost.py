"""Notes, edits and filters in Chromium, through other forms, other tabs and restarts."""

import csv

import pytest
from playwright.sync_api import expect

from skillsleuth.model.finding import Severity
from skillsleuth.model.paraphrase_sets import Owner
from skillsleuth.model.phrasing import Paraphrase, Seed
from skillsleuth.storage import Store
from skillsleuth.storage.paraphrases import ParaphraseSets
from tests.support.chromium import watched_page
from tests.support.results import finding, report, stored
from tests.web.serving import Served, press, rolled_back, start_afresh

pytestmark = pytest.mark.browser

QUESTIONS = [
    (Seed(f"Is room {n} free?"), [Paraphrase(f"is {n} vacant", "forms")]) for n in range(21)
]


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    other = report(finding(Severity.NOTE, fingerprint="cc"), skill_id="other")
    stored(folder, report(finding(fingerprint="aa"), finding(fingerprint="bb")), other)
    with Store.open(folder / "skillsleuth.db") as store:
        ParaphraseSets(store.database).merge(Owner("questions", "desk", "en-US", "Desk"), QUESTIONS)
    return folder / "skillsleuth.db"


@pytest.fixture
def store(db):
    with rolled_back(db), Store.open(db) as store:
        yield store


@pytest.fixture(scope="module")
def served(db):
    with Served(db) as served:
        yield served


@pytest.fixture(scope="module")
def tab(served):
    with watched_page(served.home) as tab:
        yield tab


@pytest.fixture
def page(tab, served):
    return start_afresh(tab, served.address)


def reviews(store):
    return {key: (review.state, review.note) for key, review in store.reviews().items()}


def test_notes_survive_other_decisions_other_tabs_undo_and_a_restart(page, served, store):
    page.goto(f"{served.home}/audits/1")
    first, second = page.locator("#aa"), page.locator("#bb")
    first.get_by_label("Note").fill("heard it")
    second.get_by_label("Note").fill("ask legal")
    press(first, "Confirm")
    expect(second.get_by_label("Note")).to_have_value("ask legal")
    expect(page.locator(".unsaved")).to_have_count(1)
    assert page.url == f"{served.home}/audits/1#aa"

    store.review("bb", "dismissed", "a joke")
    served.start()
    press(second, "Confirm")
    expect(second.get_by_role("alert")).to_be_in_viewport()
    assert reviews(store)["bb"] == ("dismissed", "a joke")
    page.reload()
    press(second, "Confirm")
    assert reviews(store)["bb"] == ("confirmed", "ask legal")

    press(second, "Undo")
    expect(second.get_by_label("Note")).to_have_value("a joke")
    press(first, "Undo")
    expect(first.get_by_label("Note")).to_have_value("heard it")
    assert reviews(store) == {"bb": ("dismissed", "a joke")}


def test_a_download_holds_the_rows_of_the_filters_as_they_stand(page, served, store):
    def downloaded():
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        rows = list(csv.DictReader(download.value.path().read_text().splitlines()))
        expect(page.locator("tbody tr")).to_have_count(len(rows))
        return [row["fingerprint"] for row in rows]

    store.review("bb", "dismissed")
    page.goto(f"{served.home}/runs/1/findings")
    page.get_by_label("Format").select_option("csv")
    assert downloaded() == ["aa", "cc"]
    page.get_by_label("Severity").select_option("note")
    assert downloaded() == ["cc"]
    page.get_by_label("Severity").select_option("")
    page.get_by_label("Suppressed").check()
    with page.expect_navigation():
        page.get_by_role("searchbox").press("Enter")
    assert downloaded() == ["bb"]


def test_edits_survive_other_questions_other_pages_a_refusal_and_a_restart(page, served, store):
    def opened(number):
        card = page.locator(f"#seed-{number}")
        if card.get_attribute("open") is None:
            card.locator("summary").click()
        return card

    def saved():
        entries = ParaphraseSets(store.database).entries(1)
        return {entry.key: [each.text for each in entry.to_test] for entry in entries}

    page.goto(f"{served.home}/paraphrases/1?page=2")
    opened(21).get_by_label("Paraphrase 1").fill("anyone in twenty")
    with page.expect_navigation():
        page.get_by_role("link", name="Previous").click()
    opened(1).get_by_label("Your own").fill("may i have the room")
    opened(2).get_by_label("Paraphrase 1").fill("Is room 1 free")
    page.get_by_label("More questions").fill("Is there a lift?")

    served.stop()
    with page.expect_event("framenavigated"):
        opened(1).get_by_role("button", name="Save").click()
    served.start()
    page.goto(served.address)
    page.goto(f"{served.home}/paraphrases/1")
    expect(page.locator(".unsaved")).to_have_count(3)
    press(opened(3), "Save")
    expect(page.get_by_role("alert")).to_contain_text("is there already")
    expect(page.locator(".unsaved")).to_have_value("Is room 1 free")
    assert (saved()[1][1], saved()[21], saved()[22]) == (
        "may i have the room",
        ["anyone in twenty"],
        [],
    )

    with page.expect_navigation():
        page.get_by_role("link", name="Next").click()
    press(opened(21), "Save")
    with page.expect_navigation():
        page.get_by_role("link", name="Not saved").click()
    expect(page.locator(".unsaved")).to_have_value("Is room 1 free")

    page.locator(".unsaved").fill("is the first taken")
    opened(1).get_by_role("button", name="Remove question").click()
    assert 1 in saved()
    press(opened(1), "Remove it")
    expect(page.locator(".unsaved, [role=alert]")).to_have_count(0)
    assert (1 in saved(), saved()[2]) == (False, ["is the first taken"])
