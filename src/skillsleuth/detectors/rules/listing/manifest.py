"""Rules on the listing and the interaction model, which need no conversation."""

from collections.abc import Iterator

from skillsleuth.corpora.builtins import example_words, intent_wordings
from skillsleuth.corpora.packs import languages
from skillsleuth.corpora.rules import limit
from skillsleuth.detectors.case import NO_MODEL, Case
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.phrase_forms import Words, keys, opening, tokens_of
from skillsleuth.detectors.rule import built_in
from skillsleuth.detectors.rules.listing.description import description_faults
from skillsleuth.detectors.wording import clip, series
from skillsleuth.language.pack_wording import wording_in
from skillsleuth.model.finding import Confidence, Severity
from skillsleuth.model.interaction import InteractionModel


def _model(case: Case) -> InteractionModel | None:
    is_known = case.needs(case.skill.model, NO_MODEL) and case.has_whole_model()
    return case.skill.model if is_known else None


@built_in("invalid-sample-utterance")
def invalid_sample_utterance(case: Case) -> Iterator[Hit]:
    if (model := _model(case)) is None:
        return
    around, name = example_words(model.locale), model.invocation_name

    def keyed(text: str) -> Words:
        return keys(tokens_of(text, model.locale))

    wake_words = [keyed(word) for word in around.alexa]
    addresses = [keyed(form.format(name=name)) for form in around.addressing if name]
    for intent in (each for each in model.intents if not each.api):
        for sample in intent.samples:
            said = keyed(sample)
            is_addressed = opening(said, addresses)
            if is_addressed or 0 < opening(said, wake_words) < len(said):
                what = "a launch phrase" if is_addressed else "the wake word"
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
        # The console and the frameworks add these, but a skill package is deployed as it is.
        is_final = "interactionModels/" in case.skill.model_file
        severity = (
            Severity.WARNING if is_final and "AMAZON.StopIntent" in missing else Severity.NOTE
        )
        yield Hit("standard", message, case.in_model(", ".join(missing)), severity=severity)


@built_in("invalid-listing")
def invalid_listing(case: Case) -> Iterator[Hit]:
    if not case.has_listing():
        return
    skill = case.skill
    # A catalogue or a store page may leave out or join what the developer submitted.
    unseen = "lengths and testing instructions can be seen only in the manifest"
    if case.needs(skill.manifest_file, unseen):
        yield from _manifest_problems(case)
    yield from description_faults(case)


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
    # All locales share the instructions, so they may be in any language.
    logins = (wording_in("credentials", skill.testing_instructions, each) for each in languages())
    if needs_login and not any(logins):
        message = "The skill uses account linking, but its testing instructions give no login."
        fix = "Put the username and password of a working test account in testingInstructions."
        evidence = case.in_manifest(clip(skill.testing_instructions) or '"testingInstructions": ""')
        yield Hit("credentials", message, evidence, confidence=Confidence.MEDIUM, fix=fix)
