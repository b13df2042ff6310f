"""Checking the selectors against a console's page, by loading it and asking Alexa one thing."""

from collections.abc import Iterator
from contextlib import closing, suppress

from skillsleuth.browser.console_page import ConsolePage, NoReplyError
from skillsleuth.browser.reply import ConsoleReply
from skillsleuth.model.doctor import Check
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.turn import Speaker
from skillsleuth.transports.console.connector import console_page

# It opens no skill, agrees to nothing, and gets an answer.
PROBE = "what time is it"

_PARTS = {
    "input": "typing what the user says",
    "log_switch": "showing the device log",
    "log_row": "knowing when a turn is over",
    "reply": "reading replies where the log cannot be read",
    "log_json": "knowing who spoke, and which skill",
}
_ESSENTIAL = ("input", "log_switch", "log_row", "log.heard", "log.done")


def check_console(options: AuditOptions) -> list[Check]:
    with closing(console_page(options)) as page:
        reply = None
        if not page.prepare():
            with suppress(NoReplyError):
                page.send("exit")  # a session that was left open would take the probe
            with suppress(NoReplyError):
                reply = page.send(PROBE)
        return list(_checks(page, reply))


def _checks(page: ConsolePage, reply: ConsoleReply | None) -> Iterator[Check]:
    survey = page.survey()
    for part, needed_for in _PARTS.items():
        matched = survey.matched[part]
        detail = matched or f"nothing matches {', '.join(page.selectors.page[part])}"
        yield _check(part, f"page.{part}", bool(matched), detail, needed_for)
    for kind in ("heard", "speak", "spoken", "done"):
        title = page.selectors.log[kind]
        is_logged = any(title in row for row in survey.titles)
        detail = title if is_logged else f"no row is titled {title}"
        yield _check(f"log.{kind}", f"log.{kind}", is_logged, detail, _PARTS["log_row"])
    is_known = bool(reply and any(one.speaker is not Speaker.UNKNOWN for one in reply.speeches))
    detail = "read from the log" if is_known else "no row gave a caption and a token"
    yield _check("speaker", "page.log_json", is_known, detail, _PARTS["log_json"])


def _check(name: str, key: str, present: bool, detail: str, needed_for: str) -> Check:
    remedy = f"set {key} in a TOML file, and pass it as --selectors"
    return Check(name, present, detail, needed_for, remedy, essential=name in _ESSENTIAL)
