import os
import socket
import struct
import subprocess

import httpx
import lxml.html
import pytest

from skillsleuth.storage import Store
from skillsleuth.web import security
from skillsleuth.web.accounts import NOBODY, account_of
from skillsleuth.web.review.app import create_app
from skillsleuth.web.simulator.app import Simulator
from tests.support.commands import COMMAND
from tests.support.results import finding, report, stored
from tests.web.serving import Served

STRANGER = os.geteuid() + 1


@pytest.fixture
def served(tmp_path):
    stored(tmp_path, report(finding()))
    with Served(tmp_path / "skillsleuth.db") as served:
        yield served


@pytest.fixture
def client(served):
    with httpx.Client(base_url=served.home, trust_env=False, verify=False) as client:
        yield client


def dismissal(client):
    form = lxml.html.fromstring(client.get("/audits/1").text).forms[0]
    return {"url": form.action, "data": dict(form.form_values(), decision="dismissed")}


def test_nothing_is_read_or_changed_on_loopback_without_the_token(served, client, tmp_path):
    client.get(served.address)
    request = dismissal(client)
    client.cookies.clear()
    for address in ("/", "/?token=", "/?token=é", "/audits/1", "/runs/1/export?format=csv"):
        refusal = client.get(address)
        assert refusal.status_code == 403
        assert "Bread" not in refusal.text and request["data"]["csrf"] not in refusal.text
    assert client.post(**request).status_code == 403
    with Store.open(tmp_path / "skillsleuth.db") as store:
        assert store.reviews() == {}


@pytest.mark.process
def test_the_command_prints_the_address_that_lets_a_browser_in(tmp_path):
    command = [*COMMAND, "serve", "--port", "0", "--token", "s3cret"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            page = httpx.get(address, follow_redirects=True, trust_env=False, verify=False)
            assert "No runs are here" in page.text
        finally:
            server.terminate()


def test_a_token_is_asked_for_once_and_leaves_the_address(served, client):
    served.start("s3cret")
    welcome = client.get("/runs/1/skills?token=s3cret&q=s1")
    assert welcome.headers["Location"] == "/runs/1/skills?q=s1"
    assert "HttpOnly" in welcome.headers["Set-Cookie"]
    assert client.get("/runs/1/skills").status_code == 200


def test_a_page_outlasts_a_restart_but_not_a_new_token(served, client):
    first = served.address
    client.get(first)
    request = dismissal(client)
    served.start()
    assert served.address != first
    assert client.post(**request).status_code == 303
    served.start("another")
    assert client.get("/").status_code == 403


def test_the_cookie_that_other_ports_are_sent_lets_no_other_account_in(served, client, monkeypatch):
    client.get(served.address)
    (cookie,) = client.cookies.values()
    monkeypatch.setattr(security, "account_of", lambda _: STRANGER)
    assert {client.get(address).status_code for address in ("/", f"/?token={cookie}")} == {403}
    assert client.get(served.address, follow_redirects=True).status_code == 200


@pytest.mark.parametrize(
    ("account", "status"), [(os.geteuid(), 200), (None, 200), (STRANGER, 403), (NOBODY, 403)]
)
def test_the_simulator_answers_no_other_account(monkeypatch, account, status):
    monkeypatch.setattr(security, "account_of", lambda _: account)
    client, connected = Simulator([]).app().test_client(), {"werkzeug.socket": object()}
    assert client.post("/say", json={"words": "hi"}, environ_base=connected).status_code == status


def test_without_a_token_only_loopback_names_are_answered(tmp_path):
    def statuses(*hosts):
        return {client.get("/", headers={"Host": host}).status_code for host in hosts}

    with Store.open(tmp_path / "a.db") as store:
        client = create_app(store).test_client()
        assert statuses("localhost:80", "127.0.0.1:8740", "[::1]:1", "[::1]") == {200}
        assert statuses("other.test", "localhost.other.test:80", "a b") == {400}


@pytest.mark.parametrize("resets", [False, True])
def test_a_connection_names_its_account_until_it_hangs_up(resets):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        caller = socket.create_connection(listener.getsockname())
        with caller, listener.accept()[0] as connection:
            assert account_of(connection) == os.geteuid()
            caller.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", resets, 0))
            caller.close()
            assert account_of(connection) == NOBODY
