"""The chatbot flow from end to end: the real command, Chromium, and the real chatbotAI package."""

import csv
import json
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from skillsleuth.web.review import jobs
from tests.support.chromium import MARKUP, watched_page
from tests.support.desk import ROUTE
from tests.web.serving import press, serve_command

pytestmark = [pytest.mark.browser, pytest.mark.models]

LOAN = "How long can I keep a book?"
EDITED, ADDED = "how long may i hold on to a book", "what is the loan period"


@contextmanager
def served(folder, *arguments):
    with (
        serve_command("--db", folder / "skillsleuth.db", *arguments) as address,
        watched_page("/".join(address.split("/")[:3])) as page,
    ):
        page.goto(address)
        yield page


def enter_and_edit(page):
    """Gives the two paraphrases that are no longer wanted."""
    page.get_by_label("Questions").fill(f"{LOAN} => 21 days\nWhere can I park?\t{MARKUP}")
    press(page, "Add questions")
    press(page, "Generate paraphrases")
    expect(page.get_by_role("button", name="Generate again")).to_be_enabled()
    card = page.locator(".seed", has_text=LOAN)
    card.locator("summary").click()
    first, second = (card.get_by_label(f"Paraphrase {n}", exact=True) for n in (1, 2))
    unwanted = [first.input_value(), second.input_value()]
    first.fill(EDITED)
    card.get_by_label("Your own paraphrase").fill(ADDED)
    press(card, f"Reject: {unwanted[1]}")
    expect(card.locator("li .badge")).to_have_text(["edited", "rejected", "yours"])
    return unwanted


def test_questions_are_entered_edited_evaluated_and_cleared(tmp_path, cli, monkeypatch):
    monkeypatch.setattr(jobs, "QUICK_SECONDS", 600)  # a form is answered as soon as its work ends
    with served(tmp_path, *ROUTE, "--per-seed", "4") as page:
        unwanted = enter_and_edit(page)
        press(page, "Evaluate")
        expect(page.locator(".verdict strong")).to_contain_text("of 8 paraphrases got the same")
        for chart in ("Similarity", "Response time", "As expected"):
            expect(page.get_by_role("img", name=f"{chart}, ")).to_have_count(2)
        expect(page.locator(".result", has_text="park")).to_contain_text("not understood")
        page.locator(".result summary").first.click()
        expect(page.get_by_role("row", name=EDITED)).to_contain_text("21 became 7")
        expect(page.get_by_role("row", name=ADDED)).to_contain_text("fallback")
        with page.expect_download() as download:
            page.get_by_role("link", name="CSV").click()
        rows = list(csv.DictReader(download.value.path().read_text().splitlines()))
        assert (len(rows), rows[0]["answer"]) == (10, "You can keep a book for 21 days.")
        assert 0 < float(rows[0]["similarity"]) < 1

    (tmp_path / "questions.txt").write_text(LOAN)
    flags = ("--questions", "questions.txt", "--per-seed", "4", "--format", "json")
    run = cli("paraphrase", *ROUTE, *flags)
    (result,) = json.loads(run.stdout)["questions"]
    said = {answer["said"] for answer in result["paraphrases"]}
    assert (run.returncode, result["expected"]) == (1, "21 days")
    assert {EDITED, ADDED} <= said
    assert said.isdisjoint(unwanted)

    with served(tmp_path) as page:
        page.get_by_role("link", name="Paraphrases").click()
        page.get_by_role("link", name="library-desk").click()
        expect(page.locator("li .badge")).to_have_count(3)
        expect(page.get_by_role("button", name="Evaluate")).to_be_enabled()
        page.set_viewport_size({"width": 360, "height": 700})
        assert MARKUP in page.text_content("main")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.get_by_text("Clear…").click()
        press(page, "Clear everything")
        expect(page.locator("main")).to_contain_text("0 questions · 0 paraphrases")
