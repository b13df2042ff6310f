"""What `crawl` does, and what it does when it is given again."""

import json
import time
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest

from skillsleuth.model.errors import InputError
from skillsleuth.model.events import ignore
from skillsleuth.model.options import AuditOptions
from skillsleuth.workflows.crawl import run as crawling
from skillsleuth.workflows.crawl.options import MachineOptions, Selection, read_until
from tests.support import store
from tests.support.crawls import STATIC, finished, german_skill, listing
from tests.support.web import page, serve


def plan_only(crawls, source="skills.csv", options=None, fresh=False, workers=0, **selection):
    """Plans in this process, and stops before any work: it costs no worker's start."""
    outcome = crawling.crawl(
        crawls.db,
        Selection(source=str(crawls.folder / source), **selection),
        options or AuditOptions(static=True, offline=True),
        MachineOptions(workers=workers, until=datetime.now().astimezone()),
        ignore,
        fresh=fresh,
    )
    return outcome.run, crawls.status(outcome.run).progress.total


@pytest.mark.process
def test_a_static_crawl_and_the_commands_that_read_it(crawls):
    rows = [listing(number) for number in range(6)]
    rows[4]["category"], rows[5]["category"] = "Health & Fitness", "Kids"
    rows[2]["developer"] = rows[3]["developer"] = "\x1b[2J[bold]Ünal"
    crawls.catalogue([*rows, listing(1, name="Another")])
    result = crawls.run("crawl", "skills.csv", *STATIC, "--workers", 1, "-o", "report.json")
    assert result.returncode == 1
    assert list(crawls.times_judged()) == ["s4", "s5", "s0", "s1", "s2", "s3"]
    for words in ("By rule", "missing-privacy-policy", "By category", "\\x1b[2J[bold]Ünal"):
        assert words in result.stdout
    assert "line 8" in result.stderr
    assert "line 8" in crawls.status().bad_rows[0].where
    skill = json.loads((crawls.folder / "report.json").read_text())["skills"][0]
    assert (skill["coverage"]["stop_reason"], skill["method"]["transport"]) == ("static", "static")
    assert "help-broken" in {gap["rule"] for gap in skill["not_checked"]}
    assert "Explored 0" not in crawls.run("report", "--format", "markdown").stdout

    before = crawls.reports()
    finished(crawls.start("recheck", "--offline"))  # apart, since only there is the trap a rule
    assert crawls.reports() == before
    (found,) = (f for f in skill["findings"] if f["rule"] == "missing-privacy-policy")
    assert crawls.run("replay", found["fingerprint"]).returncode == 1
    crawls.catalogue([listing(0, permissions=""), *rows[1:]])
    assert crawls.run("replay", found["fingerprint"]).returncode == 0

    # A finished run is kept as it is: more rows join it, but a changed one begins another.
    crawls.catalogue(rows[::-1])
    assert (*plan_only(crawls), crawls.status().state) == (1, 6, "finished")
    crawls.catalogue([listing(0, permissions=""), *rows[1:]])
    assert plan_only(crawls) == (2, 6)
    assert crawls.reports(1) == before


def test_an_unfinished_crawl_follows_its_file_and_its_limit(crawls):
    rows = [
        listing(number, category=("Games", "HEALTH_AND_FITNESS")[number % 2]) for number in range(9)
    ]
    crawls.catalogue(rows)
    assert plan_only(crawls, limit=3) == (1, 3)
    assert plan_only(crawls) == (1, 9)
    crawls.catalogue([*rows[2:], listing(0, name="Neu"), listing(20), listing(21)])
    assert plan_only(crawls) == (1, 10)
    assert plan_only(crawls, fresh=True) == (2, 10)
    assert plan_only(crawls, categories=["health & fitness"]) == (3, 3)
    assert plan_only(crawls, ids=["S2", "s3"]) == (4, 2)
    assert plan_only(crawls, options=AuditOptions(static=True, offline=True, seed=1)) == (5, 10)
    assert plan_only(crawls) == (2, 10)
    assert plan_only(crawls, categories=["Salud y Bienestar"]) == (6, 3)
    assert "until" in crawls.status(2).reason


def test_a_test_deployment_is_another_crawl(crawls):
    crawls.catalogue([listing(0)])
    guarded = AuditOptions(via="endpoint", url="http://127.0.0.1:9/", no_fetch=True)
    opened = replace(guarded, test_deployment=True)
    runs = [plan_only(crawls, options=each)[0] for each in (guarded, opened, guarded, opened)]
    assert runs == [1, 2, 1, 2]


