"""Says a seed again in each of the six forms."""

from collections.abc import Iterator

from skillsleuth.language.engines import Engines
from skillsleuth.model.phrasing import Paraphrase, Seed

_FRAMES = {
    "polite": ("please {}", "{} please", "could you please {}", "would you please {}"),
    "interrogative": ("can you {}", "will you {}", "could you {}"),
    "indirect": ("i want you to {}", "i'd like you to {}", "i need you to {}"),
    "imperative": ("go ahead and {}", "just {}"),
}


class FormsGenerator:
    name = "forms"

    def __init__(self, engines: Engines) -> None:
        self._engines = engines

    def paraphrases(self, seed: Seed) -> Iterator[Paraphrase]:
        for form, frames in _FRAMES.items():
            for frame in frames:
                yield Paraphrase(frame.replace("{}", seed.text.strip()), self.name, form)
