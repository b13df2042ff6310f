"""Rules on a skill's locales: each is in its own language, and has what the others have."""

import re
from collections.abc import Iterator

from skillsleuth.corpora.packs import language_of, languages
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.collection import collected
from skillsleuth.detectors.facts import FactKind
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.languages import (
    has_own_script,
    language_of_sentence,
    mixes,
    named,
    other_language,
)
from skillsleuth.detectors.rule import NotApplicable, built_in
from skillsleuth.detectors.texts import Text
from skillsleuth.detectors.wording import clip
from skillsleuth.language.payloads import LINK_CARD, has_card
from skillsleuth.language.ssml import to_text
from skillsleuth.language.text import sentences
from skillsleuth.model.defect import DefectKind
from skillsleuth.model.finding import Confidence, Evidence
from skillsleuth.model.interaction import SLOT_REFERENCE, InteractionModel
from skillsleuth.model.turn import Source

_MOST_READ = 4000  # characters of one text
_MOST_SAMPLES = 200  # of one intent
_SIGNS_IN_A_SENTENCE = 4  # among others in the right language, fewer could be a title or a saying
_MARKED = re.compile(r"<(lang|voice)\b[^<>]{0,200}>.{0,4000}?</\1>", re.DOTALL)
_QUOTED = re.compile(r'"[^"]{1,200}"|„[^"]{1,200}"|«[^»]{1,200}»|「[^」]{1,200}」')


@built_in(DefectKind.LOCALES.value)
def locale_mismatch(case: Case) -> Iterator[Hit]:
    if not (case.skill.model_file or case.skill.manifest_file):
        raise NotApplicable
    # Where the lack makes a turn fail, that failure is the finding.
    failed = {step.turn.intent for step in case.transcript.steps if step.turn.has_failed}
    for defect in case.skill.defects:
        if defect.kind is DefectKind.LOCALES and defect.subject.rpartition(" ")[2] not in failed:
            in_model = defect.location and defect.location.file == case.skill.model_file
            source = Source.MODEL if in_model else Source.MANIFEST
            evidence = Evidence(source, defect.quote or defect.subject, location=defect.location)
            is_certain = defect.certain
            if defect.subject == "privacy policy":
                if case.skill.account_linking or collected(case):
                    continue  # missing-privacy-policy has it
                is_certain |= any(has_card(s.turn, LINK_CARD) for s in case.transcript.steps)
            sure = Confidence.HIGH if is_certain else Confidence.LOW
            yield Hit(defect.subject, defect.message, evidence, confidence=sure, fix=defect.fix)


@built_in("wrong-language")
def wrong_language(case: Case) -> Iterator[Hit]:
    skill = case.skill
    # Elsewhere the locale is only our guess.
    is_stated = (skill.manifest_file and skill.has_listing) or skill.locale in skill.model_file
    if not is_stated or skill.language not in languages():
        raise NotApplicable
    about = f"{skill.name} {skill.invocation_name} {skill.summary} {skill.description}"
    if case.says("teaching", about):
        raise NotApplicable
    locale = f"but the locale is {skill.locale}"
    for field, source in (("description", Source.DESCRIPTION), ("summary", Source.MANIFEST)):
        text = getattr(skill, field)[:_MOST_READ]
        if other := _language_of(text, skill.language):
            message = f"The {field} is in {named(other)}, {locale}."
            fix = f"Translate the listing for {skill.locale} in skill.json."
            yield Hit("listing", message, case.in_manifest(clip(text), source), fix=fix)
    for intent in skill.model.intents if skill.model and not _is_mixed(skill.model) else ():
        samples = SLOT_REFERENCE.sub(" ", ". ".join(intent.samples[:_MOST_SAMPLES]).lower())
        if not intent.is_built_in and (other := other_language(samples, skill.language, 2)):
            message = f"The samples of {intent.name} are in {named(other)}, {locale}."
            fix = "Translate the samples: Alexa listens for them in the language of the locale."
            yield Hit("samples", message, case.in_model(intent.samples[0]), fix=fix)
    texts = [text for text in case.written() if text.source is not Source.SCREEN]
    if not any(case.says("teaching", text.text) for text in texts):
        for text in texts:
            if (found := _foreign_part(text, skill.language)) and not _is_leftover(case, text):
                does = f"is in {named(found[0])}, {locale}"
                yield text.hit("conversation", does, text.quote(clip(found[1])))


def _is_mixed(model: InteractionModel) -> bool:
    """A Hindi model may have intents in English, so long as some of it is in Hindi."""
    language = language_of(model.locale)
    samples = (sample for intent in model.intents for sample in intent.samples)
    return mixes(language) and any(has_own_script(language, sample) for sample in samples)


def _is_leftover(case: Case, text: Text) -> bool:
    """template-leftover has it."""
    return any(each.origin.text == text.text for each in case.said(FactKind.TEMPLATE_LEFTOVER))


def _foreign_part(text: Text, language: str) -> tuple[str, str] | None:
    """The language, and the words that are in it."""
    own = _QUOTED.sub(" ", _without_borrowed(text))
    if other := _language_of(own, language):
        return other, text.text
    for sentence in () if mixes(language) else sentences(own):
        other = other_language(sentence, language, _SIGNS_IN_A_SENTENCE)
        # The closing question is the skill's own, and is often kept apart from its other strings.
        if not other and sentence.endswith("?") and own.rstrip().endswith(sentence):
            other = language_of_sentence(sentence, language)
        if other:
            return other, sentence
    return None


def _language_of(text: str, language: str) -> str:
    return other_language(text, language) or language_of_sentence(text, language)


def _without_borrowed(text: Text) -> str:
    """Less what is marked as another language or voice, and what repeats the user."""
    own = text.text[:_MOST_READ]
    if text.step:
        turn = text.step.turn
        marked = (m[0] for part in turn.parts for m in _MARKED.finditer(part.markup[:8000]))
        for passage in filter(None, (*map(to_text, marked), *turn.slots.values())):
            own = re.sub(rf"(?i)(?<![a-z]){re.escape(passage)}(?![a-z])", " ", own)
    return own
