"""What a text tells its user to say, and which replies it invites.

The explorer says these words, and the rules judge what came of them, so both read a prompt here.
Whatever is doubtful is left out: the explorer's own reader tries that, and blames nobody.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache

from skillsleuth.corpora.builtins import intent_wordings, invocation_phrases
from skillsleuth.corpora.packs import language_of
from skillsleuth.corpora.questions import section
from skillsleuth.language.cues import as_the_user
from skillsleuth.language.invitation import Invitation, Kind, pattern
from skillsleuth.language.pack_wording import cue_in
from skillsleuth.language.text import sentences, spoken_form, tidy
from skillsleuth.model.skill import Skill
from skillsleuth.model.turn import Source, Speaker, Turn

YES_AND_NO = ("AMAZON.YesIntent", "AMAZON.NoIntent")
_MOST_CHARACTERS, _MOST_OF_A_TEXT = 4000, 24
_LONGEST_PHRASE, _LONGEST_OPTION = 14, 4  # words
_MARKS = " .,;:!?¿¡\"'*•-–—。、？"
_PLAIN = str.maketrans(
    dict.fromkeys("„«»「」『』", '"') | {"。": "。 ", "।": ". ", "؟": "?", "،": ","}
)
_QUOTED = re.compile(r"\"([^\"]{1,160})\"|(?<![\w'])'((?:[^']|(?<=\w)'(?=\w)){1,160})'(?!\w)")
_BLANK = re.compile(r"[][{}<>()_/…|=@#]|\.\.")


def reads(locale: str) -> bool:
    return bool(section("invitations", locale))


def yes_and_no(locale: str) -> list[str]:
    return [word for intent in YES_AND_NO for word in intent_wordings(intent, locale)[:1]]


def invitations_in(turn: Turn, skill: Skill) -> list[Invitation]:
    """A closed session invites nothing but the phrases that open the next."""
    if turn.speaker is Speaker.PLATFORM or turn.has_failed or turn.text(Source.PLATFORM):
        return []
    found: dict[tuple[str, ...], Invitation] = {}
    shown = [(p.source, p.text) for p in turn.parts if p.source in (Source.CARD, Source.SCREEN)]
    for source, text in ((Source.SPEECH, turn.speech), (Source.REPROMPT, turn.reprompt), *shown):
        for each in _read(text, source, skill.invocation_name, skill.locale):
            if each.has_wake_word or each.has_name or not turn.session_ended:
                found.setdefault(each.readings, each)
    return list(found.values())


def described_phrases(skill: Skill) -> tuple[Invitation, ...]:
    return _read(skill.description, Source.DESCRIPTION, skill.invocation_name, skill.locale)


@lru_cache(maxsize=4096)
def _read(text: str, source: Source, name: str, locale: str) -> tuple[Invitation, ...]:
    lines = text[-_MOST_CHARACTERS:].translate(_PLAIN).splitlines()
    parts = [sentence for line in lines for sentence in _sentences(line, locale)]
    found = list(_questions(parts, locale)) if source in (Source.SPEECH, Source.REPROMPT) else []
    is_listing = False  # after "You can say:", each quotation is one more phrase
    for sentence in parts:
        is_listing = is_listing and sentence.lstrip(" *•-–").startswith('"')
        phrases = _phrases(sentence, locale, is_listing=is_listing)
        found += filter(None, (_addressed(each, name, locale) for each in phrases))
        is_listing |= sentence.endswith(":") and bool(pattern("say", locale).search(sentence))
    if source is Source.DESCRIPTION:  # its prose tells of features, and of other moments
        answers = set(yes_and_no(locale))  # as in "say no to sliced bread"
        told = (e for e in found if e.kind is Kind.PHRASE and answers.isdisjoint(e.readings))
        found = [replace(each, is_for_now=False) for each in told]
    return tuple(replace(each, source=source) for each in found[:_MOST_OF_A_TEXT])


def _sentences(line: str, locale: str) -> list[str]:
    """None ends inside a quotation, or at the question mark of a list's item."""
    joined: list[str] = []
    for sentence in sentences(line):
        goes_on = sentence[:1].islower() and pattern("or", locale, r"{}\b").match(sentence)
        if joined and (goes_on or joined[-1].count('"') % 2):
            joined[-1] += f" {sentence}"
        elif sentence:
            joined.append(sentence)
    return joined


