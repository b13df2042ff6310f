"""A real browser for the reports' pages, and a skill whose every word tries to get out of them."""

import asyncio
import atexit
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

from playwright.sync_api import expect, sync_playwright

from skillsleuth.browser.driver import BrowserOptions
from skillsleuth.model.finding import (
    DataUse,
    Disclosure,
    Evidence,
    NotChecked,
    SkillReport,
    Verdict,
)
from skillsleuth.model.recording import Branch, Coverage, Recording
from skillsleuth.model.skill import PolicyStatus, PrivacyPolicy, Skill
from skillsleuth.model.turn import Location, Part, Source, Turn
from tests.support.browsers import light_chromium
from tests.support.results import dialogue, finding

PATIENCE_MS = 120_000

MARKUP = "\"'></title></script><img src=x id=loose onerror=alert(1)>{{7*7}}"
HOSTILE = f"{MARKUP}\x1b[2J\u202e\0"
SHOWN = f"{MARKUP}\\x1b[2J\\u202e\\x00"
SCRIPT_URL = "javascript:alert(1)"


def hostile_report(skill_id="hostile", fingerprint="bad0bad0"):
    unbroken = "W" * 300
    turn = Turn(
        HOSTILE, (Part(Source.SPEECH, HOSTILE + unbroken), Part(Source.IMAGE, url=SCRIPT_URL))
    )
    evidence = Evidence(Source.SPEECH, HOSTILE, (0, len(MARKUP)), SCRIPT_URL, Location(HOSTILE))
    found = finding(message=HOSTILE, fix=unbroken, fingerprint=fingerprint, evidence=evidence)
    policy = PrivacyPolicy(PolicyStatus.TEXT, SCRIPT_URL)
    recording = Recording(
        Skill(skill_id, HOSTILE, developer=HOSTILE, category=HOSTILE, privacy_policy=policy),
        dialogue(replace(turn, parts=(Part(Source.SPEECH, HOSTILE),)), turn),
        Coverage(2, 2, 1, intents_missed=(HOSTILE,), branches=(Branch(0, HOSTILE),)),
        notices=(HOSTILE,),
    )
    use = DataUse("name", True, False, None, None, False, Disclosure.DENIED, HOSTILE)
    gap = NotChecked("skill-error", HOSTILE)
    return SkillReport(recording, Verdict((found,), (gap,), data_uses=(use,)))


@contextmanager
def _new_browser():
    """Not a new context of a shared one, since the light Chromium can hold only one."""
    playwright, loop = _start_playwright()
    with (
        _running(loop),
        playwright.chromium.launch_persistent_context(
            "", executable_path=light_chromium(), args=BrowserOptions().flags()
        ) as context,
    ):
        yield context


@cache
def _start_playwright():
    expect.set_options(timeout=PATIENCE_MS)
    playwright = sync_playwright().start()
    loop = asyncio.get_running_loop()
    asyncio._set_running_loop(None)

    @atexit.register
    def stop():
        with _running(loop):
            playwright.stop()

    return playwright, loop


@contextmanager
def _running(loop):
    """Playwright leaves its loop marked as running, which would break others' `asyncio.run`."""
    earlier = asyncio._get_running_loop()
    asyncio._set_running_loop(loop)
    try:
        yield
    finally:
        asyncio._set_running_loop(earlier)


@contextmanager
def watched_page(home):
    """Fails if a page opens a dialog, breaks its own policy, or asks for anything beyond `home`."""
    trouble = []

    def check_request(request):
        if not request.url.startswith((home, "data:")):
            trouble.append(request.url)

    def check_message(message):
        if "Content Security Policy" in message.text:
            trouble.append(message.text)

    with _new_browser() as context:
        context.set_default_timeout(PATIENCE_MS)
        [page] = context.pages
        page.on("request", check_request)
        page.on("console", check_message)
        page.on("pageerror", lambda error: trouble.append(error))  # older ones take no builtin
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        yield page
    assert trouble == []


def assert_inert(page):
    """The hostile words are there as text, and fit a phone's screen."""
    page.set_viewport_size({"width": 360, "height": 700})
    assert SHOWN.removesuffix("\\x00") in page.text_content("main")  # lists cannot store a NUL
    assert page.locator("#loose, [onerror], [href^=javascript], [src^=javascript]").count() == 0
    assert page.locator("script").count() == 1
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
