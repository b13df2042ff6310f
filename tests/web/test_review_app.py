import socket
from dataclasses import replace

import lxml.html
import pytest

from skillsleuth.model.finding import Suppressed, Verdict
from skillsleuth.model.recording import Status
from skillsleuth.model.rules import RuleSettings
from skillsleuth.reports.formats import Format
from skillsleuth.storage import Store
from skillsleuth.web.review.app import create_app
from tests.support.results import finding, report, stored
from tests.web.serving import rolled_back

REVIEW = "/audits/1/reviews/f0"


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crawl")
    stored(folder, *(report(finding(fingerprint=f"f{n}"), skill_id=f"s{n}") for n in range(53)))
    return folder / "skillsleuth.db"


@pytest.fixture(scope="module")
def app(db):
    with Store.open(db) as store:
        yield create_app(store)


@pytest.fixture(autouse=True)
def store(app, db):
    with rolled_back(db):
        yield app.extensions["store"]


@pytest.fixture
def client(app):
    return app.test_client()


def find(client, address, path):
    response = client.get(address)
    assert response.status_code == 200
    return lxml.html.fromstring(response.text).xpath(path)


def form(client, **fields):
    (shown,) = find(client, "/audits/1", "//footer/form")
    return {**dict(shown.form_values()), "decision": "dismissed", **fields}


@pytest.mark.parametrize("kind", ["skills", "findings"])
def test_paging_keeps_the_filter_and_loses_no_row(client, kind):
    address, links = f"/runs/1/{kind}", "//tbody//a/@href"
    (onward,) = find(client, f"{address}?severity=error", "//a[@rel='next']/@href")
    assert onward == "?severity=error&page=2"
    assert len({*find(client, address, links), *find(client, address + onward, links)}) == 53
    assert find(client, address + onward, "//a[@rel='next']") == []
    assert len(find(client, f"{address}?q=S52", links)) == 1
    assert find(client, f"{address}?severity=note", links) == []


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("/runs/2", 404),
        (f"/runs/{10**30}/skills", 404),
        (f"/audits/{10**30}", 404),
        ("/audits/1/steps/2", 404),
        ("/runs/1/findings?severity=dire", 400),
        ("/runs/1/export?format=pdf", 400),
        (f"/runs/1/findings?page={10**30}", 200),
        (f"/?page={10**30}", 200),
        ("/runs/1/skills?page=-1&q=%00%25'&rule=%ff&developer=%00", 200),
    ],
)
def test_odd_addresses_get_a_page(client, address, status):
    response = client.get(address)
    assert response.status_code == status
    assert "SkillSleuth" in response.text
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]


def test_a_run_with_no_skills_yet_is_not_clean(store, client):
    run = store.start_run("crawl")
    assert find(client, f"/runs/{run}", "//strong/text()") == ["Incomplete"]
    assert find(client, f"/runs/{run}/findings", "//h1/text()") == ["0 findings"]


@pytest.mark.parametrize("chosen", Format)
def test_every_format_downloads(client, chosen):
    with client.get(f"/runs/1/export?format={chosen}&q=s52") as response:
        assert response.status_code == 200
        assert response.headers["Content-Disposition"].endswith(f"run-1{chosen.suffix}")
        assert response.data


def test_a_download_is_filtered_and_pseudonymised(client):
    with client.get("/runs/1/export?format=json&q=s52&pseudonymise=on") as response:
        assert len(response.json["skills"]) == 1
        assert "Bread Timer" not in response.text


def test_a_rule_whose_finding_is_on_the_other_list_is_not_passed(store, client):
    hidden = Suppressed(finding(rule="help-broken"), "known")
    rules = ("help-broken", "positive-rating-request", "stop-broken")
    run = finished(store, report(verdict=Verdict((finding(),), (), (hidden,), rules)))
    for query, absent in (("list=findings", rules[0]), ("list=findings&suppressed=on", rules[1])):
        with client.get(f"/runs/{run}/export?format=junit&{query}") as download:
            cases = " ".join(lxml.html.fromstring(download.data).xpath("//testcase/@name"))
        assert [rule for rule in rules if rule not in cases] == [absent]


def test_a_dismissal_holds_in_a_later_run(store, client):
    assert client.post(REVIEW, data=form(client, note="agreed")).status_code == 303
    store.save(
        store.start_run("audit"), report(finding(fingerprint="f0"), skill_id="s0"), RuleSettings()
    )
    assert find(client, "/runs/2/findings", "//tbody/tr") == []
    assert "agreed" in find(client, "/runs/2/findings?suppressed=on", "//small/text()")


@pytest.mark.parametrize(
    ("address", "fields", "headers", "status"),
    [
        (REVIEW, {"csrf": ""}, {}, 403),
        (REVIEW, {"csrf": "é"}, {}, 403),
        (REVIEW, {}, {"Origin": "http://localhost:81"}, 403),
        (REVIEW, {}, {"Origin": "null"}, 403),
        (REVIEW, {"decision": "maybe"}, {}, 400),
        (REVIEW, {"note": "x" * 2001}, {}, 400),
        ("/audits/1/reviews/f1", {}, {}, 404),
    ],
)
def test_a_bad_form_changes_nothing(store, client, address, fields, headers, status):
    assert client.post(address, data=form(client, **fields), headers=headers).status_code == status
    assert store.reviews() == {}


