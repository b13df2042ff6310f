import pytest
from playwright.sync_api import expect

from tests.support.chromium import MARKUP, SHOWN, assert_inert, hostile_report, watched_page
from tests.support.results import finding, report, stored

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    file = tmp_path_factory.mktemp("html") / "report.html"
    with watched_page(file.as_uri()) as page:
        yield page, file


@pytest.fixture
def open_report(tab, cli):
    """Exports the stored run with the real command, and opens the file."""
    page, file = tab
    page.set_viewport_size({"width": 800, "height": 600})
    page.emulate_media(media="null", color_scheme="null")

    def export():
        result = cli("report", "--format", "html", "--output", file)
        assert result.returncode == 1, result.stderr
        page.goto(file.as_uri())
        return page

    return export


def test_an_audits_clip_and_image_play_from_the_file_alone(example_audit, tmp_path, open_report):
    example_audit("story-time").copy_database(tmp_path)
    page = open_report()
    assert page.evaluate("document.querySelector('figure img').naturalWidth") > 100
    page.locator("h1").click()  # browsers play nothing until the user has done something
    assert page.locator("audio").evaluate("clip => clip.play().then(() => clip.duration)") > 2
    expect(page.locator(".uses tbody th")).to_have_text(["age", "name"])
    page.locator(".tree .flag", has_text="positive-rating-request").click()
    expect(page.locator(".finding:target .chat mark")).to_contain_text("five stars")


def test_hostile_text_stays_text(tmp_path, open_report):
    stored(tmp_path, hostile_report())
    page = open_report()
    assert_inert(page)
    assert page.title().startswith(MARKUP)
    expect(page.locator("mark")).to_have_text([MARKUP, MARKUP])
    page.get_by_text("1 not explored").click()
    expect(page.locator(".node.open details p")).to_be_visible()


def test_a_crawl_is_searched_and_opened_by_keyboard(tmp_path, open_report):
    others = [report(finding(fingerprint=f"f{n}"), skill_id=f"bread-{n}") for n in range(3)]
    stored(tmp_path, *others, hostile_report())
    page = open_report()
    assert_inert(page)
    expect(page.locator(".chart h3")).to_have_text(
        ["By rule", "By category", "By developer", "By depth"]
    )
    page.get_by_role("searchbox").press_sequentially("RATING <img")
    expect(page.locator("output")).to_have_text("1 of 4")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".finding:target h3")).to_have_text(SHOWN)
    expect(page.locator(".finding:target h3")).to_be_in_viewport()


def test_the_dark_theme_is_for_screens_and_print_unfolds_every_skill(tmp_path, open_report):
    stored(tmp_path, report(finding()), hostile_report())
    page = open_report()

    def ink(**media):
        page.emulate_media(**media)
        return page.evaluate("getComputedStyle(document.body).color")

    on_light = ink(color_scheme="light")
    assert ink(color_scheme="dark") != on_light
    assert ink(color_scheme="dark", media="print") == on_light
    page.pdf()
    expect(page.locator("details.skill[open]")).to_have_count(2)
