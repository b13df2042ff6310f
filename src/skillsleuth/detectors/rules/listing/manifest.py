"""Rules on the listing and the interaction model, which need no conversation."""

from collections.abc import Iterator

from skillsleuth.corpora.builtins import intent_wordings
from skillsleuth.corpora.rules import limit, pattern
from skillsleuth.detectors.case import NO_MODEL, Case
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import built_in
from skillsleuth.detectors.wording import clip, series
from skillsleuth.language.text import words
from skillsleuth.model.finding import Confidence, Severity
from skillsleuth.model.interaction import InteractionModel
from skillsleuth.model.turn import Source


def _model(case: Case) -> InteractionModel | None:
    is_known = case.needs(case.skill.model, NO_MODEL) and case.has_whole_model()
    return case.skill.model if is_known else None


@built_in("invalid-sample-utterance")
def invalid_sample_utterance(case: Case) -> Iterator[Hit]:
    if (model := _model(case)) is None:
        return
    name = words(model.invocation_name)
    for intent in (each for each in model.intents if not each.api):
        for sample in intent.samples:
            first, *rest = words(sample) or [""]
            # "play <name>" is a natural request inside a game or a player, so only ask and tell.
            addresses = first in ("ask", "tell") and name and rest[: len(name)] == name
            if (first == "alexa" and rest) or addresses:
                what = "a launch phrase" if addresses else "the wake word"
                message = f"A sample of {intent.name} begins with {what}."
                yield Hit(intent.name, message, case.in_model(sample))


@built_in("missing-required-intent")
def missing_required_intent(case: Case) -> Iterator[Hit]:
    if (model := _model(case)) is None:
        return
    if "AUDIO_PLAYER" in case.skill.interfaces:
        missing = [n for n in ("AMAZON.PauseIntent", "AMAZON.ResumeIntent") if not model.intent(n)]
        if missing:
            message = f"The skill uses the audio player, but its model lacks {series(missing)}."
            yield Hit("audio", message, case.in_model(", ".join(missing)))
    samples = {sample.lower() for intent in model.intents for sample in intent.samples}
    missing = [
        name
        for name in ("AMAZON.HelpIntent", "AMAZON.StopIntent", "AMAZON.CancelIntent")
        if not model.intent(name) and samples.isdisjoint(intent_wordings(name, model.locale)[:1])
    ]
    if missing:
        message = f"The interaction model lacks {series(missing)}."
        yield Hit("standard", message, case.in_model(", ".join(missing)), severity=Severity.NOTE)


@built_in("invalid-listing")
def invalid_listing(case: Case) -> Iterator[Hit]:
    if not case.has_listing():
        return
    skill = case.skill
    # A catalogue or a store page may leave out or join what the developer submitted.
    unseen = "lengths and testing instructions can be seen only in the manifest"
    if case.needs(skill.manifest_file, unseen):
        yield from _manifest_problems(case)
    description = skill.description
    if (
        skill.account_linking
        and case.has_whole_description()
        and description
        and case.can_read(description)
        and not pattern("mentions_account").search(description)
    ):
        message = "The skill uses account linking, but its description mentions no account."
        fix = "Say in the description which account users need, and that they must link it."
        evidence = case.in_manifest(clip(description), Source.DESCRIPTION)
        yield Hit("prerequisite", message, evidence, confidence=Confidence.MEDIUM, fix=fix)


def _manifest_problems(case: Case) -> Iterator[Hit]:
    skill = case.skill
    if len(skill.name.strip()) < limit("name_min"):
        message = "The skill's name is shorter than two characters."
        yield Hit("name", message, case.in_manifest(skill.name))
    if case.states("description") and not skill.description.strip():
        message = "The listing has no description."
        fix = (
            'Say what the skill does, and what users need for it, under "description" in '
            "skill.json."
        )
        yield Hit("description", message, case.in_manifest('"description": ""'), fix=fix)
    for field in ("summary", "description", "testing_instructions"):
        text, most = getattr(skill, field), limit(field)
        if len(text) > most:
            what = field.replace("_", " ")
            message = f"The {what} field has {len(text):,} characters; the limit is {most:,}."
            yield Hit(field, message, case.in_manifest(clip(text)), fix="Shorten it in skill.json.")
    needs_login = skill.account_linking and case.states("testing_instructions")
    if needs_login and not pattern("credentials").search(skill.testing_instructions):
        message = "The skill uses account linking, but its testing instructions give no login."
        fix = "Put the username and password of a working test account in testingInstructions."
        evidence = case.in_manifest(clip(skill.testing_instructions) or '"testingInstructions": ""')
        yield Hit("credentials", message, evidence, confidence=Confidence.MEDIUM, fix=fix)