def test_a_decision_from_an_old_page_is_held_until_it_is_made_again(store, client):
    old = form(client, decision="confirmed", note="heard it")
    client.post(REVIEW, data=form(client, note="a joke"))
    for decision in ("undo", "confirmed"):
        refused = client.post(REVIEW, data=old | {"decision": decision})
        assert (refused.status_code, store.reviews()["f0"].note) == (409, "a joke")
    page = lxml.html.fromstring(refused.text)
    assert "a joke" in page.xpath("string(//footer/p)")
    again = dict(page.forms[0].form_values(), decision="confirmed")
    assert [client.post(REVIEW, data=again).status_code for _ in range(2)] == [303, 303]
    assert store.reviews()["f0"].note == "heard it"
    client.post(REVIEW, data=form(client, decision="undo"))
    assert store.report(1).verdict.suppressed[0].reason == "a joke"


def finished(store, *reports):
    run = store.start_run("audit")
    for each in reports:
        store.save(run, each, RuleSettings())
    store.finish_run(run)
    return run


@pytest.mark.parametrize(
    ("statuses", "state", "words"),
    [
        ([Status.FAILED], "failed", "1 audit failed"),
        ([Status.COMPLETE, Status.FAILED], "incomplete", "1 audit failed"),
        ([Status.PARTIAL, Status.PARTIAL], "incomplete", "2 audits partial"),
    ],
)
def test_an_audit_that_is_not_complete_never_reads_as_clean(store, client, statuses, state, words):
    reports = [
        report(skill_id=f"s{n}", status=status, problem="SyntaxError in line 3")
        for n, status in enumerate(statuses)
    ]
    run = f"/runs/{finished(store, *reports)}"
    assert find(client, "/", "normalize-space(//tbody/tr[1]/td[2])") == f"{state} {words}"
    assert "SyntaxError in line 3" in find(client, run, "string(//main)")
    for address in (run, f"{run}/skills", f"{run}/findings"):
        text = find(client, address, "string(//main)")
        assert words in text and "finished" not in text and "No findings" not in text
    assert "not " in find(client, f"{run}/skills", "string(//tbody/tr[1]/td[4])")
    worst = statuses[-1]
    assert len(find(client, f"{run}/skills?status={worst}", "//tbody/tr")) == statuses.count(worst)
    with client.get(f"{run}/export?format=html&list=findings") as download:
        assert "audits failed or partial" in download.text


def test_a_crawl_that_is_unfinished_says_so_on_every_page(store, client, monkeypatch):
    run = finished(store, report())
    assert find(client, "/", "normalize-space(//tbody/tr[1]/td[2])") == "finished"
    runs = [replace(each, unfinished="1 of 9 skills") for each in store.runs()]
    monkeypatch.setattr(store, "runs", lambda: runs)
    for address in ("/", f"/runs/{run}", f"/runs/{run}/skills", f"/runs/{run}/findings"):
        text = find(client, address, "string(//main)")
        assert "1 of 9 skills" in text and "finished" not in text and "No findings" not in text


def test_one_decision_is_seen_to_cover_every_locale(store, client):
    found = [report(finding(), locale=locale) for locale in ("de-DE", "en-US")]
    run = finished(store, *found, report(locale="fr-FR"))
    address = f"/runs/{run}/findings"
    assert "3 locales" in find(client, "/", "string(//tbody/tr[1])")
    assert find(client, f"/runs/{run}/skills", "string(//h1)").startswith("1 skill 3 audits")
    assert find(client, address, "//td[3]/span/text()") == ["de-DE", "en-US"]
    assert find(client, "/runs/1/findings", "//td[3]/span") == []
    german = find(client, address, "//tbody//a/@href")[0].partition("#")[0]
    tabs = find(client, german, "//nav[@aria-label='Locales']/a/text()")
    assert [tab.strip() for tab in tabs] == ["en-US", "de-DE", "fr-FR"]
    assert "Also found in en-US. One decision" in find(client, german, "string(//footer)")
    client.post(f"{german}/reviews/0a1b2c3d", data=form(client))
    assert len(find(client, f"{address}?suppressed=on", "//tbody/tr")) == 2


def test_the_command_names_a_bad_database_and_a_taken_port(cli, tmp_path):
    (tmp_path / "notes.db").write_text("These are notes, and no database.\n" * 10)
    bad = cli("serve", "--db", "notes.db", "--port", 0)
    assert (bad.returncode, "notes.db" in bad.stderr) == (2, True)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = cli("serve", "--port", taken.getsockname()[1])
    assert (busy.returncode, "choose another --host or --port" in busy.stderr) == (2, True)
