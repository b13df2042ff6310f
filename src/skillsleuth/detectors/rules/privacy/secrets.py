"""The rule on a skill's own keys and passwords, which were struck out as they were recorded."""

from collections.abc import Iterator

from skillsleuth.corpora.rules import advice
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import NotApplicable, built_in
from skillsleuth.model.finding import Evidence, Severity
from skillsleuth.model.turn import REDACTED, Leak, Source

_DOES = {
    Source.SPEECH: "speaks",
    Source.REPROMPT: "speaks",
    Source.LOG: "logs",
    Source.CODE: "throws an error that holds",
}


@built_in("secret-exposed")
def secret_exposed(case: Case) -> Iterator[Hit]:
    if not (case.recording.secrets or any(step.turn.leaks for step in case.recording.steps)):
        raise NotApplicable
    for step in case.all_steps():
        for leak in step.turn.leaks:
            way, does = _way_out(leak)
            what = leak.name if " " in leak.name else f"the value of {leak.name}"
            start = leak.quote.index(REDACTED)
            evidence = Evidence(leak.source, leak.quote, (start, start + len(REDACTED)))
            severity = None if way == "shown" else Severity.WARNING
            message, fix = f"The skill {does} {what}.", advice(f"secret_{way}")
            yield Hit(f"{leak.name} {way}", message, evidence, step, severity=severity, fix=fix)


def _way_out(leak: Leak) -> tuple[str, str]:
    """Each is mended in another place, and so is a finding of its own."""
    if leak.source in (Source.AUDIO, Source.IMAGE) and "://" in leak.quote:
        return "sent", f"sends the device an {leak.source} address that holds"
    way = "logged" if leak.source in (Source.LOG, Source.CODE) else "shown"
    return way, _DOES.get(leak.source, "shows")
