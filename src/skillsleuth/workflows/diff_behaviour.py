"""What a skill says and lists, in two recordings. What either did not see is no change."""

from collections.abc import Iterator, Sequence

from skillsleuth.language.text import sentences, spoken_form
from skillsleuth.model.difference import Change
from skillsleuth.model.recording import Recording, Status, StopReason
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.skill import PolicyStatus, PrivacyPolicy, Skill
from skillsleuth.model.turn import Source, Speaker

Path = tuple[Scenario, tuple[str, ...]]

_SOMEWHERE = "declared, with no address"
_NAMES = ("name", "developer", "category", "subcategory", "invocation_name")
_TEXTS = ("summary", "description")
_LISTS = ("example_phrases", "permissions")
_SETTINGS = (
    *("content_rating", "terms_url", "child_directed", "uses_personal_info", "uses_health_info"),
    *("allows_purchases", "contains_ads", "account_linking"),
)


def changes(before: Recording, after: Recording) -> tuple[Change, ...]:
    found = [*_listing(before.skill, after.skill), *_words(before, after)]
    if before.status is not after.status:
        found.insert(0, Change("status", _status(before), _status(after)))
    return tuple(found)


def reaches(recording: Recording, scenario: Scenario, words: Sequence[str]) -> bool:
    """Whether it would have heard what these words lead to: it said them, or tried all there is."""
    return _is_whole(recording) or (scenario, tuple(words)) in _paths(recording).values()


def _is_whole(recording: Recording) -> bool:
    explored = bool(recording.steps) and recording.method.transport != "imported"
    is_sound = recording.status is Status.COMPLETE
    return explored and is_sound and recording.coverage.stop_reason is StopReason.EXHAUSTED


def _status(recording: Recording) -> str:
    cause = recording.problem.partition("\n")[0]
    return f"{recording.status}: {cause}" if cause else recording.status.value


def _listing(before: Skill, after: Skill) -> Iterator[Change]:
    unknown = {*before.unstated, *after.unstated}
    is_listed = before.has_listing and after.has_listing
    for field in (*_NAMES, *((*_TEXTS, *_LISTS, *_SETTINGS) if is_listed else ())):
        old, new = getattr(before, field), getattr(after, field)
        if old == new or field in unknown or None in (old, new):
            continue
        if field in _TEXTS:
            yield from _edit(field, sentences(old), sentences(new), " ")
        elif field in _LISTS:
            yield from _edit(field, old, new, "; ")
        elif field in _SETTINGS or (old and new):
            yield Change(field, _shown(old), _shown(new))
    if is_listed and "privacy_policy" not in unknown:
        yield from _policy(before.privacy_policy, after.privacy_policy)


def _policy(before: PrivacyPolicy, after: PrivacyPolicy) -> Iterator[Change]:
    old, new = _address(before), _address(after)
    # A catalogue may say that there is a policy and not where, which is no change of address.
    if old != new and not (old and new and _SOMEWHERE in (old, new)):
        yield Change("privacy_policy", old, new)
    if before.status is after.status is PolicyStatus.TEXT and before.text != after.text:
        yield from _edit("policy_text", sentences(before.text), sentences(after.text), " ")


def _address(policy: PrivacyPolicy) -> str:
    return policy.url or ("" if policy.status is PolicyStatus.NOT_DECLARED else _SOMEWHERE)


def _edit(what: str, old: Sequence[str], new: Sequence[str], joint: str) -> Iterator[Change]:
    """Only what went and what came. A new order is no change."""
    kept = set(old) & set(new)
    gone, come = (joint.join(item for item in side if item not in kept) for side in (old, new))
    if gone or come:
        yield Change(what, gone, come)


def _shown(value: str | bool) -> str:
    return value if isinstance(value, str) else "yes" if value else "no"


def _words(before: Recording, after: Recording) -> Iterator[Change]:
    """Words that the other run heard nowhere, though it went the same way or everywhere."""
    old, new = _outputs(before), _outputs(after)
    if not (old and new):
        return
    gone = _unheard(old, new, after)
    for (path, source), text in _unheard(new, old, before).items():
        gone.pop((path, source), None)
        yield Change(source, old.get((path, source), ""), text, path[1])
    for (path, source), text in gone.items():
        yield Change(source, text, new.get((path, source), ""), path[1])


Outputs = dict[tuple[Path, Source], str]


def _unheard(outputs: Outputs, others: Outputs, other: Recording) -> Outputs:
    """Each text once, at the end of the shortest way to it."""
    heard = {spoken_form(text) for text in set(others.values())}
    went, everywhere = {path for path, _ in others}, _is_whole(other)
    unheard = {}
    for (path, source), text in sorted(outputs.items(), key=lambda item: len(item[0][0][1])):
        if (everywhere or path in went) and (form := spoken_form(text)) not in heard:
            heard.add(form)
            unheard[path, source] = text
    return unheard


def _outputs(recording: Recording) -> Outputs:
    """Transcripts and OCR are left out: they change with the engine, and with --no-fetch."""
    paths = _paths(recording)
    return {
        (paths[step.id], source): text
        for step in reversed(recording.steps)
        if step.turn.speaker is not Speaker.PLATFORM
        for source in (Source.SPEECH, Source.REPROMPT, Source.CARD, Source.SCREEN)
        if (text := step.turn.text(source))
    }


def _paths(recording: Recording) -> dict[int, Path]:
    paths: dict[int, Path] = {}
    for step in recording.steps:
        so_far = () if step.parent is None else paths[step.parent][1]
        paths[step.id] = step.scenario, (*so_far, step.turn.said)
    return paths
