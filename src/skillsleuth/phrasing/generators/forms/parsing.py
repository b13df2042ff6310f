"""What kind of utterance a seed is, and what it asks once its courtesies are taken off."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum

from skillsleuth.corpora.phrasing import wrappers
from skillsleuth.phrasing.generators.forms.phrases import Values, classes_of, is_noun_phrase
from skillsleuth.phrasing.generators.forms.shorthand import mend_action
from skillsleuth.phrasing.generators.forms.utterance import SeedClause, Utterance
from skillsleuth.phrasing.generators.vocabulary import (
    among,
    is_base_verb,
    is_finite_verb,
    is_function_word,
    is_number,
    is_slot,
    lemmas,
    singular,
)


class UtteranceKind(StrEnum):
    """Each but ACTION has its templates in forms.toml."""

    COMMAND = "command"  # tell me a joke: the assistant's part
    MOVE = "move"  # take the sword: the user's part
    ACTION = "action"  # book a table: either's
    WISH = "wish"  # (i want to) be rich
    PROHIBITION = "prohibition"  # (don't) call me
    QUESTION = "question"
    STATEMENT = "statement"
    THING = "thing"  # (i want) a large coffee
    ANSWER = "answer"  # the red one
    DETAIL = "detail"  # at seven
    OTHER = "other"


VERB_FIRST = (
    UtteranceKind.COMMAND,
    UtteranceKind.MOVE,
    UtteranceKind.ACTION,
    UtteranceKind.WISH,
    UtteranceKind.PROHIBITION,
)
_ASKS_NOTHING = (
    UtteranceKind.STATEMENT,
    UtteranceKind.ANSWER,
    UtteranceKind.DETAIL,
    UtteranceKind.OTHER,
)
_ORDERED = frozenset({"goods", "bookable", "ride", "alarm", "recipe", "place"})
_LONGEST_ANSWER = 6
_REFUSAL = re.compile(r"(?!say |answer )(\S+) (?:no|none(?= of )) (?!one\b)(.+)")


@dataclass(frozen=True, slots=True)
class ParsedSeed:
    """`before` and `after` go round every paraphrase: a "yes", or the seed's other sentences."""

    kind: UtteranceKind
    text: str
    before: str = ""
    after: str = ""


def parse_seed(utterance: Utterance) -> ParsedSeed:
    """The first clause that asks for something, else the longest."""
    courtesies = {*wrappers("opening"), *wrappers("closing"), *wrappers("greeting")}
    clauses = [clause for clause in utterance.clauses if _trim(clause.text) not in courtesies]
    clauses = clauses or list(utterance.clauses[:1])
    each_parsed = [_parse_clause(clause, utterance.values) for clause in clauses]
    asking = (
        at
        for at, parsed in enumerate(each_parsed)
        if parsed.kind not in _ASKS_NOTHING and not parsed.text.startswith("if ")
    )
    main = next(asking, max(range(len(clauses)), key=lambda at: len(clauses[at].text)))
    before = [*(_trim(clause.text) for clause in clauses[:main]), each_parsed[main].before]
    after = [clause.text for clause in clauses[main + 1 :]]
    return replace(each_parsed[main], before=" ".join(before).strip(), after=" ".join(after))


def _after(text: str, name: str) -> str | None:
    """What follows one of the wrappers of that name, if the text opens with one."""
    openings = (f"{opening} " for opening in wrappers(name))
    return next((text.removeprefix(o) for o in openings if text.startswith(o)), None)


def _trim(text: str) -> str:
    if (rest := _after(text, "greeting")) and is_function_word(rest.split()[0]):
        text = rest
    while rest := _after(text, "opening"):
        text = rest
    for closing in wrappers("closing"):
        rest = text.removesuffix(f" {closing}")
        if rest not in ("say", "no", "yes"):
            text = rest
    return text


def _parse_clause(clause: SeedClause, values: Values) -> ParsedSeed:
    text = _trim(clause.text)
    first, _, rest = text.partition(" ")
    if rest and among(values.get(first, first), "assents") and rest not in wrappers("closing"):
        parsed = _unwrap(_trim(rest), clause.has_question_mark, values)
        if parsed.kind not in (UtteranceKind.ANSWER, UtteranceKind.OTHER) or is_slot(first):
            return replace(parsed, before=first)
    return _unwrap(text, clause.has_question_mark, values)


def _unwrap(text: str, asked: bool, values: Values) -> ParsedSeed:
    if text.startswith(("let me know when ", "let me know if ")):
        return ParsedSeed(UtteranceKind.COMMAND, text)  # asks to be told later
    if (rest := _after(text, "inquiry")) and among(rest.split()[0], "question_words"):
        return ParsedSeed(UtteranceKind.QUESTION, rest)
    for name in ("prohibition", "command", "wish", "permission"):
        rest = _trim(_after(text, name) or "")
        if rest and is_base_verb(rest.split()[0]) and (kind := _wrapped_kind(name, rest, asked)):
            return ParsedSeed(kind, mend_action(rest, values))
    if (rest := _after(text, "thing")) and is_noun_phrase(rest.split()):
        return ParsedSeed(UtteranceKind.THING, rest)
    if (rest := _after(text, "fragment")) and (parsed := _fragment(text, rest, values)):
        return parsed
    kind = _kind_of(text.split(), asked, values)
    if kind not in VERB_FIRST:
        return ParsedSeed(kind, text)
    if refusal := _REFUSAL.fullmatch(text):
        # People say "don't send any alerts", not "can you send no alerts".
        return ParsedSeed(UtteranceKind.PROHIBITION, f"{refusal[1]} any {refusal[2]}")
    return ParsedSeed(kind, mend_action(text, values))


