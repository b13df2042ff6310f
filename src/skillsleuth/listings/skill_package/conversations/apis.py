"""What the sample dialogs say of each API, and the intent that stands for it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from skillsleuth.model.interaction import SLOT_REFERENCE, Api, Intent, InteractionModel, Slot


@dataclass(frozen=True, slots=True)
class Utterances:
    """`types` gives each slot's type, as written."""

    name: str
    samples: tuple[str, ...]
    types: Mapping[str, str]


@dataclass(slots=True)
class Sketch:
    """`arguments` gives each one's type, and `passed` the argument that a slot is passed as."""

    name: str
    arguments: Mapping[str, str]
    required: frozenset[str]
    invoked_by: list[Utterances] = field(default_factory=list)
    informed_by: list[Utterances] = field(default_factory=list)
    passed: dict[str, str] = field(default_factory=dict)
    questions: dict[str, str] = field(default_factory=dict)
    replies: set[tuple[str, tuple[tuple[str, str], ...]]] = field(default_factory=set)
    opens: bool = False

    def intent(self, model: InteractionModel) -> Intent | None:
        """None if no words call it, or if it needs what only another API can give."""
        types = {
            name: kind
            for name, written in self.arguments.items()
            if (kind := _slot_type(written, model))
        }
        samples = tuple(self._samples(self.invoked_by, types))
        if not (samples and self.required <= types.keys()) or model.intent(self.name):
            return None
        answers = list(self._samples(self.informed_by, types))
        slots = tuple(
            Slot(
                name,
                kind,
                tuple(answer for answer in answers if f"{{{name}}}" in answer),
                multiple=self.arguments[name].startswith("List<"),
                required=name in self.required,
            )
            for name, kind in types.items()
        )
        # Which of several is said is for Amazon's model to decide.
        reply, payload = next(iter(self.replies)) if len(self.replies) == 1 else ("", ())
        inputs = tuple(dict.fromkeys(each.name for each in self.invoked_by))
        api = Api(inputs, tuple(self.questions.items()), reply, payload, self.opens)
        return Intent(self.name, samples, slots, has_dialog=True, auto_delegate=True, api=api)

    def _samples(self, sets: list[Utterances], types: Mapping[str, str]) -> Iterator[str]:
        """With the names of arguments in place of those of slots."""
        for each in {each.name: each for each in sets}.values():
            names = {slot: self._argument(slot, kind) for slot, kind in each.types.items()}
            for sample in each.samples:
                pieces = SLOT_REFERENCE.split(sample)
                if all(names.get(slot) in types for slot in pieces[1::2]):
                    pieces[1::2] = (f"{{{names[slot]}}}" for slot in pieces[1::2])
                    yield " ".join("".join(pieces).split())

    def _argument(self, slot: str, kind: str) -> str:
        alike = [name for name, other in self.arguments.items() if other == kind]
        return self.passed.get(slot) or (
            alike[0] if len(alike) == 1 and slot not in self.arguments else slot
        )


def _slot_type(written: str, model: InteractionModel) -> str:
    name = written.removeprefix("List<").removesuffix(">")
    return name if name.startswith("AMAZON.") or model.slot_type(name) else ""
