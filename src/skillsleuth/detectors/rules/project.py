"""Rules on a project's files: whether Amazon would take them, and Lambda would run them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from skillsleuth.corpora import load
from skillsleuth.detectors.case import NO_MODEL, Case
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import NotApplicable, built_in
from skillsleuth.detectors.wording import clip, series
from skillsleuth.model.defect import Defect, DefectKind
from skillsleuth.model.finding import Confidence, Evidence, Severity
from skillsleuth.model.interaction import SLOT_REFERENCE, Intent
from skillsleuth.model.turn import Source


@built_in(DefectKind.MANIFEST.value)
def invalid_manifest(case: Case) -> Iterator[Hit]:
    if not case.skill.manifest_file:
        raise NotApplicable
    return _hits(case.skill.defects, DefectKind.MANIFEST, Source.MANIFEST)


@built_in(DefectKind.MODEL.value)
def invalid_interaction_model(case: Case) -> Iterator[Hit]:
    defects = case.skill.defects
    if not (case.skill.model_file or any(each.kind is DefectKind.MODEL for each in defects)):
        raise NotApplicable
    return _hits(defects, DefectKind.MODEL, Source.MODEL)


@built_in("conflicting-samples")
def conflicting_samples(case: Case) -> Iterator[Hit]:
    model = case.skill.model
    if not (case.needs(model, NO_MODEL) and model and case.has_whole_model()):
        return
    samples = {i.name: _as_heard(i) for i in model.intents if not i.api}
    owners = defaultdict(list)
    for name, own in samples.items():
        for heard in own:
            owners[heard].append(name)
    if not (shared := [heard for heard in owners if len(owners[heard]) > 1]):
        return
    # An intent with a dialog may be reached from another, and a built-in one by Amazon's words.
    lost = (
        intent.name
        for intent in model.intents
        if samples.get(intent.name) and not (intent.has_dialog or intent.is_built_in)
        if all(len(owners[heard]) > 1 for heard in samples[intent.name])
    )
    name = next(lost, "")
    heard = next(iter(samples[name] if name else shared))
    sample = samples[owners[heard][0]][heard]
    message = f'"{clip(sample)}" is a sample of {series(owners[heard])}.'
    message += f" It is one of {len(shared):,} such samples." if len(shared) > 1 else ""
    message += f" {name} has none of its own, and may never be reached." if name else ""
    yield Hit("samples", message, case.in_model(sample), severity=None if name else Severity.NOTE)


def _as_heard(intent: Intent) -> dict[str, str]:
    """Its samples by what they hear: slots of one type hear the same, whatever their names."""
    types = {slot.name: slot.type for slot in intent.slots}
    typed = (SLOT_REFERENCE.sub(lambda m: f"{{{types.get(m[1])}}}", s) for s in intent.samples)
    heard = (" ".join(text.casefold().split()) for text in typed)
    return dict(zip(heard, intent.samples, strict=True))


@built_in(DefectKind.INTERFACE.value)
def undeclared_interface(case: Case) -> Iterator[Hit]:
    skill = case.skill
    uses = [each for each in case.recording.defects or () if each.kind is DefectKind.INTERFACE]
    if not (uses and skill.manifest_file) or "interfaces" in skill.unstated:
        raise NotApplicable
    # invalid-response has the directives that were sent.
    sent = {kind for step in case.transcript.steps for kind in step.turn.directives}
    needs = load.entry("surroundings/responses", "directives")
    told = {*skill.interfaces, *(needs[kind].get("interface") for kind in sent if kind in needs)}
    for use in (each for each in uses if each.subject not in told):
        message = f"{use.message}, which the manifest lacks, so that part can never work."
        about = f"{skill.summary} {skill.description}"
        promise = case.says(f"promises_{use.subject.lower()}", about)
        message += f' Yet the listing speaks of "{promise[0]}".' if promise else ""
        evidence = Evidence(Source.CODE, use.quote, location=use.location)
        yield Hit(use.subject, message, evidence, severity=None if promise else Severity.NOTE)


@built_in(DefectKind.UNLISTED.value)
def unlisted_dependency(case: Case) -> Iterator[Hit]:
    return _hits(_of_the_code(case), DefectKind.UNLISTED, Source.CODE)


@built_in(DefectKind.UNDEPLOYABLE.value)
def undeployable_code(case: Case) -> Iterator[Hit]:
    return _hits(_of_the_code(case), DefectKind.UNDEPLOYABLE, Source.CODE)


def _of_the_code(case: Case) -> Iterable[Defect]:
    if not case.transport.runs_here:
        raise NotApplicable
    defects = case.recording.defects
    case.needs(defects is not None, "the audit did not install the skill's packages")
    return defects or ()


def _hits(defects: Iterable[Defect], kind: DefectKind, source: Source) -> Iterator[Hit]:
    for defect in defects:
        if defect.kind is kind:
            evidence = Evidence(source, defect.quote or defect.subject, location=defect.location)
            sure = Confidence.HIGH if defect.certain else Confidence.MEDIUM
            sure = Confidence.LOW if defect.is_advice else sure
            yield Hit(defect.subject, defect.message, evidence, confidence=sure, fix=defect.fix)
