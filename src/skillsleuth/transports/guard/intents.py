"""What the interaction model says of our words: "the usual" is a deed if it orders a pizza."""

import re
from dataclasses import dataclass

from skillsleuth.corpora.guard import Pack
from skillsleuth.model.interaction import SLOT_REFERENCE, Intent, InteractionModel
from skillsleuth.transports.guard.replies import Act, act_of
from skillsleuth.transports.guard.wording import from_code, plain, unpaused

_HARMLESS = (Act.QUESTION, Act.TOPIC, Act.PASTIME)
_UNREVISED = (Act.STOP, Act.CANCEL, Act.REFUSAL, Act.ASSENT)
_ANY_VALUE = "0"


@dataclass(frozen=True, slots=True)
class _Effect:
    """`samples` matches what surely reaches the intent, which a lone open slot does not."""

    samples: re.Pattern[str]
    acts: bool
    mostly_acts: bool
    informs: bool


class IntentEffects:
    def __init__(self, pack: Pack, model: InteractionModel | None) -> None:
        self._pack = pack
        intents = model.intents if model and pack.reads_prompts else ()
        self._effects = [_effect(pack, model, i) for i in intents if model and i.samples]

    def revised(self, act: Act, words: str) -> Act:
        """A question stays one, unless it is just another way to ask for a deed."""
        if act in _UNREVISED:
            return act
        said = unpaused(plain(self._pack, words))
        reached = [effect for effect in self._effects if effect.samples.fullmatch(f"{said} ")]
        is_talk = act in (Act.ASIDE, Act.SMALL_TALK, Act.QUESTION)
        if any(e.mostly_acts if is_talk else e.acts for e in reached):
            return Act.DEED
        is_lookup = bool(reached) and all(effect.informs for effect in reached)
        return Act.TOPIC if is_lookup and act in (Act.NAME, Act.VALUE) else act


def _effect(pack: Pack, model: InteractionModel, intent: Intent) -> _Effect:
    worded = [s for s in intent.samples if SLOT_REFERENCE.sub("", s).strip()]
    acts = [act_of(pack, SLOT_REFERENCE.sub(_ANY_VALUE, sample)) for sample in worded]
    name = pack.without("intent_word", from_code(pack, intent.name))
    is_named_deed = pack.after("deed_verb", name) is not None and act_of(pack, name) is Act.DEED
    harmless, deeds = sum(act in _HARMLESS for act in acts), acts.count(Act.DEED)
    does = is_named_deed or intent.needs_confirmation or (deeds > 0 and 3 * deeds >= harmless)
    values = {slot.name: _values(pack, model, slot.type) for slot in intent.slots}
    slots_in = SLOT_REFERENCE.findall
    sure = (s for s in intent.samples if s in worded or all(map(values.get, slots_in(s))))
    samples = "|".join(_template(pack, sample, values) for sample in sure)
    informs = not deeds and 2 * harmless > len(acts)
    return _Effect(re.compile(samples), does, is_named_deed and deeds > harmless, informs)


def _values(pack: Pack, model: InteractionModel, type_name: str) -> str:
    """A pattern for the listed values; empty for an open type."""
    kind = model.slot_type(type_name)
    listed = (text for v in (kind.values if kind else ()) for text in (v.value, *v.synonyms))
    return "|".join(re.escape(unpaused(plain(pack, text))) for text in listed)


def _template(pack: Pack, sample: str, values: dict[str, str]) -> str:
    """Each piece ends in a space. Beside words of the sample's own, a slot takes anything."""
    pieces = SLOT_REFERENCE.split(sample)
    literals = [unpaused(plain(pack, piece)) for piece in pieces[::2]]
    slots = [r"(?:\S+ ){0,6}" if any(literals) else f"(?:{values[n]}) " for n in pieces[1::2]]
    return "".join(
        (f"{re.escape(literal)} " if literal else "") + slot
        for literal, slot in zip(literals, [*slots, ""], strict=True)
    )