def _questions(parts: list[str], locale: str) -> Iterator[Invitation]:
    """Only the last sentence is answered: an earlier question may be rhetorical."""
    last = parts[-1] if parts else ""
    if pattern("say", locale).search(last) and not pattern("number", locale).search(last):
        return
    asks = last.endswith(("?", "か。")) or pattern("inverted", locale).match(last)
    has_options = pattern("or", locale, r"\b{}\b(?![ ](?:not|no)\W*$)").search(last)
    if asks and not has_options and pattern("yes_or_no", locale).search(last):
        wants_more = bool(pattern("more", locale).search(last))
        if not pattern("open", locale).search(last):
            for word in yes_and_no(locale)[1 if wants_more else 0 :]:
                yield Invitation(Kind.YES_OR_NO, (word,), last, wants_more=wants_more)
    elif pattern("number", locale).search(last):
        yield Invitation(Kind.NUMBER, ("3",), last)
    elif pattern("name", locale).search(last):
        yield Invitation(Kind.NAME, ("Maria",), last)
    elif has_options and (lead := pattern("choice", locale).search(last)):
        yield from _options(Kind.OPTION, last, lead.end(), locale)
    else:
        for sentence in parts[-2:]:
            if lead := pattern("offer", locale).search(sentence):
                yield from _options(Kind.LISTED, sentence, lead.end(), locale)


def _options(kind: Kind, sentence: str, start: int, locale: str) -> Iterator[Invitation]:
    items = pattern("or", locale, r",|\b{}\b").split(sentence[start:].rpartition(": ")[2])
    if kind is Kind.LISTED:
        items[-1:] = pattern("and", locale, r"\b{}\b").split(items[-1])
    article = pattern("article", locale, "^{}[ ]")
    bare = (item.strip(_MARKS) for item in items)
    options = {article.sub("", item): item for item in bare if item}
    for option in options if len(options) > 1 else ():
        is_plain = not (_BLANK.search(option) or pattern("prose", locale).match(option))
        is_for_now = not cue_in("later", option, language_of(locale))
        if is_plain and is_for_now and len(option.split()) <= _LONGEST_OPTION:
            others = tuple(other for other in options if other != option)
            readings = _reworded(_readings(option, locale), locale)
            is_verbatim = not pattern("described", locale).search(options[option])
            yield Invitation(kind, readings, sentence, is_verbatim=is_verbatim, others=others)


def _phrases(sentence: str, locale: str, *, is_listing: bool) -> Iterator[Invitation]:
    quotes = list(_QUOTED.finditer(sentence))
    cues = sorted(
        (cue.start(), cue.end(), kind is Kind.PHRASE)
        for name, kind in (("say", Kind.PHRASE), ("ask", Kind.REQUEST))
        for cue in pattern(name, locale).finditer(sentence)
        if not any(quote.start() < cue.end() - 1 < quote.end() for quote in quotes)
    )
    # In "say, ask Tides for help" the second cue is among the words.
    cues = [cue for n, cue in enumerate(cues) if not n or sentence[cues[n - 1][1] : cue[0]].strip()]
    unquoted = _QUOTED.sub("", sentence)
    plain = Invitation(
        Kind.PHRASE, (), sentence, is_for_now=not pattern("not_now", locale).search(unquoted)
    )
    is_cued = is_listing or any(pattern("said", locale).match(sentence, q.end()) for q in quotes)
    for quote in quotes:
        words = (quote[1] or quote[2]).strip()
        is_told = is_cued or _wake_word(locale).match(words) or _is_told(quote, cues, locale)
        if is_told and _is_whole(words, sentence[quote.end() :], locale):
            yield replace(plain, readings=(words.strip(_MARKS),))
    if quotes:
        return
    if not cues and _wake_word(locale).match(bare := sentence.lstrip(_MARKS)):
        cues = [(0, len(sentence) - len(bare), True)]
    ends = [start for start, _, _ in cues[1:]] + [len(sentence)]
    for (_, start, is_literal), end in zip(cues, ends, strict=False):
        if not is_literal and any(literal for at, _, literal in cues if at >= end):
            continue  # "ask for substitutes by saying ..." goes on to give the words
        for item in _items(sentence[start:end], locale, is_literal=is_literal):
            readings = _readings(item, locale)
            if is_literal:
                yield replace(plain, readings=readings)
            else:
                yield replace(plain, kind=Kind.REQUEST, readings=_reworded(readings, locale))


def _reworded(readings: tuple[str, ...], locale: str) -> tuple[str, ...]:
    return tuple(as_the_user(words, language_of(locale)) for words in readings)


