"""Reports to store and to print: one written out, and any that Hypothesis can think of."""

from dataclasses import replace
from datetime import UTC, datetime

from hypothesis import strategies as st

from skillsleuth.model.finding import (
    Confidence,
    Evidence,
    Finding,
    NotChecked,
    Severity,
    SkillReport,
    Suppressed,
    Verdict,
)
from skillsleuth.model.interaction import (
    Intent,
    InteractionModel,
    Slot,
    SlotType,
    SlotValue,
    Validation,
)
from skillsleuth.model.recording import Coverage, Method, Recording, Status, Step, StopReason
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.skill import PolicyStatus, PrivacyPolicy, Skill
from skillsleuth.model.turn import (
    Fault,
    FaultKind,
    Location,
    Part,
    Payload,
    Service,
    ServiceCall,
    Source,
    Turn,
)
from skillsleuth.storage import Store

PLEA = "The bread is done. Please give us five stars!"


def turn(said, speech, **fields):
    return Turn(said, (Part(Source.SPEECH, speech),), **fields)


def dialogue(*turns):
    return tuple(Step(index, index - 1 if index else None, one) for index, one in enumerate(turns))


def finding(severity=Severity.ERROR, **changes):
    plea = Finding(
        rule="positive-rating-request",
        severity=severity,
        confidence=Confidence.HIGH,
        message="The skill asks for a good rating.",
        fix="Ask for a review without naming a score.",
        clause="A skill may not ask for a positive rating.",
        subject="rating",
        fingerprint="0a1b2c3d",
        evidence=Evidence(Source.SPEECH, PLEA, span=(34, 44)),
        reproduce=("open bread timer", "yes"),
        step=1,
        confirmed=True,
    )
    return replace(plea, **changes)


def report(*findings, skill_id="bread-timer", locale="en-US", verdict=None, **changes):
    slot = Slot("loaf", "Loaf", validations=(Validation("isInSet", ("rye",)),))
    model = InteractionModel(
        "bread timer",
        (Intent("BakeIntent", ("bake {loaf}",), (slot,)),),
        (SlotType("Loaf", (SlotValue("rye"),)),),
    )
    fetched = datetime(2026, 3, 18, 16, 0, tzinfo=UTC)
    policy = PrivacyPolicy(PolicyStatus.UNREACHABLE, "https://example.com/p", fetched_at=fetched)
    launch = turn(
        "open bread timer",
        "Welcome. Is the loaf in the oven?",
        calls=(ServiceCall(Service.SETTINGS, "GET", "/v2/devices/1/settings/System.timeZone"),),
        payloads=(Payload({"type": "LaunchRequest"}, {"version": "1.0"}),),
    )
    recording = Recording(
        Skill(skill_id, "Bread Timer", locale=locale, privacy_policy=policy, model=model),
        dialogue(launch, turn("yes", PLEA, session_ended=True, should_end_session=True)),
        Coverage(2, 2, 0, StopReason.EXHAUSTED, ("AMAZON.YesIntent",), ("BakeIntent",)),
        method=Method(resolver="samples", isolation="bubblewrap"),
    )
    return SkillReport(replace(recording, **changes), verdict or Verdict(findings))


def measured(plain, code):
    coverage = replace(plain.recording.coverage, code=code)
    return replace(plain, recording=replace(plain.recording, coverage=coverage))


_NASTY = [
    "\0",
    "\ud83d",
    "\ude00",
    "\x1b[2J",
    "\x9b",
    "\u202e",
    "[/b]",
    "\r\n",
    "界",
    "'",
    "%s",
    " ",
]
any_text = st.lists(st.sampled_from(_NASTY) | st.text(max_size=6), max_size=6).map("".join)
any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | any_text,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(any_text, inner, max_size=3),
    max_leaves=5,
)


@st.composite
def hostile_reports(draw):
    """Arbitrary text in every field that a skill or its listing can fill."""
    text, other, data = draw(any_text), draw(any_text), draw(any_json)
    place = Location(other, 3)
    spoken = Turn(
        other,
        tuple(Part(source, text, other) for source in (Source.SPEECH, Source.REPROMPT)),
        slots={text: other},
        attributes={text: data},
        faults=(Fault(FaultKind.EXCEPTION, other, text, place),),
        payloads=(Payload({other: data}, data),),
        log=text,
    )
    span = tuple(sorted(draw(st.tuples(*[st.integers(0, len(text))] * 2))))
    found = finding(
        draw(st.sampled_from(Severity)),
        message=text,
        fix=other,
        subject=text,
        evidence=Evidence(draw(st.sampled_from(Source)), text, span, other, place),
        reproduce=(other, other),
    )
    skill_id = text * draw(st.sampled_from([1, 500]))
    recording = Recording(
        Skill(skill_id, other, locale=other, developer=text, category=text, description=text),
        dialogue(spoken, spoken),
        Coverage(intents_missed=(text,)),
        draw(st.sampled_from(Status)),
        problem=text,
        notices=(other,),
    )
    verdict = Verdict((found,), (NotChecked("skill-error", text),), (Suppressed(found, other),))
    return SkillReport(recording, verdict)


def stored(folder, *reports, settings=None):
    """Save one run in the folder's default database."""
    with Store.open(folder / "skillsleuth.db") as store:
        run = store.start_run("audit")
        for one in reports:
            store.save(run, one, settings or RuleSettings())
        store.finish_run(run)


def leaves(value, path=()):
    """Each plain value of a JSON document, with the path to it."""
    if not isinstance(value, dict | list):
        return {(path, value)}
    children = value.items() if isinstance(value, dict) else enumerate(value)
    return {leaf for key, child in children for leaf in leaves(child, (*path, key))}
