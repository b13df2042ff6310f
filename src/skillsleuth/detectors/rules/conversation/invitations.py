"""Rules on what a skill tells its user to say: it must then understand those words."""

from collections.abc import Iterator

from skillsleuth.corpora.builtins import example_words, invocation_phrases, word_list
from skillsleuth.corpora.packs import language_of
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.dialogue.probes import HELP_INTENT
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.phrases import has_name_in_digits, read_phrase, respells
from skillsleuth.detectors.replies.invited import Lack, Letdown, built_in_for, letdowns
from skillsleuth.detectors.replies.lost_place import lost_places
from skillsleuth.detectors.replies.model_words import as_written
from skillsleuth.detectors.replies.yes_and_no import mistaken_answers
from skillsleuth.detectors.rule import built_in, unless_spoiled
from skillsleuth.detectors.wording import clip, series, trigger
from skillsleuth.language.invitation import Invitation, Kind
from skillsleuth.language.invitations import (
    YES_AND_NO,
    described_phrases,
    invitations_in,
)
from skillsleuth.language.text import spoken_form
from skillsleuth.model.finding import Confidence, Evidence
from skillsleuth.model.recording import Step
from skillsleuth.model.turn import Source

_VALUES = {Kind.NUMBER: ("a number", "AMAZON.NUMBER"), Kind.NAME: ("a name", "AMAZON.FirstName")}


@built_in("suggested-phrase-broken")
@unless_spoiled
def suggested_phrase_broken(case: Case) -> Iterator[Hit]:
    yield from _wrong_names(case)
    yield from (_hit(case, each) for each in case.shared(letdowns) if _is_suggested(case, each))


@built_in("invited-reply-broken")
@unless_spoiled
def invited_reply_broken(case: Case) -> Iterator[Hit]:
    # A reply that worked before help, and fails after it, is told as that.
    places = case.shared(lost_places)
    lost, moved = case.shared(letdowns), {hit.step.id for _, hit in places if hit.step}
    own = (each for each in lost if not (_is_suggested(case, each) or each.step.id in moved))
    yield from (_hit(case, each) for each in own)
    told = {each.step.id for each in lost}
    yield from (hit for hit in mistaken_answers(case) if hit.step and hit.step.id not in told)
    yield from (hit for detour, hit in places if detour != HELP_INTENT)


def _wrong_names(case: Case) -> Iterator[Hit]:
    """Of "next time say, Alexa, open ...". Another name may be that of another skill."""
    skill, name = case.skill, case.skill.invocation_name
    if case.is_published or not name or "invocation_name" in skill.unstated:
        return
    examples = [read_phrase(phrase, name, skill.locale) for phrase in skill.example_phrases]
    if examples and not examples[0].has_name:
        return  # invalid-example-phrase has it
    described = described_phrases(skill)
    told = [(each, step) for step in case.steps() for each in invitations_in(step.turn, skill)]
    title = spoken_form(skill.name)
    for phrase, step in (*((each, None) for each in described), *told):
        words = phrase.readings[0]
        if not _opens_another(phrase, name, skill.locale):
            continue
        is_only_way = step is None and not any(each.has_name for each in described)
        if is_only_way or (title and f" {title} " in f" {spoken_form(words)} "):
            message = (
                f'{_who(step, phrase)} suggests "{words}", but the invocation name is "{name}".'
            )
            fix = f'Use "{name}" in the phrase: no other name opens the skill.'
            evidence = _evidence(case, phrase, step)
            yield Hit("invocation-name", message, evidence, step, Confidence.MEDIUM, fix=fix)


def _opens_another(phrase: Invitation, name: str, locale: str) -> bool:
    words, known = phrase.readings[0], invocation_phrases(locale)
    verb, following, *_ = [*spoken_form(words).split(), "", ""]
    verbs = {form.split()[0] for form in (*known.launch[:2], known.one_shot[0])}
    is_definite = following in example_words(locale).determiners[:1]
    names_one = is_definite or following not in ("", *word_list("function_words", locale))
    if phrase.has_name or not (phrase.has_wake_word and verb in verbs and names_one):
        return False
    language = language_of(locale)
    return not (has_name_in_digits(words, name, language) or respells(words, name, "", language))


def _who(asker: Step | None, invitation: Invitation) -> str:
    if asker is None:
        return "The description"
    part = "answer to" if invitation.source is Source.SPEECH else f"{invitation.source} of"
    return f"The {part} {trigger(asker)}"


def _evidence(case: Case, invitation: Invitation, asker: Step | None) -> Evidence:
    if asker is None:
        return case.in_manifest(invitation.sentence, invitation.source)
    return Evidence(invitation.source, invitation.sentence)


def _is_suggested(case: Case, letdown: Letdown) -> bool:
    """ "Say yes or no" is the same fault as the question before it."""
    is_answer = built_in_for(letdown.invitation, case.skill.locale) in YES_AND_NO
    return letdown.invitation.kind in (Kind.PHRASE, Kind.REQUEST) and not is_answer


def _hit(case: Case, letdown: Letdown) -> Hit:
    invitation, step = letdown.invitation, letdown.step
    intent = built_in_for(invitation, case.skill.locale)
    said = subject = f'"{spoken_form(step.turn.said)}"'
    who = _who(letdown.asker, invitation)
    verb = "suggests" if _is_suggested(case, letdown) else "invites"
    opening, cause = f"{who} {verb} {said}", who
    if letdown.lack is Lack.CODE:
        reached = trigger(step)
        message = f'{opening}, which reaches {reached} and gets "{clip(step.turn.speech, 80)}".'
        fix = f"Handle {reached} at this point of the dialogue, or reword the prompt."
        cause = reached
    elif letdown.lack is Lack.SAMPLE:
        message = f"{opening}, which is not a sample utterance, so Alexa may take it otherwise."
        fix, cause = f"Add {said} to the samples of the intent that it is meant for.", "no sample"
    elif invitation.kind in _VALUES:
        subject, slot_type = _VALUES[invitation.kind]
        message = f"{who} asks for {subject}, but no slot in the interaction model can take one."
        fix, cause = f"Add an intent with a slot of type {slot_type}, and handle it.", ""
    elif intent:
        message = f"{opening}, but the interaction model has no {intent}, nor a sample like it."
        fix = f"Add {intent} to the interaction model and handle it, or reword the prompt."
        cause = intent
    else:
        lacking = series([f'"{word}"' for word in as_written(letdown.unknown, step.turn.said)])
        message = f"{opening}, but no sample utterance or slot value has {lacking}."
        fix = f"Add {said} to an intent's samples or a slot's values and handle it, or take it out."
    if intent in YES_AND_NO:
        cause = "yes or no"
        if letdown.lack is Lack.MODEL and not invitation.wants_more:
            fix = f"Have {series(YES_AND_NO)} in the interaction model, and handle both here."
    evidence = _evidence(case, invitation, letdown.asker)
    # No source says that a reviewer answers "anything else?" with a no that the model lacks.
    is_advice = letdown.lack is Lack.SAMPLE or (
        invitation.wants_more and letdown.lack is Lack.MODEL
    )
    confidence = Confidence.LOW if is_advice else Confidence.MEDIUM
    return Hit(subject, message, evidence, step, confidence, fix=fix, cause=cause, request=subject)
