"""Cutting a policy into statements that can each be read alone."""

import re
import textwrap
from collections.abc import Iterator

from skillsleuth.corpora.policy_phrases import pattern, unhyphenated
from skillsleuth.language.text import sentences, tidy

MAX_STATEMENT = 1500
MAX_ITEM_WORDS = 12
WRAPPED_WIDTH = 45  # a shorter line was ended on purpose

BULLET = re.compile(r"(?:[-*+•·・●○◦▪■–—>|][-*+•#\s]*|\(?(?:\d{1,2}|[a-z])[.)]\s+)")
_MARKUP = re.compile(r"\*\*|__|`|^\s{0,3}#{1,6}\s")
_LABELLED = re.compile(r"[^.:]{2,40}(?::| [-–—] )")
_OPEN_ENDED = re.compile(r"(?:,|\b(?:your|the|an?|any|or|and|of|not|to))$")
_QUESTION_AND_NO = re.compile(
    r"(?:Do|Does|Will) (we|(?:the|this|our) \w{1,20}) ([^?]{1,200})\? (?:No|Never)\b[.,!]?", re.I
)
_WHAT_AND_NONE = re.compile(
    r"What [^?]{0,60}\bcollect(?:ed)?\b[^?]{0,40}\? (?:None|Nothing)(?: at all)?[.!]", re.I
)


def statements(text: str) -> Iterator[str]:
    """Sentences. An item of a list comes joined to the words that introduce the list."""
    lead_in, in_bullets = "", False
    for line in lines(text):
        bullet = BULLET.match(line)
        body = line[bullet.end() :] if bullet else line
        found = _sentences(body)
        if not found:
            continue
        listed = bullet or (not in_bullets and _looks_like_item(body))
        if lead_in and listed and not (body.endswith(":") and _has_verb(body)):
            in_bullets = bool(bullet)
            # An item with a negation of its own is a whole statement.
            if not pattern("negation.words").search(found[0]):
                found[0] = f"{lead_in}: {found[0]}"
        else:
            last = found[-1]
            lead_in = last.rstrip(": ")[-MAX_STATEMENT // 3 :] if _introduces_list(last) else ""
            in_bullets = False
        yield from found


def lines(text: str) -> list[str]:
    """Paragraphs and list items, with hard-wrapped lines joined again."""
    found: list[list[str]] = []
    previous = ""
    # In a text without capitals, a small letter does not show that a sentence goes on.
    width = len(text) if text.islower() else WRAPPED_WIDTH
    for raw in text.encode(errors="replace").decode().replace("\\n", "\n").splitlines():
        line = tidy(_MARKUP.sub("", raw))
        if line and _continues(previous, line, width):
            found[-1].append(line)
        elif line:
            found.append([line])
        previous = line or (previous if previous.endswith("?") else "")
    return [" ".join(pieces) for pieces in found]


def _continues(previous: str, line: str, width: int) -> bool:
    if not previous or previous.endswith(":") or BULLET.match(line):
        return False
    if previous.endswith("?") or _OPEN_ENDED.search(previous[-8:]):
        return True
    return len(previous) >= width and line[0].islower()


def _sentences(paragraph: str) -> list[str]:
    paragraph = _QUESTION_AND_NO.sub(r"No, \1 will not \2.", paragraph)
    paragraph = _WHAT_AND_NONE.sub("We collect nothing.", paragraph)
    return [
        piece
        for sentence in sentences(paragraph)
        if not sentence.endswith("?")
        for piece in textwrap.wrap(sentence, MAX_STATEMENT, break_on_hyphens=False)
    ] or ([paragraph] if paragraph.endswith("?") and len(paragraph) < MAX_STATEMENT else [])


def _introduces_list(sentence: str) -> bool:
    if sentence.endswith(":") or "following" in sentence:
        return True
    # A heading such as "Information we collect" does too, but a bare denial is complete.
    verbs = list(pattern("verbs.collecting", "verbs.handling").finditer(sentence))
    if not verbs or sentence.endswith((".", "!")):
        return False
    return verbs[-1].end() == len(sentence) or not pattern("negation.words").search(sentence)


def _looks_like_item(line: str) -> bool:
    is_phrase = len(line.split()) <= MAX_ITEM_WORDS and not _has_verb(line)
    return is_phrase or bool(_LABELLED.match(line))


def _has_verb(text: str) -> bool:
    return bool(pattern("verbs.collecting", "verbs.handling").search(unhyphenated(text)))
