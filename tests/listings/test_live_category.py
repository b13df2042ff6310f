"""Against a stand-in store on the loopback interface."""

import pytest

from skillsleuth.listings.catalogue import store_client
from skillsleuth.model.errors import InputError
from skillsleuth.net.client import HttpClient
from tests.support.catalogues import bad_rows, read, skills
from tests.support.store import STORY_TIME
from tests.support.web import page, serve

FIRST, SECOND = "/s?rh=n:1", "/s?rh=n:1&page=2"
A, B, C = (f"B0EXAMPLE{n}" for n in "ABC")
ROBOT_CHECK = '<form action="/errors/validateCaptcha">Enter the characters you see below</form>'


def results(*asins, onward="", more=""):
    links = "".join(f'<h2><a href="/Some-Name/dp/{asin}/ref=sr_1">x</a></h2>' for asin in asins)
    onward = onward and f'<a class="s-pagination-next" href="{onward}">Next</a>'
    return page(f'<div id="search">{links}</div>{onward}{more}')


@pytest.fixture(scope="module")
def client():
    with HttpClient() as client:
        yield client


@pytest.fixture
def store(client):
    with serve() as site:
        site.client = client
        site.add(FIRST, results(A, B, onward=SECOND))
        site.add(SECOND, results(B, C, onward=FIRST))
        for asin in (A, B, C):
            site.add(f"/dp/{asin}", page(STORY_TIME.replace("B0EXAMPLE1", asin)))
        yield site


def crawl(store, path=FIRST, **options):
    options = {"live": True, "delay": 0, **options}
    return read(f"http://{store.host}{path}", store.client, **options)


def paths(store):
    return [request.path for request in store.requests]


def test_every_page_is_fetched_once_under_our_name(store):
    assert [skill.id for skill in skills(crawl(store))] == [A, B, C]
    assert paths(store) == ["/robots.txt", FIRST, f"/dp/{A}", f"/dp/{B}", SECOND, f"/dp/{C}"]
    assert all("Agent/SkillSleuth" in r.headers["User-Agent"] for r in store.requests)


def test_it_is_opt_in(store):
    with pytest.raises(InputError, match="add --live"):
        crawl(store, live=False)
    with pytest.raises(InputError, match="--offline"):
        read(f"http://{store.host}{FIRST}", live=True)
    assert not store.requests


def test_known_skills_are_not_fetched_again(store):
    assert [skill.id for skill in skills(crawl(store, known={A, B}))] == [C]
    assert f"/dp/{A}" not in paths(store)


def test_robots_txt_is_obeyed_even_after_a_redirect(store):
    rules = f"User-agent: SkillSleuth\nDisallow: /dp/{A}\nDisallow: /private\n"
    store.add("/robots.txt", page(rules))
    store.add(f"/dp/{B}", page(status=302, Location="/private"))
    found = crawl(store)
    assert [skill.id for skill in skills(found)] == [C]
    assert ["robots.txt" in row.cause for row in bad_rows(found)] == [True, True]
    assert not {f"/dp/{A}", "/private"} & set(paths(store))


@pytest.mark.parametrize("robots", [page("User-agent: *\nDisallow: /"), page(status=500)])
def test_a_store_that_allows_nothing(store, robots):
    store.add("/robots.txt", robots)
    with pytest.raises(InputError, match=r"robots\.txt"):
        crawl(store)
    assert paths(store) == ["/robots.txt"]


@pytest.mark.parametrize(("ours", "asked", "wait"), [(5, 30, 30), (5, 1, 5)])
def test_the_longer_delay_is_kept(store, monkeypatch, ours, asked, wait):
    class Clock:
        waits = []  # noqa: RUF012
        sleep, monotonic = waits.append, float

    monkeypatch.setattr(store_client, "time", Clock)
    store.add("/robots.txt", page(f"User-agent: *\nCrawl-delay: {asked}\n"))
    crawl(store, delay=ours)
    assert Clock.waits == [0, *[wait] * 5]


@pytest.mark.parametrize("path", ["/robots.txt", FIRST, f"/dp/{B}", SECOND])
@pytest.mark.parametrize("refusal", [page(ROBOT_CHECK), page(status=503), page(status=429)])
def test_a_block_ends_it_at_once(store, path, refusal):
    store.add(path, refusal)
    *before, last = crawl(store)
    assert (last.blocked, last.where) == (True, f"http://{store.host}{path}")
    assert not bad_rows(before)
    assert paths(store).index(path) == len(store.requests) - 1


def test_it_keeps_to_the_site(store):
    with serve() as other:
        store.add(f"/dp/{A}", page(status=301, Location=other.add("/x", page(STORY_TIME))))
        store.add(FIRST, results(A, B, onward=other.add("/next", results(C))))
        found = crawl(store)
    assert [skill.id for skill in skills(found)] == [B]
    assert not other.requests


def test_a_category_without_results_is_walked_downwards(store):
    links = ("/s?rh=n:1,n:2", "/s?rh=n:1&stars=4", "/b?node=9")
    menu = "".join(f'<a class="s-navigation-item" href="{link}">x</a>' for link in links)
    store.add("/b?node=1", results(more=menu))
    store.add(links[0], results(C, more=menu))
    assert [skill.id for skill in skills(crawl(store, "/b?node=1"))] == [C]
    assert len(store.requests) == 4


def test_a_page_that_lists_nothing_is_refused(store):
    store.add(FIRST, page("<p>Kettles</p>"))
    with pytest.raises(InputError, match="no skills are listed"):
        crawl(store)