@pytest.mark.parametrize(
    ("given", "flag"),
    [({"stage": "live"}, "--stage live"), ({"test_deployment": True}, "--test-deployment")],
)
def test_a_worker_is_not_made_bolder_by_the_database(crawls, given, flag):
    crawls.catalogue([listing(0)])
    url = "http://127.0.0.1:9"  # with no workers, nothing is sent
    plan_only(crawls, options=AuditOptions(via="smapi", url=url, no_fetch=True, **given))
    command = ("worker", "--via", "smapi", "--url", url, "--workers", 0, "--until", "0s")
    refused = crawls.run(*command)
    assert (refused.returncode, flag in refused.stderr) == (2, True)
    assert "Joined run 1" in crawls.run(*command, *flag.split()).stderr


@pytest.mark.process
def test_skills_that_lacked_a_sandbox_are_redone_once_they_may_run_without(crawls):
    german_skill(crawls.folder / "skills", 'def handler(*_): return say("Hi.", end=True)')
    crawls.env |= {"SKILLSLEUTH_BUBBLEWRAP": "off", "SKILLSLEUTH_LANDLOCK": "off"}
    command = ("crawl", "skills", "--offline", "--workers", 1, "--max-turns", 2)
    crawls.run(*command)
    assert [report.recording.status for report in crawls.reports(1)] == ["failed"]
    crawls.run(*command, "--allow-unsandboxed")
    assert [report.recording.steps[0].turn.speech for report in crawls.reports(1)] == ["Hi."]


@pytest.mark.process
def test_what_a_catalogue_names_is_no_output(crawls):
    saved = crawls.folder / "story.html"
    saved.write_text(store.STORY_TIME)
    crawls.catalogue([{"id": "s1", "kept at": saved.name}])
    command = ("crawl", "skills.csv", *STATIC, "--workers", 1, "--map", "folder=kept at")
    crawls.run(*command)
    for reader in (command, ("report",), ("recheck",)):
        assert "that file is" in crawls.run(*reader, "-o", saved.name).stderr
    assert saved.read_text() == store.STORY_TIME


def test_a_live_store_is_not_asked_twice_for_a_skill(crawls):
    asins = ("B0EXAMPLE1", "B0EXAMPLE2")
    with serve() as site:
        links = "".join(f'<h2><a href="/dp/{asin}">A skill</a></h2>' for asin in asins)
        url = site.add("/s", page(f'<div id="search">{links}</div>'))
        for asin in asins:
            site.add(f"/dp/{asin}", page(store.STORY_TIME.replace(asins[0], asin)))
        options = AuditOptions(static=True, no_fetch=True, allow_hosts=[site.host])
        for limit, total in ((1, 1), (None, 2), (None, 2)):
            selection = Selection(source=url, live=True, page_delay=0, limit=limit)
            machine = MachineOptions(workers=0, until=datetime.now().astimezone())
            crawling.crawl(crawls.db, selection, options, machine, ignore)
            assert (crawls.status().run, crawls.status().progress.total) == (1, total)
    paths = [request.path for request in site.requests]
    assert [paths.count(path) for path in ("/s", *(f"/dp/{asin}" for asin in asins))] == [2, 1, 1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"source": "missing.csv"}, "no such file"),
        ({"categories": ["Weather"]}, "none of its 1 skills"),
        ({"options": AuditOptions(disable=["help-borken"])}, "help-borken"),
        ({"options": AuditOptions(via="console")}, "--url"),
        ({"options": AuditOptions(via="console", static=True)}, "--static talks to no skill"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_stored(crawls, arguments, cause):
    crawls.catalogue([listing(0)])
    with pytest.raises(InputError, match=cause):
        plan_only(crawls, workers=1, **arguments)
    assert not Path(crawls.db).exists()


def test_until_is_the_next_such_time_even_when_the_clocks_change(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        evening = datetime(2027, 3, 27, 22)
        hours = [
            (read_until(text, evening) - evening.astimezone()).total_seconds() / 3600
            for text in ("23:30", "7:00", "22:00", "90m", "2027-03-28T01:00")
        ]
    time.tzset()
    assert hours == [1.5, 8, 23, 1.5, 3]
    for text in ("25:00", "soon", "2001-01-01T07:00", "9" * 30 + "h"):
        with pytest.raises(InputError, match="--until"):
            read_until(text, evening)
