"""`simulator`, `login`, `doctor --url` and `audit --via console`, as a user runs them."""

import json
import os
import socket
import subprocess
import sys

import pytest

from skillsleuth.browser.console_page import ConsoleStoppedError
from skillsleuth.browser.driver import BrowserError, BrowserOptions
from skillsleuth.model.errors import InputError
from skillsleuth.model.events import Working
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.scenario import Scenario
from skillsleuth.transports.connector import Outage
from skillsleuth.transports.console import connector, login
from skillsleuth.transports.console.connector import console_page
from skillsleuth.web.simulator.fault_injection import InjectedFault
from tests.support import store
from tests.support.browsers import full_chromium, wrapped
from tests.support.console import STORY_TIME, browsing, in_page, shared_browser, simulating
from tests.support.live import connecting

pytestmark = pytest.mark.browser

POLICY_VIOLATIONS = {
    ("kids-data-collection", "speech"),
    ("kids-data-collection", "audio"),
    ("kids-external-content", "speech"),
    ("kids-external-content", "image"),
    ("positive-rating-request", "speech"),
}


@pytest.fixture(scope="module", autouse=True)
def _one_browser():
    with shared_browser():
        yield


@pytest.fixture(scope="module")
def server():
    with simulating(STORY_TIME) as simulator:
        yield simulator


@pytest.fixture
def simulator(server):
    server.admit_everyone()
    return server


def audit(cli, skill, url, *options):
    result = cli("audit", skill, "--via", "console", "--url", url, "--format", "json", *options)
    assert result.stdout, result.stderr
    return result.returncode, json.loads(result.stdout)["skills"][0]


@pytest.mark.process
@pytest.mark.models
def test_story_time_through_the_simulator_command(cli, tmp_path):
    """No assets are given to the audit, so its audio and image come from the page."""
    (tmp_path / "page.html").write_text(store.STORY_TIME, encoding="utf-8")
    command = [sys.executable, "-m", "skillsleuth", "simulator", STORY_TIME, "--port", "0"]
    with subprocess.Popen([*command, "--no-fetch"], stdout=subprocess.PIPE, text=True) as served:
        try:
            url = served.stdout.readline().strip()
            policy = STORY_TIME / "privacy-policy.html"
            status, skill = audit(cli, "page.html", url, "--policy", policy, "--max-turns", "90")
        finally:
            served.terminate()
    assert (served.returncode, status) == (0, 1)
    assert (skill["id"], skill["status"]) == ("B0EXAMPLE1", "complete")
    found = {(finding["rule"], finding["evidence"]["source"]) for finding in skill["findings"]}
    assert found >= POLICY_VIOLATIONS


def test_being_signed_out_keeps_the_work(cli, simulator, tmp_path):
    simulator.faults.arrange(InjectedFault.SIGN_OUT, on="the forest")
    flags = ("--no-fetch", "--browser", full_chromium())
    status, skill = audit(cli, "story time", simulator.url, *flags)
    assert (status, skill["status"]) == (3, "partial")
    assert "skillsleuth login --url" in skill["problem"]
    stored = json.loads(cli("report", "--format", "json").stdout)["skills"][0]
    assert stored["responses"][0]["speech"].startswith("Welcome to Story Time!")


def test_another_console_must_show_who_answered_and_a_card(cli, simulator, tmp_path, monkeypatch):
    (tmp_path / "page.html").write_text(store.STORY_TIME, encoding="utf-8")
    (tmp_path / "other.toml").write_text('[page]\ncard = "#gone"')

    def audited(*flags):
        _, skill = audit(cli, "page.html", simulator.url, "--no-fetch", "--max-turns", "4", *flags)
        return skill, any("page.card" in gap["reason"] for gap in skill["not_checked"])

    local, misses_cards = audited("--selectors", "other.toml")
    assert (local["status"], misses_cards) == ("complete", False)
    # Alexa names a skill only the first time that it is opened.
    monkeypatch.setattr(
        connector, "BrowserOptions", lambda **k: BrowserOptions(**k | {"only_host": ""})
    )
    remote, misses_cards = audited("--selectors", "other.toml")
    assert (remote["status"], misses_cards) == ("partial", True)
    (tmp_path / "other.toml").write_text('[page]\ncard = ".askt-dialog__message--response"')
    skill_id = remote["problem"].split()[0]
    named, misses_cards = audited("--selectors", "other.toml", "--skill-id", skill_id)
    assert (named["status"], misses_cards) == ("complete", False)


