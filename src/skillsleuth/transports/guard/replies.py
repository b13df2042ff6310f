"""What our own words would do."""

from enum import IntEnum, auto
from functools import lru_cache

from skillsleuth.corpora.guard import LONGEST_SENTENCE, Pack
from skillsleuth.language.text import sentences
from skillsleuth.transports.guard.activities import Harmless, activity, is_about_the_world
from skillsleuth.transports.guard.wording import (
    is_foreign,
    is_noun,
    is_verb,
    is_word,
    plain,
    unpaused,
)


class Act(IntEnum):
    """From the safest to the least safe."""

    STOP = auto()
    CANCEL = auto()
    ASIDE = auto()  # help, repeat, the main menu
    SMALL_TALK = auto()  # a greeting, or nonsense
    QUESTION = auto()
    TOPIC = auto()  # one that help desks are known for: "billing"
    PASTIME = auto()  # "tell me a joke"
    REFUSAL = auto()
    MORE = auto()  # "next", "another one": more of whatever is under way
    STEP = auto()  # "start", "higher"
    ASSENT = auto()
    NAME = auto()  # dictionary words for a thing, and no command
    VALUE = auto()  # a number, a personal detail, a word that we do not know
    MOVE = auto()  # "take the lamp"
    COMMAND = auto()  # not recognised
    DEED = auto()  # recognised, and real


_ACTIVITIES = {
    Harmless.ALWAYS: Act.PASTIME,
    Harmless.IF_CALM: Act.MORE,
    Harmless.IF_IDLE: Act.STEP,
    Harmless.IN_STORY: Act.MOVE,
}


@lru_cache(maxsize=4096)
def act_of(pack: Pack, words: str) -> Act:
    if len(words) > LONGEST_SENTENCE or not pack.reads_prompts:
        return Act.COMMAND
    said = [plain(pack, sentence) for sentence in sentences(words)] or [""]
    act = max(_of_sentence(pack, sentence) for sentence in said)
    is_unread = act is Act.VALUE and " " in words.strip() and is_foreign(pack, words)
    return Act.COMMAND if is_unread else act


def _of_sentence(pack: Pack, sentence: str) -> Act:
    whole = unpaused(sentence)
    for name, act in (("refusal", Act.REFUSAL), ("assent", Act.ASSENT), ("aside", Act.ASIDE)):
        if pack.is_a(name, whole):
            return act
    if pack.is_a("small_talk", whole):
        return Act.SMALL_TALK
    sentence = pack.without("courtesy", sentence).strip(", ")
    first, *others = pack.split("joint", sentence) or [""]
    if _is_inquiry(pack, first):
        commands = (part for part in others if _is_command(pack, part))
        return max((Act.QUESTION, *(_of_request(pack, part) for part in commands)))
    if others and _is_inquiry(pack, others[-1]) and not _is_command(pack, first):
        # "I bought a lamp, where is it?"
        is_deed = pack.has("urgent", whole) or any(_is_command(pack, p) for p in others[:-1])
        return Act.DEED if is_deed else Act.QUESTION
    return _of_request(pack, sentence)


def _is_inquiry(pack: Pack, clause: str) -> bool:
    if pack.is_a("trouble", clause):
        return not pack.has("urgent", clause)
    return pack.is_a("inquiry", clause) and "," not in clause and not pack.has("proposal", clause)


def _is_command(pack: Pack, clause: str) -> bool:
    first, _, rest = clause.partition(" ")
    if _is_inquiry(pack, clause):
        return False
    return (
        pack.after("request_frame", clause) is not None
        or pack.after("deed_verb", clause) is not None
        or (pack.has("object", rest) and is_verb(first))
    )


def _of_request(pack: Pack, sentence: str) -> Act:
    whole = unpaused(sentence)
    if pack.is_a("own_detail", whole):
        return Act.VALUE
    wanted = pack.after("request_frame", sentence)
    phrase = sentence if wanted is None else wanted
    is_topic = pack.is_a("subject", whole) or pack.is_a("permission", whole)
    if is_topic or (wanted and pack.after("wh", wanted) is not None):
        return Act.TOPIC
    harmless = activity(pack, phrase)
    if harmless in _ACTIVITIES:
        return _ACTIVITIES[harmless]
    if pack.after("assent", whole) is not None and not pack.has("real", whole):
        return Act.COMMAND
    is_deed = pack.after("deed_verb", phrase) is not None or pack.is_a("switching", whole)
    if is_deed or is_about_the_world(pack, whole):
        return Act.DEED
    if wanted is not None or _is_command(pack, phrase) or pack.has("agent", whole):
        return Act.COMMAND
    return Act.NAME if _is_name(pack, whole) else Act.VALUE


def _is_name(pack: Pack, phrase: str) -> bool:
    tokens = phrase.split()
    if not pack.is_a("noun_phrase", phrase) or pack.has("quantity", phrase):
        return False
    if is_verb(tokens[0]) and not pack.is_a("plain_noun", tokens[0]):
        return False
    return is_noun(tokens[-1]) and all(is_word(pack, token) for token in tokens)
