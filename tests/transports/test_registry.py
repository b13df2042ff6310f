"""What holds for every row of the registry, and what a crawl asks of a connector."""

from dataclasses import replace
from pathlib import Path

import pytest

from skillsleuth.browser.console_page import ConsoleStoppedError, NoReplyError
from skillsleuth.model.errors import InputError, InstallError, SignedOutError, UnreachableError
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.skill import Platform
from skillsleuth.model.transport import (
    IMPORTED,
    LISTING_ONLY,
    RESOLVER_ONLY,
    Capabilities,
)
from skillsleuth.transports.connector import Connector, Outage
from skillsleuth.transports.console.transport import SkillNotReachedError
from skillsleuth.transports.registry import TRANSPORTS, capabilities_of, connector_for
from tests.support.live import connected
from tests.support.smapi import TOKEN
from tests.support.web import serve
from tests.transports.contract import write_counter

every_transport = pytest.mark.parametrize("via", TRANSPORTS)


@pytest.fixture(scope="module")
def site():
    with serve() as site:
        yield site


@pytest.fixture
def options(via, site, monkeypatch):
    """Enough to open the transport, by what its row says of it."""
    monkeypatch.setenv("ASK_ACCESS_TOKEN", TOKEN)
    row = capabilities_of(via)
    url = "" if row.runs_here else f"http://{site.host}"
    return AuditOptions(via=via, url=url, api="rasa" if row.platform is Platform.CHAT else None)


def connector(via, **options):
    return connector_for(AuditOptions(via=via, **options))


def caused(error, cause):
    error.__cause__ = cause
    return error


@every_transport
def test_its_connector_loads_and_checks_without_sending_anything(via, options, site):
    loaded = connector_for(options)
    assert isinstance(loaded, Connector)
    assert loaded.capabilities is TRANSPORTS[via].capabilities
    loaded.check()
    assert site.requests == []


@every_transport
def test_a_bad_url_is_refused_without_its_password(options):
    with pytest.raises(InputError, match="--url") as refused:
        connector_for(replace(options, url="ftp://ann:Otter-77x@files.invalid")).check()
    assert "Otter" not in str(refused.value)


@every_transport
def test_offline_allows_only_what_runs_here(via, options):
    offline = connector_for(replace(options, offline=True))
    if capabilities_of(via).runs_here:
        offline.check()
    else:
        with pytest.raises(InputError, match="--offline"):
            offline.check()


@every_transport
def test_an_open_transport_agrees_with_its_row(via, options, tmp_path):
    """Only its speed and its scenarios may depend on the skill and the address."""
    row = capabilities_of(via)
    with connected(write_counter(tmp_path), options) as transport:
        assert replace(transport.capabilities, slow=row.slow, scenarios=row.scenarios) == row


@every_transport
def test_whatever_is_outside_the_sandbox_is_guarded(via):
    assert capabilities_of(via).live or capabilities_of(via).runs_here


@every_transport
def test_the_manual_names_it(via, pytestconfig):
    pages = (pytestconfig.rootpath / "docs").rglob("*.md")
    manual = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    assert f"--via {via}" in manual


def test_an_unknown_transport_is_refused_with_the_choices():
    with pytest.raises(InputError, match=f'"pigeon": choose from {", ".join(TRANSPORTS)}$'):
        connector("pigeon")


def test_a_recording_by_an_unknown_transport_claims_to_have_seen_nothing():
    assert capabilities_of("pigeon") == Capabilities()


@pytest.mark.parametrize("name", [LISTING_ONLY, IMPORTED, RESOLVER_ONLY])
def test_a_recording_without_a_conversation_is_not_live_and_is_no_choice(name):
    assert not capabilities_of(name).live
    assert name not in TRANSPORTS


def test_a_service_has_one_account_whatever_the_profiles():
    smapi = connector("smapi")
    assert smapi.accounts([Path("ann"), Path("bob")]) == {"the SMAPI account": smapi.options}


def test_each_console_profile_is_an_account_known_by_its_folders_name():
    console, ann, bob = connector("console"), Path("a/ann"), Path("a/bob")
    assert console.accounts([]) == {'the console profile "browser"': console.options}
    assert {name: each.profile for name, each in console.accounts([ann, bob, ann]).items()} == {
        'the console profile "ann"': ann,
        'the console profile "bob"': bob,
    }
    with pytest.raises(InputError, match="a folder name of its own"):
        console.accounts([ann, Path("b/ann")])


@pytest.mark.parametrize(
    ("via", "cause", "outage"),
    [
        ("smapi", SignedOutError(), Outage.LASTING),
        ("smapi", UnreachableError(), None),
        ("console", ConsoleStoppedError(), Outage.LASTING),
        ("console", SkillNotReachedError(), None),
    ],
)
def test_only_what_would_fail_every_skill_is_an_outage(via, cause, outage):
    assert connector(via).outage(cause) is outage


@pytest.mark.parametrize(
    ("via", "cause", "may_pass"),
    [
        ("local", InstallError(), True),
        ("local", UnreachableError(), False),
        ("endpoint", UnreachableError(), True),
        ("console", SkillNotReachedError(), False),
        ("console", caused(SkillNotReachedError(), NoReplyError()), True),
    ],
)
def test_a_skill_is_tried_again_only_if_its_failure_may_pass(via, cause, may_pass):
    assert connector(via).may_pass(cause) is may_pass


@pytest.mark.parametrize(("via", "lack"), [("smapi", "ASK_ACCESS_TOKEN"), ("console", "browser")])
def test_what_would_fail_a_whole_night_is_found_before_it(via, lack, options, monkeypatch):
    connector_for(options).check_unattended()
    monkeypatch.delenv("ASK_ACCESS_TOKEN")
    monkeypatch.delenv("ASK_REFRESH_TOKEN", raising=False)
    with pytest.raises(InputError, match=lack):
        connector_for(replace(options, browser=Path("no-such-program"))).check_unattended()
