"""A direct question in the word order of an embedded one: (tell me) when the shop opens."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from skillsleuth.phrasing.generators.vocabulary import (
    among,
    inflect,
    is_base_verb,
    is_function_word,
    is_participle,
    is_slot,
    lemmas,
)

# Given a question's words, the positions of those that a tagger takes for verbs.
VerbFinder = Callable[[Sequence[str]], set[int]]

_BE = ("am", "is", "are", "was", "were")
_TENSES = {"do": "VB", "does": "VBZ", "did": "VBD"}
_OPENS_CLAUSE = ("subordinators", "question_words")
_LONGEST_SUBJECT = 8


def embed(question: str, find_verbs: VerbFinder) -> str | None:
    """None where the subject's end is in doubt: a wrong order is worse than fewer paraphrases."""
    words = question.split()
    if words[:3] == ["how", "do", "i"] and len(words) > 3 and is_base_verb(words[3]):
        return " ".join(["how to", *words[3:]])
    at = _auxiliary_position(words)
    if at is None:
        return question
    asking, auxiliary, rest = words[:at], words[at], words[at + 1 :]
    if "n't" in auxiliary and not asking:
        return None  # "isn't it open" expects a yes, which "if it isn't open" does not
    if not rest or (asking and _asks_for_subject(asking, auxiliary, rest)):
        return question
    if among(rest[0], "subjects") and not _is_determiner(rest, auxiliary):
        length: int | None = 1
    elif auxiliary.removesuffix("n't") in _BE:
        length = _subject_of_be(asking, rest)
    else:
        length = _subject_of_verb(words, at + 1, find_verbs)
    if length is None:
        return None
    if length == len(rest) and (length > _LONGEST_SUBJECT or _has_clause(rest)):
        # Nobody holds the verb back so long: "tell me what is the best way to ...".
        return question if asking else None
    predicate = _with_auxiliary(auxiliary, rest[length:])
    return predicate and " ".join([*(asking or ["if"]), *rest[:length], predicate])


def is_direct(question: str) -> bool:
    """False for what only follows "tell me", such as "where my parcel is"."""
    words = question.split()
    at = _auxiliary_position(words)
    if at is not None:
        return not any(among(word, "articles") for word in words[:at])
    if words[0] in ("if", "whether", "when", "where", "why") or words[1:2] == ["to"]:
        return False
    if any(among(word, "articles") or word in ("i", "we", "you", "they") for word in words[1:2]):
        return False
    is_embedded_how = words[0] == "how" and {"i", "we", "you"} & set(words)
    return not (is_embedded_how or among(words[-1], "auxiliaries"))


def _auxiliary_position(words: list[str]) -> int | None:
    """None if the order is already a statement's: "who won", "how to pay", "where i am"."""
    if words[0] in ("if", "whether"):
        return None
    for at, word in enumerate(words):
        if among(word, "auxiliaries"):
            return at if at + 1 < len(words) else None
        is_how_to = words[at - 1 : at + 1] == ["how", "to"]
        if at and (is_how_to or among(word, "subjects", "subordinators")):
            return None
    return None


def _asks_for_subject(asking: list[str], auxiliary: str, rest: list[str]) -> bool:
    if asking[0] in ("when", "where", "why") or asking == ["how"] or among(rest[0], "subjects"):
        return False
    if among(rest[0], "prepositions", "adverbs") or rest[0] in ("not", "left", "there"):
        return True
    if auxiliary in ("has", "have"):
        return True
    ends_there = len(rest) == 1 or is_function_word(rest[1]) or among(rest[1], "adverbs")
    if auxiliary in _BE:
        describes = among(rest[0], "predicates") or set(lemmas(rest[0])) == {"ADJ"}
        return ends_there and (describes or is_participle(rest[0]))
    return auxiliary not in _TENSES and is_base_verb(rest[0])


def _is_determiner(rest: list[str], auxiliary: str) -> bool:
    if rest[0] not in ("this", "that", "these", "those") or len(rest) == 1:
        return False
    if auxiliary in _BE:
        return not _opens_predicate(rest, 1) and not is_function_word(rest[1])
    return not is_base_verb(rest[1]) or (len(rest) > 2 and is_base_verb(rest[2]))


def _could_end_subject(word: str) -> bool:
    if is_function_word(word) and not among(word, "subjects"):
        return False
    is_noun = "NOUN" in lemmas(word) or not lemmas(word) or word.endswith("ing")
    return is_noun or among(word, "subjects")


def _opens_predicate(rest: list[str], at: int) -> bool:
    word, following = rest[at], rest[at + 1 : at + 2]
    if word in ("still", "not", "already", "so", "too", "being", "going"):
        return True
    describes = is_participle(word) or among(word, "predicates") or set(lemmas(word)) == {"ADJ"}
    return describes and all(is_function_word(w) or among(w, "adverbs") for w in following)


def _subject_of_be(asking: list[str], rest: list[str]) -> int | None:
    ends = [at for at in range(1, len(rest)) if _could_end_subject(rest[at - 1])]
    ends = [at for at in ends if not any(among(word, *_OPENS_CLAUSE) for word in rest[:at])]
    needs_predicate = asking in ([], ["why"])
    for at in ends:
        # In "what is my credit rating", the last word is no verb.
        is_noun = asking == ["what"] and at == len(rest) - 1 and "NOUN" in lemmas(rest[at])
        # In "what is the fee charged on returns", the participle belongs to the noun.
        is_noun |= asking in (["what"], ["who"]) and rest[0] == "the" and len(rest) - at > 2
        if (_opens_predicate(rest, at) and not is_noun) or (asking and rest[at] == "like"):
            return at
    if needs_predicate:
        joints = [
            at
            for at in ends
            if rest[at] != "of"
            and (among(rest[at], "prepositions", "articles") or is_slot(rest[at]))
        ]
        return joints[0] if len(joints) == 1 else None
    for at in ends:
        is_last = at == len(rest) - 1 and among(rest[at], "prepositions")
        is_measure = asking[0] == "how" and rest[at] in ("from", "to", "in", "at")
        if is_last or is_measure or among(" ".join(rest[at:]), "adverbs"):
            return at
    return len(rest)


def _has_clause(words: list[str]) -> bool:
    has_infinitive = any(a == "to" and is_base_verb(b) for a, b in pairwise(words))
    return has_infinitive or any(among(word, *_OPENS_CLAUSE, "subjects") for word in words[1:])


def _subject_of_verb(words: list[str], start: int, find_verbs: VerbFinder) -> int | None:
    is_verb = is_participle if words[start - 1] in ("has", "have", "had") else is_base_verb
    candidates = [
        at
        for at in range(start + 1, min(len(words), start + 1 + _LONGEST_SUBJECT))
        if is_verb(words[at]) and _could_end_subject(words[at - 1])
    ]
    if len(candidates) > 1 and "NOUN" in lemmas(words[candidates[0]]):
        candidates = sorted(find_verbs(words).intersection(candidates))
    return candidates[0] - start if candidates else None


def _with_auxiliary(auxiliary: str, predicate: list[str]) -> str | None:
    """The word "do" goes, and leaves its tense on the verb."""
    if auxiliary not in _TENSES or predicate[:1] == ["not"]:
        return " ".join([auxiliary, *predicate])
    at = next((at for at, word in enumerate(predicate) if not among(word, "preverbs")), None)
    if at is None or not is_base_verb(predicate[at]):
        return None
    return " ".join([*predicate[:at], inflect(" ".join(predicate[at:]), _TENSES[auxiliary])])
