import socket
from urllib.parse import urlsplit

import lxml.html
import pytest

from skillsleuth.model.rules import RuleSettings
from skillsleuth.reports.formats import Format
from skillsleuth.storage import Store
from skillsleuth.web.review import app
from skillsleuth.web.review.app import create_app
from tests.support.results import finding, report, stored

REVIEW = "/audits/1/reviews/f0"


@pytest.fixture
def store(tmp_path):
    stored(tmp_path, *(report(finding(fingerprint=f"f{n}"), skill_id=f"s{n}") for n in range(53)))
    with Store.open(tmp_path / "skillsleuth.db") as store:
        yield store


@pytest.fixture
def client(store):
    return create_app(store).test_client()


def find(client, address, path):
    response = client.get(address)
    assert response.status_code == 200
    return lxml.html.fromstring(response.text).xpath(path)


def form(client, **fields):
    (csrf,) = find(client, "/audits/1", "//input[@name='csrf']/@value")
    return {"csrf": csrf, "decision": "dismissed", **fields}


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
    assert find(client, f"/runs/{run}", "//strong/text()") == ["No skills"]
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


def test_only_loopback_names_are_answered(client):
    def status(host):
        return client.get("/", headers={"Host": host}).status_code

    assert {status(host) for host in ("localhost:80", "127.0.0.1:8740", "[::1]:1", "[::1]")} == {
        200
    }
    assert {status(host) for host in ("other.test", "localhost.other.test:80", "a b")} == {400}


def test_a_token_is_asked_for_once_and_leaves_the_address(store):
    client = create_app(store, "s3cret").test_client()
    for address in ("/", "/?token=wrong", "/runs/1/export?format=csv"):
        assert client.get(address).status_code == 403
    welcome = client.get("/runs/1/skills?token=s3cret&q=s1")
    assert welcome.location == "/runs/1/skills?q=s1"
    assert "HttpOnly" in welcome.headers["Set-Cookie"]
    assert client.get(welcome.location).status_code == 200


def test_an_address_beyond_loopback_gets_a_token(store, tmp_path, monkeypatch):
    monkeypatch.setattr(app, "_listen", lambda *_: socket.create_server(("127.0.0.1", 0)))
    with app.review_server(tmp_path / "skillsleuth.db", "0.0.0.0", 0) as (server, address):
        client = server.app.test_client()
        assert client.get("/").status_code == 403
        assert client.get(f"/?{urlsplit(address).query}").status_code == 302


def test_the_command_names_a_bad_database_and_a_taken_port(cli, store, tmp_path):
    (tmp_path / "notes.db").write_text("These are notes, and no database.\n" * 10)
    bad = cli("serve", "--db", "notes.db", "--port", 0)
    assert (bad.returncode, "notes.db" in bad.stderr) == (2, True)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = cli("serve", "--port", taken.getsockname()[1])
    assert (busy.returncode, "choose another --host or --port" in busy.stderr) == (2, True)
