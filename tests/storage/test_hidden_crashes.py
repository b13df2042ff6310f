"""What a dismissed crash has stood for, over many audits."""

from skillsleuth.model.finding import Crash, Member
from skillsleuth.model.rules import RuleSettings
from skillsleuth.storage import Store
from tests.support.results import finding, report

SKILL, KEY = "bread-timer", "0a1b2c3d"


def audit(store, *crashes):
    """Each crash in a locale of its own, and all with the settings read at the start."""
    settings = RuleSettings(hidden=store.hidden_crashes([SKILL], []))
    run = store.start_run("audit")
    for crash, locale in zip(crashes, ("en-US", "en-GB"), strict=False):
        found = finding(rule="skill-error", members=(Member("Bake", (crash,)),))
        store.save(run, report(found, locale=locale), settings)


def test_each_message_has_its_latest_place(new_database):
    burnt, moved = Crash("oven.py:3", "burnt"), Crash("oven.py:9", "burnt")
    raw, flat, cold = (Crash("dough.py:1", message) for message in ("raw", "flat", "cold"))
    with Store.open(new_database()) as store:
        audit(store, raw)
        audit(store, burnt)
        assert store.hidden_crashes([SKILL], []) == {}
        assert store.hidden_crashes([SKILL], [KEY]) == {KEY: (burnt.digested(), raw.digested())}
        store.review(KEY, "dismissed")
        audit(store, flat)
        audit(store, moved, cold)
        expected = tuple(crash.digested() for crash in (cold, moved, flat, raw))
        assert store.hidden_crashes([SKILL], []) == {KEY: expected}


def test_a_crash_that_another_command_stored_meanwhile_stays_hidden(new_database):
    raw, burnt, flat = (Crash("oven.py:3", message) for message in ("raw", "burnt", "flat"))
    with Store.open(new_database()) as store:
        audit(store, raw)
        store.review(KEY, "dismissed")
        read_at_start = RuleSettings(hidden=store.hidden_crashes([SKILL], []))
        audit(store, burnt)
        found = finding(rule="skill-error", members=(Member("Bake", (flat,)),))
        store.save(store.start_run("audit"), report(found), read_at_start)
        expected = tuple(crash.digested() for crash in (flat, burnt, raw))
        assert store.hidden_crashes([SKILL], []) == {KEY: expected}
