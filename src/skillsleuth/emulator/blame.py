"""Whose fault a failure is.

It is the skill's, unless the skill lacked something here that could have caused it. The first of
these that fits decides:

1. A file or a package is missing here that the deployed skill has: ours (hosts/excuses.py).
2. No value and no answer would have mended it, as with a misspelt name, or an empty slot that is
   used: theirs (hosts/mistakes.py).
3. It followed a gap in the same request, such as a blocked call or an invented reply: ours.
4. It came of a variable or secret that is unset or made up here: ours (hosts/made_up.py).
5. It is for want of data or a connection, and there was a gap earlier in the session: ours.
   An invented reply that the skill may have stored counts in later sessions too.

A host knows the code, so it answers 1, 2 and 4 (hosts/failure.py). The rest needs the conversation,
and is here. Code that does not load gets more benefit of the doubt (hosts/load_blame.py).
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from skillsleuth.corpora import load
from skillsleuth.corpora.surroundings import says_not_set_up
from skillsleuth.emulator.responses import Response
from skillsleuth.emulator.state import Session
from skillsleuth.files.json_shapes import dig
from skillsleuth.language.pack_wording import wording_in
from skillsleuth.language.prompts import admits_failure
from skillsleuth.model.turn import INVENTED_REPLY, Fault, FaultCause, Problem, ServiceCall
from skillsleuth.model.variables import STAND_IN

_FILE = "surroundings/blame"
_AS_AN_ADDRESS = re.compile(rf"""(?:=|[uU]rl['"]: ?)\\?['"][^'" ]{{0,200}}{STAND_IN}""")
_LONGEST_COMPLAINT = 2_000


def judged(fault: Fault, gap: str, earlier_gap: str, *, secrets_are_real: bool) -> Fault:
    """`gap` is the last of this request, and `earlier_gap` the last of its session."""
    if fault.cause is FaultCause.MISTAKE:
        return replace(fault, cause=None) if fault.excuse else fault
    is_for_a_secret = fault.cause is FaultCause.SECRET
    is_for_a_value = is_for_a_secret or fault.cause is FaultCause.VARIABLE
    if (gap and is_for_a_value) or (is_for_a_secret and secrets_are_real):
        fault = replace(fault, excuse="", cause=None)
    wants_data = fault.code in load.words(_FILE, "for_want_of_data", "errors")
    wants_data |= fault.code.startswith("HTTP 5")  # a server that does not say why
    if earlier_gap.startswith(INVENTED_REPLY):
        wants_data |= fault.code in load.words(_FILE, "invented", "errors")
    is_lost = is_database(earlier_gap) and load.pattern(_FILE, "database", "lost").search(
        fault.message
    )
    return fault.after(gap or (earlier_gap if wants_data or is_lost else ""))


def is_database(gap: str) -> bool:
    return bool(load.pattern(_FILE, "database", "address").search(gap))


def of_refusal(problem: Problem, gap: str, session: Session | None) -> Fault:
    """`gap` is what this very call lacked."""
    if session is None:
        return problem.fault().after(_gap_behind(problem, gap, ""))
    return problem.fault().after(_gap_behind(problem, gap, session.gap) or session.doubt)


def _gap_behind(problem: Problem, gap: str, earlier_gap: str) -> str:
    """A gap in the same request can spoil any value, but does not choose what is sent where."""
    if problem.family in load.words(_FILE, "refusals_of_form"):
        return ""
    is_own = load.pattern(_FILE, "invented", "own_refusals").search(
        f"{problem.code} {problem.message}"
    )
    if is_own and gap.startswith(INVENTED_REPLY):
        return ""
    wants_data = problem.family in load.words(_FILE, "for_want_of_data", "refusals")
    return gap or (earlier_gap if wants_data else "")


def stand_in_behind(problem: Problem, response: Response) -> str:
    """Only as an address, or where it is quoted, can our text make Alexa refuse a response."""
    is_cause = STAND_IN in problem.message or (
        problem.code == "audio-not-https" and _AS_AN_ADDRESS.search(str(response.raw))
    )
    return "a stand-in for an unset variable" if is_cause else ""


def unless_explained(fault: Fault, response: Response, calls: Iterable[ServiceCall]) -> Fault:
    """Some skills throw a refused permission to their own error handler, which then explains it."""
    is_caught = fault.handled and fault.cause is not FaultCause.MISTAKE
    if not (is_caught and any(call.status in (401, 403) for call in calls)):
        return fault
    asks = dig(response.body, "card.type") == "AskForPermissionsConsent"
    said = _said(response)
    says = load.pattern(_FILE, "explains_refusal").search(said) or wording_in("permission", said)
    if asks or says:
        explained = "the skill caught a refused permission and explained it"
        return replace(fault, excuse=explained, cause=None)
    return fault


def complains_of_settings(response: Response, log: str) -> bool:
    """A skill may catch the error itself, and only say or log that it is not set up."""
    if says_not_set_up(said := _said(response)):
        return True
    lines = (line.lower() for line in log.splitlines() if len(line) < _LONGEST_COMPLAINT)
    complaints = (line for line in lines if "error" in line or "fail" in line)
    is_logged = any(STAND_IN[:10] in line or says_not_set_up(line) for line in complaints)
    return is_logged and admits_failure(said)


def _said(response: Response) -> str:
    return " ".join(part.text for part in response.parts(screen=False))
