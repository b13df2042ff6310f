"""What the web app does with stored questions and samples: generate, and evaluate.

Modules that are slow to import are imported by the work that needs them, so that `serve` starts
at once.
"""

from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

from skillsleuth.language.engines import Engines
from skillsleuth.model import limits
from skillsleuth.model.errors import InputError
from skillsleuth.model.events import Listener
from skillsleuth.model.paraphrase_sets import Owner, SeedSet
from skillsleuth.model.phrasing import Seed
from skillsleuth.net.models import ModelCache
from skillsleuth.storage import Store, evaluations
from skillsleuth.storage.paraphrases import ParaphraseSets
from skillsleuth.workflows.paraphrase.generate import PhrasingOptions

if TYPE_CHECKING:
    from skillsleuth.workflows.chatbot.target import ChatbotTarget

BOTS_OFFERED = 50


class ParaphraseEditor:
    """A bot is the one `named` on the command line, or one that a stored run has talked to."""

    def __init__(
        self,
        store: Store,
        named: "ChatbotTarget | None" = None,
        phrasing: PhrasingOptions = PhrasingOptions(),  # noqa: B008
    ) -> None:
        self.store = store
        self.paraphrase_sets = ParaphraseSets(store.database)
        self._named = named = named.as_known_to(store) if named else None
        self._phrasing = phrasing
        self.named_set = self.paraphrase_sets.open_set(named.owner()) if named else None

    def bots_without_questions(self) -> list[Owner]:
        name = attrgetter("kind", "skill_id", "locale")
        taken = {name(each.owner) for each in self.paraphrase_sets.sets()}
        known = evaluations.talked_to(self.store.database, BOTS_OFFERED)
        return [owner for owner in known if name(owner) not in taken]

    def describe(self, chosen: SeedSet) -> str:
        """What evaluating would reach. Raises InputError if it cannot be done."""
        if chosen.owner.kind == "samples":
            return f"{self._model_path(chosen)}, on the local resolver"
        return self._target(chosen).describe()

    def _model_path(self, chosen: SeedSet) -> Path:
        origin = evaluations.last_origin(self.store.database, chosen.owner)
        subject = origin.options.get("subject") if origin else None
        if not subject or not Path(subject).exists():
            raise InputError("run `skillsleuth paraphrase SKILL` again, to say where its model is")
        return Path(subject)

    def _target(self, chosen: SeedSet) -> "ChatbotTarget":
        from skillsleuth.workflows.chatbot.target import ChatbotTarget

        if self._named and chosen.key == self.named_set:
            return self._named
        origin = evaluations.last_origin(self.store.database, chosen.owner)
        target = ChatbotTarget.stored(origin, chosen.owner.locale)
        offline = target.options.offline or self._phrasing.offline
        return replace(target, options=replace(target.options, offline=offline))

    def add_questions(self, chosen: SeedSet, text: str) -> None:
        from skillsleuth.listings.questions import typed_questions

        if chosen.owner.kind != "questions":
            raise InputError("a skill's samples come from its interaction model")
        questions = typed_questions(text, "New questions")
        if chosen.seeds + len(questions) > limits.MAX_QUESTIONS:
            raise InputError(f"too many questions: the limit is {limits.MAX_QUESTIONS:,}")
        seeds = [(Seed(question.text), question.expected) for question in questions]
        self.paraphrase_sets.put_seeds(chosen.key, seeds, typed=True)

    def generate(self, chosen: SeedSet, listener: Listener, *, again: bool = True) -> list[str]:
        """For every seed, or only those that have no paraphrase. Gives any notices."""
        from skillsleuth.workflows.chatbot.run import generate

        sets, locale = self.paraphrase_sets, chosen.owner.locale
        if not (entries := [e for e in sets.entries(chosen.key) if again or not e.wordings]):
            return []
        engines = Engines(ModelCache(self._phrasing.offline, listener))
        return list(generate(sets, entries, locale, self._phrasing, engines, listener))

    def evaluate(self, chosen: SeedSet, listener: Listener) -> list[str]:
        """Stores a run, and gives any notices that the run does not hold."""
        if chosen.owner.kind == "questions":
            self._ask_questions(chosen, listener)
            return []
        from skillsleuth.workflows.paraphrase.run import evaluate_stored

        path, entries = self._model_path(chosen), self.paraphrase_sets.entries(chosen.key)
        engines = Engines(ModelCache(self._phrasing.offline, listener))
        return evaluate_stored(self.store, path, chosen.owner, entries, engines, listener)

    def _ask_questions(self, chosen: SeedSet, listener: Listener) -> None:
        from skillsleuth.workflows.chatbot.run import open_tester

        with open_tester(self._target(chosen).as_known_to(self.store), listener) as tester:
            if (found := tester.skill.id) != chosen.owner.skill_id:
                raise InputError(f"{tester.target.path} is now {found}, another skill")
            notices = self.generate(chosen, listener, again=False)
            if not (entries := self.paraphrase_sets.entries(chosen.key)):
                raise InputError("there are no questions to ask")
            tester.keep(self.store, tester.ask_all(entries, notices))
