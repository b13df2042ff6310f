"""Reads a seed, finds other wordings for it, and puts each in the forms that suit it."""

from collections.abc import Iterator, Sequence
from functools import partial

from skillsleuth.language.engines import Engines
from skillsleuth.language.text import spoken_form
from skillsleuth.model import limits
from skillsleuth.model.errors import EngineMissingError
from skillsleuth.model.phrasing import Paraphrase, Seed
from skillsleuth.phrasing.generators.forms.apply_forms import apply_forms
from skillsleuth.phrasing.generators.forms.parsing import parse_seed
from skillsleuth.phrasing.generators.forms.phrases import Values
from skillsleuth.phrasing.generators.forms.utterance import read_utterance
from skillsleuth.phrasing.generators.forms.variety import most_varied_first
from skillsleuth.phrasing.generators.forms.wordings import wordings
from skillsleuth.phrasing.generators.vocabulary import is_function_word, lemmas

MOST_PARAPHRASES = 60


class FormsGenerator:
    name = "forms"

    def __init__(self, engines: Engines) -> None:
        self._engines = engines

    def paraphrases(self, seed: Seed) -> Iterator[Paraphrase]:
        """There are none for a seed that is not English."""
        utterance = read_utterance(seed)
        words = [word for clause in utterance.clauses for word in clause.text.split()]
        if not 0 < len(words) <= limits.MAX_SEED_WORDS or not _is_english(words):
            return
        parsed = parse_seed(utterance)
        slots = _slots(parsed.text)
        found = [
            w for w in wordings(parsed, seed.intent, utterance.values) if _slots(w.text) == slots
        ]
        candidates = apply_forms(found, parsed, partial(self._find_verbs, values=utterance.values))
        # What the developer gave to another intent means something else in this skill.
        taken = {spoken_form(text) for text in (seed.text, *seed.rivals)}
        count = 0
        for candidate in most_varied_first(list(candidates), set(words)):
            parts = (parsed.before, candidate.text, parsed.after)
            text = utterance.restore(" ".join(filter(None, parts)))
            if (spoken := spoken_form(text)) not in taken:
                taken.add(spoken)
                yield Paraphrase(text, self.name, candidate.role)
                if (count := count + 1) == MOST_PARAPHRASES:
                    return

    def _find_verbs(self, words: Sequence[str], values: Values) -> set[int]:
        """Few questions need the tagger, and without it those only get fewer paraphrases."""
        try:
            parser = self._engines.parser
        except EngineMissingError:
            return set()
        from spacy.tokens import Doc

        spoken = [(values.get(word) or word).split()[-1] for word in words]
        tagged = parser(Doc(parser.vocab, [spoken[0].capitalize(), *spoken[1:], "?"]))
        return {token.i for token in tagged if token.tag_.startswith("VB")}


def _is_english(words: list[str]) -> bool:
    """One or two unknown words may be a name."""
    plain = [word for word in words if word.isalpha()]
    unknown = sum(not lemmas(word) and not is_function_word(word) for word in plain)
    is_latin = all(min(word) < "\u0250" for word in plain)
    return is_latin and (unknown < 3 or unknown <= len(plain) / 2)


def _slots(text: str) -> list[str]:
    return sorted(word for word in text.split() if word.startswith("{"))