def _wrapped_kind(wrapper: str, action: str, asked: bool) -> UtteranceKind | None:
    words = action.split()
    suits_either = _doer(words) is UtteranceKind.ACTION
    if wrapper == "prohibition":
        return None if among(words[0], "states") else UtteranceKind.PROHIBITION
    if wrapper == "command":
        return UtteranceKind.ACTION if suits_either else UtteranceKind.COMMAND
    # "Can I pay by card?" asks about the rules, whereas "can I hear a joke" asks for one.
    if wrapper == "permission" and (asked or not among(words[0], "asked_as_permission")):
        return None
    if among(words[0], "states"):
        return UtteranceKind.WISH
    if among(words[0], "commands") and suits_either:
        return UtteranceKind.ACTION
    return UtteranceKind.MOVE if among(words[0], "moves") else UtteranceKind.WISH


def _fragment(text: str, rest: str, values: Values) -> ParsedSeed | None:
    """What follows the skill's name in "ask Daily Tides for the forecast"."""
    joint = text.split()[0]
    inner = _unwrap(rest, False, values)
    if joint in ("if", "whether"):
        is_statement = inner.kind is UtteranceKind.STATEMENT
        return ParsedSeed(UtteranceKind.QUESTION, f"if {rest}") if is_statement else None
    if joint == "for":
        wanted = classes_of(rest.split(), values) & {"indefinite", "report", "record", "help"}
        return ParsedSeed(UtteranceKind.THING, rest) if wanted else None
    if joint == "that":
        opens = among(rest.split()[0], "subjects", "determiners")
        return inner if opens and inner.kind is not UtteranceKind.ANSWER else None
    return inner if inner.kind in VERB_FIRST or joint == "and" else None


def _kind_of(words: list[str], asked: bool, values: Values) -> UtteranceKind:
    if _is_question(words, asked):
        return UtteranceKind.QUESTION
    if _is_imperative(words, values):
        return _doer(words)
    spoken = [part for word in words for part in values.get(word, word).split() or [word]]
    if len(words) > 1 and (_is_statement(words) or _is_statement(spoken)):
        return UtteranceKind.OTHER if asked else UtteranceKind.STATEMENT
    if len(words) <= _LONGEST_ANSWER and is_noun_phrase(words) and not asked:
        classes = classes_of(words, values)
        is_wanted = classes & {"indefinite", "plural"} and classes & _ORDERED
        return UtteranceKind.THING if is_wanted else UtteranceKind.ANSWER
    is_detail = among(words[0], "prepositions") and 1 < len(words) <= _LONGEST_ANSWER
    return UtteranceKind.DETAIL if is_detail and is_noun_phrase(words[1:]) else UtteranceKind.OTHER


def _is_question(words: list[str], asked: bool) -> bool:
    if among(words[0], "question_words"):
        return len(words) > 1
    if among(words[0], "prepositions") and len(words) > 2:
        return among(words[1], "question_words")
    if not among(words[0], "auxiliaries") or len(words) < 3:
        return False
    if among(words[1], "subjects") and words[:2] not in (["do", "it"], ["do", "that"]):
        return True
    if words[0] in ("do", "have"):
        is_plural = singular(words[1]) != words[1]
        return asked or (is_plural and is_base_verb(words[2]))
    return not is_base_verb(words[1]) or asked


def _is_imperative(words: list[str], values: Values) -> bool:
    """By lists and by what follows, since a tagger takes "book a table" for a noun phrase."""
    verb, rest = words[0], words[1:]
    if not is_base_verb(verb) or (rest and (rest[0] == "of" or among(rest[0], "auxiliaries"))):
        return False
    following = values.get(rest[0], rest[0]).partition(" ")[0] if rest else ""
    if among(following, "determiners", "objects", "particles", "quantifiers"):
        return True
    if among(verb, "commands", "moves"):
        is_compound = among(verb, "nouns_too") and classes_of(rest, values) & {"record", "report"}
        return not is_compound and not (among(verb, "nouns_too") and not rest)
    return set(lemmas(verb)) == {"VERB"} or (is_number(following) and len(rest) > 1)


def _is_statement(words: list[str]) -> bool:
    if among(words[0], "subjects") and words[0] not in ("this", "that", "these", "those"):
        return len(words) > 1 and (words[1] != "not" and not among(words[1], "determiners"))
    if among(words[0], "auxiliaries", "prepositions", "subordinators") and words[0] != "that":
        return False
    return not is_noun_phrase(words) and any(map(is_finite_verb, words[1:]))


def _doer(words: list[str]) -> UtteranceKind:
    """Whether "can you ..." fits, or "i want to ...", or both."""
    if among(words[0], "assistant_verbs") or {"me", "us", "yourself"} & set(words):
        return UtteranceKind.COMMAND
    is_phrasal = words[0] == "take" and any(among(word, "particles") for word in words[1:2])
    is_move = among(words[0], "moves") and not is_phrasal
    return UtteranceKind.MOVE if is_move else UtteranceKind.ACTION
