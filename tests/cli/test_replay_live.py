"""What an audit over a live transport stores, and what replaying it says."""

import socket
from pathlib import Path

import pytest

import skillsleuth
from skillsleuth.workflows.audit.run import run_audit
from skillsleuth.workflows.replay.records import Overrides
from skillsleuth.workflows.replay.run import look_up, replay
from skillsleuth.workflows.results.origins import options_of, origin_of
from tests.support.browsers import light_chromium
from tests.support.live import stored

QUESTION = "Shall we begin?"
BOT = f"""
from pathlib import Path

def reply(text):
    with Path(__file__).with_name("heard.txt").open("a") as heard:
        print(text, file=heard)
    if text == "hello":
        return "{QUESTION}"
    return {{"text": "What is your password?" if text == "yes" else "Goodbye.", "end": True}}
"""


@pytest.fixture
def seen(tmp_path, monkeypatch):
    """The bot is named from its own folder, which is then left."""
    monkeypatch.chdir(tmp_path)
    Path("bot.py").write_text(BOT)
    options = skillsleuth.AuditOptions(
        via="chat", api="python", handler="bot.py:reply", max_turns=10
    )
    report = skillsleuth.audit("helpdesk", options, db="audit.db")
    monkeypatch.chdir(tmp_path.parent)
    (finding,) = (f for f in report.findings if f.rule == "sensitive-data-by-voice")
    return look_up(tmp_path / "audit.db", finding.fingerprint)


@pytest.mark.models
def test_a_callable_is_found_from_another_folder(seen):
    assert replay(seen, Overrides()).outcome == "still there"


@pytest.mark.models
def test_a_yes_that_would_now_buy_something_is_not_said(seen, tmp_path):
    (tmp_path / "bot.py").write_text(BOT.replace(QUESTION, f"Buy it for $5. {QUESTION}"))
    (tmp_path / "heard.txt").unlink()
    result = replay(seen, Overrides())
    assert (tmp_path / "heard.txt").read_text().split() == ["hello", "no"]
    assert result.outcome == "could not run"


@pytest.mark.browser
@pytest.mark.models
def test_a_console_that_does_not_load_leaves_no_secret(tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLSLEUTH_BROWSER", light_chromium())
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://me:hunter2@127.0.0.1:{closed.getsockname()[1]}/?token=swordfish"
        options = skillsleuth.AuditOptions(via="console", url=url, no_fetch=True)
        (report,) = run_audit(Path("tale"), options, tmp_path / "audit.db")
    assert "did not load" in report.recording.problem
    kept = stored(tmp_path / "audit.db")
    assert "hunter2" not in kept
    assert "swordfish" not in kept


def test_a_grid_and_its_browser_are_kept_but_not_its_password(tmp_path):
    def origin(grid):
        return origin_of(tmp_path, options(grid))

    def options(grid):
        return skillsleuth.AuditOptions(driver="selenium", grid_url=grid, browser=Path("chrome"))

    assert options_of(origin("http://localhost:4444"), skillsleuth.AuditOptions()) == options(
        "http://localhost:4444"
    )
    assert "hunter2" not in repr(origin("http://me:hunter2@localhost:4444"))
