import json

import pytest
from playwright.sync_api import expect

from skillsleuth.model.rules import RuleSettings
from skillsleuth.storage import Store
from tests.support.chromium import MARKUP, assert_inert, hostile_report, watched_page
from tests.support.results import finding, report
from tests.web.serving import press, rolled_back, serve_command, start_afresh

pytestmark = pytest.mark.browser

REFRESH_MS = 3000


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    """With a run that has not finished."""
    path = tmp_path_factory.mktemp("review") / "skillsleuth.db"
    with Store.open(path) as store:
        run = store.start_run("audit")
        for each in (report(finding()), hostile_report()):
            store.save(run, each, RuleSettings())
    return path


@pytest.fixture(scope="module")
def tab(db):
    with (
        serve_command("--db", db, "--token", "s3cret") as address,
        watched_page(address.partition("?")[0]) as tab,
    ):
        yield tab, address


@pytest.fixture
def page(tab, db):
    """The first page of the real command."""
    with rolled_back(db):
        yield start_afresh(*tab)


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name).first.press("Enter")


def test_a_finding_is_found_dismissed_exported_and_confirmed(page, cli, db):
    follow(page, "Run 1")
    follow(page, "Findings")
    page.get_by_role("searchbox").fill(MARKUP)
    press(page, "Search")
    expect(page.locator("h1")).to_have_text("1 finding")
    expect(page.get_by_role("searchbox")).to_have_value(MARKUP)
    assert_inert(page)

    follow(page, MARKUP)
    page.get_by_label("Note").fill(MARKUP)
    press(page, "Dismiss")
    expect(page.locator(".verdict strong")).to_have_text("No findings")
    expect(page.locator(".finding:target footer p")).to_contain_text(f"Dismissed {MARKUP}")
    assert_inert(page)

    follow(page, "Skills")
    page.get_by_label("Format").select_option("json")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    printed = cli("report", "--db", db, "--format", "json").stdout
    for text in (download.value.path().read_text(), printed):
        skill = json.loads(text)["skills"][1]
        assert (skill["findings"], skill["suppressed"][0]["reason"]) == ([], MARKUP)

    follow(page, MARKUP)
    press(page, "Confirm")
    expect(page.locator(".verdict strong")).to_have_text("Found 1 error")
    expect(page.locator(".finding footer p")).to_contain_text(f"Confirmed {MARKUP}")
    press(page, "Undo")
    expect(page.locator(".finding footer p")).to_contain_text(f"Dismissed {MARKUP}")
    press(page, "Undo")
    expect(page.locator(".finding footer p")).to_have_count(0)


def test_the_tree_is_walked_to_a_finding(page):
    follow(page, "2 skills")
    assert_inert(page)
    follow(page, MARKUP)
    follow(page, "Walk it")
    follow(page, MARKUP)
    expect(page.get_by_text("not explored")).to_be_visible()
    with page.expect_navigation():
        page.locator("td a").first.click()
    expect(page.locator(".chat mark")).to_have_text(MARKUP)
    assert_inert(page)
    follow(page, "positive-rating-request")
    expect(page.locator(".finding:target")).to_be_visible()


def test_a_running_crawl_is_watched_until_it_finishes(page, db):
    page.clock.install()
    follow(page, "Run 1")
    page.get_by_label("Format").select_option("csv")
    with Store.open(db) as store:
        store.save(1, hostile_report("late", "1a7e"), RuleSettings())
        page.clock.fast_forward(REFRESH_MS)
        expect(page.locator(".verdict strong")).to_have_text("Found 3 errors")
        assert_inert(page)
        store.finish_run(1)
    page.clock.fast_forward(REFRESH_MS)
    expect(page.get_by_text("finished")).to_be_visible()
    expect(page.locator("[data-live]")).to_have_count(0)
    expect(page.get_by_label("Format")).to_have_value("csv")