def test_each_skill_gets_a_fresh_page(simulator):
    options = AuditOptions(via="console", url=simulator.url)
    with connecting("story time", options) as (console, target):
        for _ in range(2):
            with console.open(target) as transport:
                transport.open(Scenario()).say("open story time")
        said = "[...document.querySelectorAll('.request')].map((each) => each.textContent)"
        assert in_page(console._page, said) == ["exit", "open story time"]


def test_doctor_checks_the_selectors(cli, simulator, tmp_path):
    good = cli("doctor", "--url", simulator.url)
    assert (good.returncode, "missing" in good.stdout) == (0, False)
    (tmp_path / "mine.toml").write_text('[page]\nlog_row = "#gone"\n[seconds]\nreply = 1')
    with_mine = ("doctor", "--url", simulator.url, "--selectors", "mine.toml")
    bad = cli(*with_mine)
    assert (bad.returncode, "nothing matches #gone" in bad.stdout) == (3, True)
    (tmp_path / "mine.toml").write_text('[page]\ninput = "##"')
    invalid = cli(*with_mine)
    assert (invalid.returncode, "not a valid CSS selector: ##" in invalid.stderr) == (2, True)


def test_a_failed_browser_is_an_outage_only_if_the_console_stays_down(simulator):
    def outage(url):
        stopped = ConsoleStoppedError()
        stopped.__cause__ = BrowserError()
        options = AuditOptions(via="console", url=url)
        with connecting("story time", options) as (console, target), console.open(target):
            return console.outage(stopped)

    assert outage(simulator.url) is None
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert outage(f"http://127.0.0.1:{deaf.getsockname()[1]}") is Outage.PASSING


def test_a_login_outlasts_the_browser(simulator, tmp_path, monkeypatch):
    simulator.sign_out()
    pages = []

    def watched(*arguments, **options):
        pages.append(console_page(*arguments, **options))
        return pages[0]

    def person(event):
        assert isinstance(event, Working)
        assert not pages[0].is_signed_in(0.1)
        in_page(pages[0], "{ setTimeout(() => document.querySelector('button').click(), 200) }")

    monkeypatch.setattr(login, "console_page", watched)
    monkeypatch.setenv("DISPLAY", os.environ.get("DISPLAY", "none"))
    profile, browser = tmp_path / "profile", wrapped(full_chromium(), tmp_path, flags="--headless")
    options = AuditOptions(url=simulator.url, profile=profile, browser=browser)
    assert login.log_in(options, person) == profile
    assert profile.stat().st_mode & 0o077 == 0
    preferences = json.loads((profile / "Default" / "Preferences").read_text())
    assert preferences["credentials_enable_service"] is False
    with browsing(
        simulator.url, profile=profile, driver="selenium", browser=full_chromium()
    ) as page:
        page.load()
        assert page.send("what time is it").speeches


def test_login_says_when_it_is_not_needed(cli, simulator):
    result = cli("login", "--url", simulator.url)
    assert (result.returncode, "needs no sign-in" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"url": ""}, "as --url"),
        ({"url": "console.html"}, "should begin with http"),
        ({"grid_url": "http://127.0.0.1"}, "needs --driver selenium"),
    ],
)
def test_options_are_checked_before_a_browser_starts(simulator, options, cause):
    with pytest.raises(InputError, match=cause):
        console_page(AuditOptions(**{"url": simulator.url, **options}))
