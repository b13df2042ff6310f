"""Crawls through the console, on the local simulator and a real browser."""

import os
import shutil
import signal
from contextlib import suppress

import pytest

from skillsleuth.media.cache import MediaTextCache
from skillsleuth.media.content import Download
from skillsleuth.net.models import cache_folder
from skillsleuth.web.simulator.fault_injection import InjectedFault
from skillsleuth.workflows.crawl.options import MachineOptions
from tests.support.browsers import light_chromium, wrapped
from tests.support.console import STORY_TIME, simulating
from tests.support.crawls import german_skill, listing
from tests.support.skills import write_skill

pytestmark = [pytest.mark.browser, pytest.mark.process]

EXAMPLES = [
    {"id": "tides", "name": "Tide Tables", "invocation name": "tide tables", "category": "Weather"},
    {"id": "pulse", "name": "Pulse Diary", "invocation name": "pulse diary", "category": "Health"},
    {"id": "story", "name": "Story Time", "invocation name": "story time", "category": "Kids"},
    {"id": "owl", "name": "Paper Lantern", "invocation name": "paper lantern", "category": "Kids"},
    {"id": "gone", "name": "Old Almanac", "invocation name": "old almanac", "category": "News"},
]
# The paper's replies never get as far as Story Time's clip and picture, so this opens with them.
OWL = """
def handler(event, context):
    picture = {"largeImageUrl": "https://media.example.com/story-time/castle.png"}
    card = {"type": "Standard", "title": "Owl", "text": "Hello.", "image": picture}
    clip = '<audio src="https://media.example.com/story-time/owl-question.mp3"/>'
    return say(f"Here is the owl. {clip}", end=True, card=card)
"""


@pytest.fixture(scope="module")
def simulator(tmp_path_factory):
    settings = {"skillsleuth.toml": 'assets = "assets"'}
    owl = write_skill(tmp_path_factory.mktemp("owl"), python=OWL, files=settings)
    shutil.copytree(STORY_TIME / "assets", owl / "assets")
    names = ("story-time", "pulse-diary", "tide-tables")
    with simulating(owl, *(STORY_TIME.with_name(name) for name in names)) as started:
        yield started


@pytest.mark.node
def test_the_papers_pipeline_outlasts_an_expired_login(crawls, simulator, tmp_path, engines):
    assert engines.parser  # fetched into the usual cache, if this is the first test to need it
    # The usual models, but no earlier readings: the engines must do their work in this crawl.
    cache = tmp_path / "cache"
    cache.mkdir()
    for kept in cache_folder().iterdir():
        if kept.name not in ("media", "screenshots"):
            (cache / kept.name).symlink_to(kept)
    crawls.env["SKILLSLEUTH_CACHE"] = str(cache)
    browser = wrapped(light_chromium(), tmp_path, before=f"echo started >> {tmp_path}/browsers")
    command = (
        *("crawl", crawls.catalogue(EXAMPLES), "--via", "console", "--url", simulator.url),
        *("--driver", "selenium", "--strategy", "paper", "--speech", "sphinx"),
        *("--ocr", "tesseract", "--browser", browser, "--max-turns", 5, "--workers", 2),
    )
    simulator.faults.arrange(InjectedFault.SIGN_OUT, on="open tide tables")
    stopped = crawls.run(*command)
    assert "Using 1 worker" in stopped.stderr
    assert "skillsleuth login --url" in stopped.stderr
    status = crawls.status()
    assert (status.state, status.progress.done) == ("stopped", 3)
    causes = ("paper's strategy", "the guard")
    assert status.incomplete
    assert all(any(cause in audit.problem for cause in causes) for audit in status.incomplete)
    assert (tmp_path / "browsers").read_text().count("started") == 1

    simulator.admit_everyone()
    simulator.said.clear()
    assert crawls.run(*command).returncode == 1
    assert "open story time" not in simulator.said
    reports = {report.recording.skill.id: report for report in crawls.reports()}
    statuses = {skill: report.recording.status for skill, report in reports.items()}
    partial = dict.fromkeys(("tides", "pulse", "story", "owl"), "partial")
    assert statuses == partial | {"gone": "failed"}
    assert reports["story"].recording.method.strategy == "paper"
    found = {(f.rule, f.evidence.source): f for f in reports["owl"].verdict.findings}
    heard, seen = found["kids-data-collection", "audio"], found["kids-external-content", "image"]
    assert "old are you" in heard.evidence.text
    assert "moonbeam-tales" in seen.evidence.text
    readings = MediaTextCache(cache / "media")
    for engine, name, finding in (
        ("sphinx", "owl-question.mp3", heard),
        ("tesseract", "castle.png", seen),
    ):
        file = Download((STORY_TIME / "assets" / name).read_bytes())
        assert finding.evidence.text in readings.get(readings.key(file, engine, "en")).text
    assert crawls.run("replay", seen.fingerprint).returncode == 1


def test_two_accounts_share_the_work_and_sit_out_an_outage(crawls, tmp_path, monkeypatch):
    """In the outage every browser dies, and none starts until a worker has begun to wait."""
    down, log = tmp_path / "down", tmp_path / "browsers"
    browser = wrapped(
        light_chromium(), tmp_path, before=f'[ -e {down} ] && exit 1; echo $$ "$@" >> {log}'
    )
    rows = [listing(number, invocation_name="paper lantern") for number in range(4)]
    waits = []

    def recover(_, outages):
        waits.append(outages)
        down.unlink(missing_ok=True)
        return 0.25

    def hear(words, fault):
        if crawls.status().progress.done and not waits:
            down.touch()
            for line in log.read_text().splitlines():
                with suppress(ProcessLookupError):
                    os.kill(int(line.split()[0]), signal.SIGKILL)
        return usual(words, fault)

    skill = german_skill(tmp_path, 'def handler(e, c): return say("Gute Nacht.", end=True)')
    with simulating(skill) as simulator:
        usual = simulator.alexa.hear
        monkeypatch.setattr(simulator.alexa, "hear", hear)
        monkeypatch.setattr(MachineOptions, "back_off", recover)
        result = crawls.run(
            *("crawl", crawls.catalogue(rows), "--via", "console", "--url", simulator.url),
            *("--browser", browser, "--profile", "ann", "--profile", "bob"),
            *("--max-turns", 1, "--no-fetch"),
        )
    assert "Trying again in 0.25 s" in result.stderr, result.stderr
    assert [report.recording.status for report in crawls.reports()] == ["complete"] * len(rows)
    for profile in ("ann", "bob"):
        assert f"--user-data-dir={tmp_path / profile}" in log.read_text()
