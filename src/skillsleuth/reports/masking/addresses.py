"""Ways of reaching someone: URLs, hosts and e-mail, written or spoken; phones, @names and paths."""

import ipaddress
import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from skillsleuth.corpora import packs
from skillsleuth.language.text import words
from skillsleuth.reports.masking.words import (
    FAMILIAR,
    UNSPACED,
    any_of,
    commonness,
    cue_words,
    masking_entry,
    word_set,
)

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

Span = tuple[int, int]

_LETTER = rf"[^\W{UNSPACED}]"  # in Japanese, the words around an address touch it
_LABEL = rf"(?:{_LETTER}|-){{1,63}}+"
_BEGINS = rf"(?<!{_LETTER})"
_REST = r"[^\s\"<>、。「」]*[^\s\"<>、。「」.,;:!?)'”’]"
_FOLDER = r"[^\s\\/\"<>|]{1,100}+"
_PLAIN = re.compile(
    rf"{_BEGINS}(?:[a-z][a-z0-9+]{{1,15}}://|mailto:|tel:(?=[+\d])){_REST}"
    rf"|{_BEGINS}(?:amzn1\.|arn:aws[\w-]{{0,8}}:)[\w.:/-]*\w"
    rf"|{_BEGINS}(?<![.+-])(?:{_LETTER}|[.+%-]|(?<=\w)'){{1,64}}+[@＠]{_LABEL}(?:\.{_LABEL}){{0,8}}"
    rf"|{_BEGINS}[@＠](?!\d{{1,4}}(?:[ap]m)?\b)\w{{2,40}}(?:[.-]\w+)*"
    # A folder's name may have spaces, as a home folder often does.
    rf"|(?<![\w/.<>}})*~-])(?:~|(?=/{_FOLDER}(?: {_FOLDER})?/))"
    rf"(?:/{_FOLDER}(?: (?-i:[A-Z]){_FOLDER}(?=/))?(?=/)){{0,40}}/(?:{_REST})?(?<!~/)"
    rf"|{_BEGINS}(?:[a-z]:|\\)(?:\\{{1,2}}{_FOLDER}(?: {_FOLDER}){{0,3}}(?=\\)){{0,40}}\\{_REST}"
    rf"|(?-i:/(?:Users|home)/){_FOLDER}/{_REST}",
    re.IGNORECASE,
)
_DOTTED = re.compile(rf"{_BEGINS}(?<!-){_LABEL}(?:\.{_LABEL}){{1,8}}")
_AFTER_HOST = re.compile(rf"(?::\d{{2,5}}\b)?(?:/{_REST}|\?\w+={_REST})?")
_IP = re.compile(r"(?<![\w.:])(?:\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)|[\da-fA-F:]{6,39}(?![\w:]))")
_NUMBER = re.compile(
    rf"{_BEGINS}(?<![+$€£#])(?<!\d[.,:/-])(?:[+＋] ?|\()?\d{{1,15}}+"
    rf"(?:(?:[ \xa0./‐‑–－-]| ?\(|\)[ -]?| - )\d{{1,15}}+){{0,14}}(?!{_LETTER})"
)
_NO_PHONE = re.compile(
    r"(?:\d{4}([./-])\d\d?\1\d\d?|\d\d?([./-])\d\d?\2\d{2,4})(?: \d\d?)?"  # a date
    r"|\(?(?:1\d|20)\d\d(?:\D{1,3}(?:1\d|20)\d\d)+"  # years
    r"|\d+\.\d+|[1-9]\d{0,2}(?:\.\d{3})+|\d{1,3}0\D{1,3}\d+00|[1-9]\d{0,2}(?: ?000)+"
)
_VANITY = re.compile(r"\b(?:1[ .-])?8\d\d[ .-](?=(?:-?[A-Z\d]){7})[A-Z\d]+(?:-[A-Z\d]+){0,3}\b")
_MAILING = re.compile(r"(?i)(?:mail|write to|contact|reach|address is)\W{1,3}$")
_PRONOUN = 5.9  # as frequent as "us", in "write to us at"
_PHRASE_ENDS = re.compile(r"\s*(?:$|[^\w\s'’-]|(?:forward )?slash\b)")


def addresses(text: str, language: str) -> list[Span]:
    """In order, and with those that overlap made one."""
    found = [match.span() for match in _PLAIN.finditer(text)]
    found += (*_hosts(text, language), *_spoken(text, language), *_numbers(text))
    merged: list[Span] = []
    for start, end in sorted(found):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _hosts(text: str, language: str) -> Iterator[Span]:
    for match in _DOTTED.finditer(text):
        labels = match[0].rstrip("-").split(".")
        # The next sentence may be glued on.
        while len(labels) > 1 and not _is_host(labels, language):
            labels.pop()
        end = match.start() + len(".".join(labels))
        if len(labels) > 1 and (rest := _AFTER_HOST.match(text, end)):
            yield match.start(), rest.end()


def _is_host(labels: list[str], language: str) -> bool:
    *_, name, ending = labels
    if ending.lower() in word_set("hosts", "firm"):
        return True
    if len(labels) > 2 and _suffixes().is_public(f"{name}.{ending}"):  # as "co.za"
        return True
    if len(labels) > 2 and labels[0].lower() == "www":
        return _is_ending(ending)
    if ending in word_set("hosts", "files") or name.endswith("Intent"):
        return False
    is_next_sentence = ending.istitle() and commonness(ending, language) >= FAMILIAR
    return _is_ending(ending) and not (is_next_sentence and commonness(name, language))


