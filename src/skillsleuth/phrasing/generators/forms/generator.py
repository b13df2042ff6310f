"""Reads a seed, finds other wordings for it, and puts each in the forms that suit it."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import islice

from skillsleuth.corpora.phrasing import forms
from skillsleuth.language.engines import Engines
from skillsleuth.language.text import spoken_form
from skillsleuth.model.errors import EngineMissingError
from skillsleuth.model.phrasing import Paraphrase, Seed
from skillsleuth.phrasing.generators.forms.embedding import embed
from skillsleuth.phrasing.generators.forms.phrases import Values
from skillsleuth.phrasing.generators.forms.reading import Kind, Reading, read
from skillsleuth.phrasing.generators.forms.utterance import Utterance, read_utterance
from skillsleuth.phrasing.generators.forms.variety import Candidate, most_varied_first
from skillsleuth.phrasing.generators.forms.vocabulary import (
    among,
    contract,
    is_function_word,
    lemmas,
    uncontract,
)
from skillsleuth.phrasing.generators.forms.wordings import CHANGES, Wording, fill, wordings

MOST_PARAPHRASES = 60
# Anything longer is a letter, not something said, and matching frames against it is slow.
MOST_WORDS = 80


class FormsGenerator:
    name = "forms"

    def __init__(self, engines: Engines) -> None:
        self._engines = engines

    def paraphrases(self, seed: Seed) -> Iterator[Paraphrase]:
        """There are none for a seed that is not English."""
        utterance = read_utterance(seed)
        words = [word for clause in utterance.clauses for word in clause.text.split()]
        if not 0 < len(words) <= MOST_WORDS or not _is_english(words):
            return
        reading = read(utterance)
        # What the developer gave to another intent means something else in this skill.
        taken = {spoken_form(text) for text in (seed.text, *seed.rivals)}
        ordered = most_varied_first(self._candidates(reading, seed.intent, utterance), set(words))
        complete = ((_complete(c.text, reading, utterance), c.form) for c in ordered)
        fresh = ((text, form) for text, form in complete if spoken_form(text) not in taken)
        for text, form in islice(fresh, MOST_PARAPHRASES):
            yield Paraphrase(text, self.name, form)

    def _candidates(self, reading: Reading, intent: str, utterance: Utterance) -> list[Candidate]:
        find_verbs = partial(self._find_verbs, values=utterance.values)
        embedded = cache(lambda question: embed(uncontract(question), find_verbs))
        changes = {**CHANGES, "embedded": embedded}
        slots = _slots(reading.text)
        found: dict[str, Candidate] = {}
        for wording in wordings(reading, intent, utterance.values):
            if _slots(wording.text) != slots:
                continue
            body = {"it": contract(wording.text)}
            for form, rank, readings in _templates_for(wording, in_context=bool(reading.before)):
                # One reading of a template is enough for a wording. The others get their turn.
                template = readings[len(found) % len(readings)]
                text = fill(template, body, changes)
                if text and not _stutters(template, wording.text):
                    key = wording.family if readings == ("<it>",) else readings[0]
                    candidate = Candidate(text, form, wording.family, key, wording.distance, rank)
                    found.setdefault(text, candidate)
        return list(found.values())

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


def _templates_for(
    wording: Wording, in_context: bool
) -> Iterator[tuple[str, int, tuple[str, ...]]]:
    """Each with its form and its rank."""
    if wording.role not in tuple(Kind):
        yield wording.role, 0, ("<it>",)
        return
    for name in _template_sets(Kind(wording.role), wording.text.split(), in_context):
        for form, templates in forms()[name].items():
            for rank, readings in enumerate(templates):
                yield form, rank, readings


def _template_sets(kind: Kind, words: list[str], in_context: bool) -> list[str]:
    if kind is Kind.ACTION:
        return ["command", "wish", "action"]
    if kind is Kind.MOVE:
        return ["wish", "move"]
    if kind is Kind.QUESTION:
        is_personal = any(word in ("you", "your", "yourself") for word in words)
        is_advice = words[0] == "why" or words[:2] in (["how", "to"], ["how", "do"], ["how", "can"])
        sets = ["question"] if is_personal else ["question", "knowledge"]
        return sets if is_personal or is_advice or "should" in words else [*sets, "lookup"]
    if kind is Kind.STATEMENT:
        # Nobody says "i think" of their own name, nor "by the way" after "yes".
        is_own = among(words[0], "first_person") or words[0].startswith("{")
        is_own = is_own and not any(word in ("are", "aren't", "isn't") for word in words[1:])
        return ["statement", *([] if in_context else ["news"]), *([] if is_own else ["opinion"])]
    return [kind]


def _stutters(template: str, body: str) -> bool:
    """Whether a template repeats a word of what it holds, as in "can you help me get help"."""
    own = {word for word in template.split() if not is_function_word(word)}
    return not own.isdisjoint(body.split())


def _complete(text: str, reading: Reading, utterance: Utterance) -> str:
    return utterance.restore(" ".join(filter(None, (reading.before, text, reading.after))))
