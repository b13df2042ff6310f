"""What a skill says and lists, in two recordings. What either did not see is no change."""

from collections.abc import Callable, Iterator, Sequence

from skillsleuth.language.text import sentences, spoken_form
from skillsleuth.model.difference import BehaviourChange
from skillsleuth.model.errors import first_line
from skillsleuth.model.limits import MAX_QUOTED_TURNS, MAX_WHOLE_DIALOGUES
from skillsleuth.model.recording import Recording, Status
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.skill import PolicyStatus, PrivacyPolicy, Skill
from skillsleuth.model.turn import Source, Speaker
from skillsleuth.transports.registry import capabilities_of
from skillsleuth.workflows.results.dialogue_ids import Paths

Reach = Callable[[Scenario, Sequence[str]], bool]

_SOMEWHERE = "declared, with no address"
_NAMES = ("name", "developer", "category", "subcategory", "invocation_name")
_TEXTS = ("summary", "description")
_LISTS = ("example_phrases", "permissions")
_SETTINGS = (
    *("content_rating", "terms_url", "child_directed", "uses_personal_info", "uses_health_info"),
    *("allows_purchases", "contains_ads", "account_linking"),
)


def changes(before: Recording, after: Recording) -> tuple[BehaviourChange, ...]:
    found = [*_listing(before.skill, after.skill), *_words(before, after)]
    if before.status is not after.status:
        found.insert(0, BehaviourChange("status", _status(before), _status(after)))
    return tuple(found)


def reach_of(recording: Recording) -> Reach:
    """Whether it would have heard what some words lead to: it said them, or tried all there is."""
    paths = Paths()
    paths.add(recording)
    return lambda scenario, words: _is_whole(recording) or paths.has(scenario, words)


def _is_whole(recording: Recording) -> bool:
    explored = bool(recording.steps) and not capabilities_of(recording.method.transport).is_log
    is_sound = recording.status is Status.COMPLETE
    return explored and is_sound and recording.coverage.stop_reason.is_settled


def _status(recording: Recording) -> str:
    cause = first_line(recording.problem)
    return f"{recording.status}: {cause}" if cause else recording.status.value


def _listing(before: Skill, after: Skill) -> Iterator[BehaviourChange]:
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
            yield BehaviourChange(field, _shown(old), _shown(new))
    if is_listed and "privacy_policy" not in unknown:
        yield from _policy(before.privacy_policy, after.privacy_policy)


def _policy(before: PrivacyPolicy, after: PrivacyPolicy) -> Iterator[BehaviourChange]:
    old, new = _address(before), _address(after)
    # A catalogue may say that there is a policy and not where, which is no change of address.
    if old != new and not (old and new and _SOMEWHERE in (old, new)):
        yield BehaviourChange("privacy_policy", old, new)
    if before.status is after.status is PolicyStatus.TEXT and before.text != after.text:
        yield from _edit("policy_text", sentences(before.text), sentences(after.text), " ")


def _address(policy: PrivacyPolicy) -> str:
    return policy.url or ("" if policy.status is PolicyStatus.NOT_DECLARED else _SOMEWHERE)


def _edit(
    what: str, old: Sequence[str], new: Sequence[str], joint: str
) -> Iterator[BehaviourChange]:
    """Only what went and what came. A new order is no change."""
    kept = set(old) & set(new)
    gone, come = (joint.join(item for item in side if item not in kept) for side in (old, new))
    if gone or come:
        yield BehaviourChange(what, gone, come)


def _shown(value: str | bool) -> str:
    return value if isinstance(value, str) else "yes" if value else "no"


def _words(before: Recording, after: Recording) -> Iterator[BehaviourChange]:
    """Words that the other run heard nowhere, though it went the same way or everywhere."""
    paths = Paths()
    old, new = _outputs(before, paths), _outputs(after, paths)
    if not (old and new):
        return
    changed = _unheard(new, old, before, paths) | _unheard(old, new, after, paths)
    for count, place in enumerate(changed):
        path, source = place
        most = paths.depth(path) if count < MAX_WHOLE_DIALOGUES else MAX_QUOTED_TURNS
        yield BehaviourChange(
            source, old.get(place, ""), new.get(place, ""), paths.words(path, most)
        )


Outputs = dict[tuple[int, Source], str]


def _unheard(outputs: Outputs, others: Outputs, other: Recording, paths: Paths) -> Outputs:
    """Each text once, at the end of the shortest way to it."""
    heard = {spoken_form(text) for text in set(others.values())}
    went, everywhere = {path for path, _ in others}, _is_whole(other)
    unheard = {}
    for (path, source), text in sorted(outputs.items(), key=lambda item: paths.depth(item[0][0])):
        if (everywhere or path in went) and (form := spoken_form(text)) not in heard:
            heard.add(form)
            unheard[path, source] = text
    return unheard


def _outputs(recording: Recording, paths: Paths) -> Outputs:
    """Transcripts and OCR are left out: they change with the engine, and with --no-fetch."""
    numbers = paths.add(recording)
    return {
        (numbers[step.id], source): text
        for step in reversed(recording.steps)
        if step.turn.speaker is not Speaker.PLATFORM
        for source in (Source.SPEECH, Source.REPROMPT, Source.CARD, Source.SCREEN)
        if (text := step.turn.text(source))
    }