def _is_ending(label: str) -> bool:
    return label.lower() in word_set("hosts", "private") or _suffixes().is_public(label)


def _spoken(text: str, language: str) -> Iterator[Span]:
    dot, spoken, mailbox = _spoken_patterns(language)
    for match in spoken.finditer(text) if dot.search(text) else ():
        start, ends = match.start(), [each.start() for each in dot.finditer(match[0])]
        for end in (match.end(), *(start + end for end in reversed(ends[1:]))):
            labels = dot.split(text[start:end])
            if _is_spoken_host(labels, bool(_PHRASE_ENDS.match(text, end)), language):
                owner = mailbox.search(text, max(start - 100, 0), start)
                is_mail = owner and _is_mailbox(owner, labels[0], language)
                yield owner.start() if owner and is_mail else start, end
                break


def _is_spoken_host(labels: list[str], ends_phrase: bool, language: str) -> bool:
    """An Echo Dot in the kitchen is none."""
    ending = re.sub(r"[ .]", "", labels[-1]).lower()
    if ending in word_set("hosts", "firm"):
        return True
    if not _is_ending(ending) or labels[-2].lower() in cue_words("wake_words"):
        return False
    is_plain = ends_phrase or len(labels) > 2 or not commonness(labels[-2], language)
    return is_plain or commonness(ending, language) < FAMILIAR


def _is_mailbox(owner: re.Match[str], host: str, language: str) -> bool:
    """In "find us at example dot com", only the host is an address."""
    frequency = commonness(owner["name"], language)
    if owner["at"].strip().lower() != "at" or not frequency:
        return True
    has_cue = _MAILING.search(owner.string, max(owner.start() - 20, 0), owner.start())
    return frequency < _PRONOUN and bool(has_cue or host.lower() in word_set("hosts", "mail"))


@cache
def _spoken_patterns(language: str) -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    def word(kind: str, sign: str) -> str:
        listed = (masking_entry(kind, each) for each in (packs.DEFAULT_LANGUAGE, language))
        said = "|".join(sorted(set(" ".join(listed).split())))
        return rf"(?: (?:{said}) | ?[\[({{](?:{said}|{sign})[\])}}] ?)"

    dot, at = word("dot", r"\."), word("at", "@")
    # A label may be spelt out.
    label = rf"(?:[a-z](?:\.? [a-z]\b){{1,8}}|{_LABEL}(?: (?:dash|hyphen) {_LABEL}){{0,4}})"
    host = rf"{_BEGINS}(?<![-'’]){label}(?:{dot}{label}){{1,6}}"
    mailbox = rf"{_BEGINS}(?P<name>[\w.+-]{{1,64}}(?:{dot}\w{{1,30}})?)(?P<at>{at}| ?@ ?)$"
    return re.compile(dot, re.I), re.compile(host, re.I), re.compile(mailbox, re.I)


def _numbers(text: str) -> Iterator[Span]:
    for match in _spoken_digits().finditer(text):
        said = words(match[0])
        if not _is_counting([_digits().get(word, 0) for word in said]):
            yield match.span()
    yield from (match.span() for match in _VANITY.finditer(text) if not match[0][-4:].isdecimal())
    for match in _IP.finditer(text):
        if _is_ip(match[0]) and (rest := _AFTER_HOST.match(text, match.end())):
            yield match.start(), rest.end()
    for match in _NUMBER.finditer(text):
        has_cue = _calling().search(text, max(match.start() - 35, 0), match.start())
        if _is_phone(match[0], bool(has_cue)):
            yield match.span()


def _is_phone(number: str, has_cue: bool) -> bool:
    groups = re.findall(r"\d+", number)
    digits = sum(map(len, groups))
    if digits < 7 or (number[0] not in "+＋" and _NO_PHONE.fullmatch(number) and not has_cue):
        return False
    if len(groups) > 4 and _is_counting(list(map(int, groups))):
        return False
    return has_cue or digits > 8 or len(groups) > 1 or number[0] in "+＋0"


def _is_counting(values: list[int]) -> bool:
    return len({after - before for before, after in pairwise(values)}) == 1


def _is_ip(text: str) -> bool:
    try:
        ipaddress.ip_address(text)
    except ValueError:
        return False
    return True


@cache
def _digits() -> dict[str, int]:
    return {
        word: value
        for language in packs.languages("text")
        for value, spellings in enumerate(masking_entry("digits", language).split())
        for word in spellings.split("|")
    }


@cache
def _calling() -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z]){any_of('calling')}\D{{0,25}}$", re.IGNORECASE)


@cache
def _spoken_digits() -> re.Pattern[str]:
    digit = f"(?:{'|'.join(_digits())})"
    return re.compile(
        rf"\b{digit}(?:[ ,.、-]{{1,3}}(?:double |hundred,? )?{digit}(?!\w)){{6,}}", re.I
    )


@cache
def _suffixes() -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(accept_unknown=False, only_icann=True)