def _is_told(quote: re.Match[str], cues: list[tuple[int, int, bool]], locale: str) -> bool:
    """Whether it follows "say", an example's cue after that, or another such quotation."""
    start = max((end for _, end, literal in cues if literal and end <= quote.start()), default=-1)
    between = quote.string[start : quote.start()]
    is_next = pattern("or", locale, r"(?:[\"',]|\b{})\W*$").search(between)
    is_first = pattern("padding", locale).fullmatch(between)
    return start >= 0 and bool(is_first or is_next or pattern("example", locale).search(between))


def _items(text: str, locale: str, *, is_literal: bool) -> Iterator[str]:
    """The list that follows a cue, up to where the sentence goes on to something else."""
    padding = pattern("padding", locale)
    text = text[lead.end() :] if (lead := padding.match(text)) else text
    if is_literal and pattern("described", locale).match(text):
        example = pattern("example", locale).search(text)
        text = text[example.end() :] if example else ""
    text = _wake_word(locale).sub(r"\1 ", text)
    pieces = pattern("or", locale, r"[,;:](?!\d)|\b{}\b|\.{2,}$|[ ][-–—][ ]").split(text)
    items = [item for piece in pieces if (item := piece.strip(" .!?¿¡"))]
    article = pattern("article", locale, "{}[ ]")
    for place, item in enumerate(items):
        # "Ask for a bun or a roll" goes on with its list, and "ask for a bun, or leave" does not.
        is_item = (is_literal or article.match(item)) and not pattern("prose", locale).match(item)
        if place and not is_item:
            return
        rest = "".join(items[place + 1 : place + 2])
        if _is_whole(item, rest, locale, is_literal=is_literal):
            yield item
        elif not place:
            return


def _is_whole(words: str, rest: str, locale: str, *, is_literal: bool = True) -> bool:
    """Whether these are the very words, with no blank for the user to fill."""
    unfinished = pattern("unfinished", locale, r"\b{}")
    readings = _readings(words, locale)
    shortest, longest = min(readings, key=len), max(readings, key=len)
    if _BLANK.search(words) or unfinished.search(longest) or unfinished.match(rest.lstrip(_MARKS)):
        return False
    is_described = is_literal and pattern("described", locale).search(shortest)
    return not is_described and 0 < len(spoken_form(shortest).split()) <= _LONGEST_PHRASE


def _readings(item: str, locale: str) -> tuple[str, ...]:
    """Without what may be its purpose, then with it."""
    item = pattern("end", locale, r"[ ]{}\b").split(item)[0]
    cuts = [tail.start() for tail in pattern("tail", locale, r"[ ]{}\b").finditer(item)]
    return tuple(dict.fromkeys(item[:cut].strip(_MARKS) for cut in (*cuts[-1:], *cuts[:2], None)))


@cache
def _wake_word(locale: str) -> re.Pattern[str]:
    word = re.escape(invocation_phrases(locale).wake_words[0])
    return re.compile(rf"\b({word})(?:[,、:] ?| (?=(?:open|ask|tell|launch|start)\b))", re.I)


def _addressed(phrase: Invitation, name: str, locale: str) -> Invitation | None:
    """Its readings without the wake word, and only those that keep the skill's name, if any do."""
    word = invocation_phrases(locale).wake_words[0]
    woken = re.compile(rf"^{re.escape(word)}\b\W*", re.IGNORECASE)
    readings = [bare for each in phrase.readings if (bare := woken.sub("", tidy(each)))]
    has_wake_word = bool(woken.match(phrase.readings[0]))
    verbs = {form.split()[0] for form in invocation_phrases(locale).one_shot}
    opens = has_wake_word or (readings and readings[0].split()[0].lower() in verbs)
    named = [each for each in readings if opens and name and _squashed(name) in _squashed(each)]
    # What follows the name is a request in "ask Tides to pause", but not in "open Tides to begin".
    asking = {form.split()[0] for form in invocation_phrases(locale).one_shot[:2]}
    named.sort(key=len, reverse=True)
    readings = (
        named if named and named[0].split()[0].lower() in asking else named[-1:]
    ) or readings
    phrase = replace(phrase, readings=tuple(readings), has_name=bool(named))
    return replace(phrase, has_wake_word=has_wake_word) if readings else None


def _squashed(text: str) -> str:
    """A name may be written as one word."""
    return spoken_form(text).replace(" ", "")
