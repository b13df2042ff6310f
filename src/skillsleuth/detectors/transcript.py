"""The skill's own part of a recording, with the turns that make the best evidence first."""

from functools import cached_property

from skillsleuth.detectors.texts import Text
from skillsleuth.model.recording import Purpose, Recording, Step
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.turn import Source, Speaker

_CONTRIVED_TURN = 5
_USUAL_SCENARIO = Scenario()


class Transcript:
    def __init__(self, recording: Recording) -> None:
        self._all = recording.steps

    def preference(self, step: Step | None) -> tuple[int, ...]:
        """Lower is better evidence. The listing is the best: it needs no dialogue at all."""
        if step is None:
            return ()
        return not step.replayed, self._lengths[step.id], step.scenario != _USUAL_SCENARIO, step.id

    @cached_property
    def steps(self) -> list[Step]:
        own = (step for step in self._all if step.turn.speaker is not Speaker.PLATFORM)
        return sorted(own, key=self.preference)

    @cached_property
    def outputs(self) -> list[Text]:
        texts: dict[tuple[Source, str], Text] = {}
        for step in self.steps:
            for part in step.turn.parts:
                key = (part.source, part.text)
                if part.text and part.source is not Source.PLATFORM and key not in texts:
                    texts[key] = Text(part.source, part.text, step, part.url)
        return list(texts.values())

    @cached_property
    def screen_gap(self) -> str:
        """Why some screen was not read in full; empty if all were."""
        parts = (part for step in self.steps for part in step.turn.parts)
        return next((p.unread for p in parts if p.unread and p.source is Source.SCREEN), "")

    @cached_property
    def media_gap(self) -> str:
        """Likewise for audio and images."""
        unread = {
            part.url: part.unread
            for step in self.steps
            for part in step.turn.parts
            if part.unread and part.source is not Source.SCREEN
        }
        if not unread:
            return ""
        files = "an audio or image file was"
        if len(unread) > 1:
            files = f"{len(unread)} audio or image files were"
        return f"{files} not read in full ({min(unread.values())})"

    @cached_property
    def _lengths(self) -> list[int]:
        """Of each step's dialogue. One that a real user might have is worth a few more turns."""
        lengths: list[int] = []
        for step in self._all:
            turns = _CONTRIVED_TURN if step.purpose in (Purpose.BAD_VALUE, Purpose.NONSENSE) else 1
            lengths.append(turns if step.parent is None else lengths[step.parent] + turns)
        return lengths
