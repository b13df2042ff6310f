"""Whether what a skill gives as its privacy policy is one."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from urllib.parse import SplitResult, urlsplit

from skillsleuth.corpora import packs
from skillsleuth.corpora.policy_phrases import TOPIC, negations, pattern, unhyphenated
from skillsleuth.corpora.policy_words import is_listed, page_sign
from skillsleuth.detectors.facts.policy.mentions import find_blankets, find_mentions
from skillsleuth.detectors.facts.policy.sections import is_readable, readable_sections
from skillsleuth.detectors.facts.policy.statements import statements
from skillsleuth.detectors.facts.policy.unparsed.reader import unparsed_practices
from skillsleuth.language.identify import is_plainly_in, written_words
from skillsleuth.language.text import tidy
from skillsleuth.model.skill import PolicyStatus, PrivacyPolicy

MIN_SENTENCE_WORDS = 3
STUB_WORDS = 400  # a longer page is not just an error message or a placeholder
ENOUGH_PRACTICES = 3
SHORT_POLICY_WORDS = 150

_BRACKETED = re.compile(r"[\[{<]([^\[\]{}<>]{3,50})[\]}>](?!\()")
_UNFILLED_URL = re.compile(
    r"[<>{}]|\b(?:your|insert)[-_ ](?:\w{1,20}[-_ ]){0,3}(?:url|here)\b", re.I
)
_FRONT_PAGE = re.compile(
    r"/*(?:[a-z]{2}(?:-[a-z]{2})?/?)?(?:(?:index|home|default)(?:\.\w{3,4})?)?"
)
_POLICY_HOST = re.compile(r"priva|polic|legal|datenschutz")


class DefectKind(StrEnum):
    PLACEHOLDER = "placeholder"
    HOME_PAGE = "home_page"
    ERROR_PAGE = "error_page"
    PARKED_DOMAIN = "parked_domain"
    NOT_A_POLICY = "not_a_policy"
    COOKIE_WALL = "cookie_wall"


@dataclass(frozen=True, slots=True)
class Defect:
    """`reason` is a whole clause. `certain` is false where the signs only suggest it."""

    kind: DefectKind
    reason: str
    certain: bool = True

    @property
    def hides_policy(self) -> bool:
        """Being kept out is not the skill's fault."""
        return self.kind is DefectKind.COOKIE_WALL


def policy_defect(policy: PrivacyPolicy) -> Defect | None:
    """A policy that was read is judged by its text, and any other by its URL alone."""
    if policy.status is PolicyStatus.TEXT:
        return _page_defect(policy)
    return _url_defect(policy.url) if policy.url else None


def _url_defect(url: str) -> Defect | None:
    parts = _split(url)
    if parts is None or _UNFILLED_URL.search(url):
        return Defect(DefectKind.PLACEHOLDER, "the policy URL is not a web address")
    if pattern("defects.placeholder_hosts").fullmatch((parts.hostname or "").replace("-", "")):
        return Defect(DefectKind.PLACEHOLDER, f"{parts.hostname} is a placeholder address")
    if _is_front_page(url) and not pattern("defects.page_hosts").search(parts.hostname or ""):
        reason = "the policy URL is a site's home page, not a page of its own"
        return Defect(DefectKind.HOME_PAGE, reason, certain=False)
    return None


def _page_defect(policy: PrivacyPolicy) -> Defect | None:
    if policy.http_status is not None and policy.http_status >= 400:
        return Defect(DefectKind.ERROR_PAGE, f"the policy URL answers HTTP {policy.http_status}")
    text = unhyphenated(tidy(policy.text))
    if not text:
        return Defect(DefectKind.NOT_A_POLICY, "the policy is empty")
    readable = readable_sections(policy.text)
    practices = len(list(islice(_practices(readable), ENOUGH_PRACTICES)))
    if practices < 2 and (stub := _stub_defect(text, practices, readable)):
        return stub
    for blank in _BRACKETED.finditer(text):
        if _is_blank(blank[1].strip(), (*readable, packs.DEFAULT_LANGUAGE)):
            reason = f'the policy is a template that still says "{blank[0]}"'
            return Defect(DefectKind.PLACEHOLDER, reason)
    if not is_readable(policy.text, readable):
        return None
    is_front_page = _is_front_page(policy.final_url or policy.url)
    # Without a parser, a practice in words that the pack lacks goes unseen.
    if not is_front_page and page_sign("data_talk", text, filter(is_listed, readable)):
        return None
    # A company's front page may speak of data in passing; a short policy has nothing else.
    in_passing = practices < ENOUGH_PRACTICES and len(written_words(text)) > SHORT_POLICY_WORDS
    if (in_passing or not practices) and is_front_page:
        reason = "the policy URL opens a home page, not a policy"
        return Defect(DefectKind.HOME_PAGE, reason, certain=not practices)
    if practices:
        return None
    reason = "the page says nothing about how data is handled"
    return Defect(DefectKind.NOT_A_POLICY, reason, certain=False)


def _stub_defect(text: str, practices: int, readable: Collection[str]) -> Defect | None:
    languages = [*readable, packs.DEFAULT_LANGUAGE]
    # A notice of a few words may say too little to tell its language by.
    if not practices and not any(is_plainly_in(language, text) for language in readable):
        languages += packs.languages(TOPIC)
    if sign := page_sign("parked", text, languages):
        return Defect(DefectKind.PARKED_DOMAIN, f'the domain is parked: it says "{sign}"')
    if practices or len(written_words(text)) > STUB_WORDS:
        return None
    if sign := page_sign("error_page", text, languages):
        return Defect(DefectKind.ERROR_PAGE, f'the policy URL opens an error page: "{sign}"')
    if sign := page_sign("placeholder_text", text, languages):
        return Defect(DefectKind.PLACEHOLDER, f'the policy is a placeholder: it says "{sign}"')
    if page_sign("cookie_wall", text, languages):
        return Defect(DefectKind.COOKIE_WALL, "the page only asks for consent to cookies")
    return None


def _practices(readable: Mapping[str, str]) -> Iterator[str]:
    """The sentences that say what is done with data. A footer's "Privacy" link is not one."""
    for language, text in readable.items():
        if is_listed(language):
            found = unparsed_practices(text, language)
        else:
            found = filter(_is_practice, map(unhyphenated, statements(text)))
        # Any page, an error page too, may carry a banner about cookies.
        for sentence in found:
            is_banner = page_sign("cookie_wall", sentence, [language])
            if not is_banner and "cookie" not in sentence.lower():
                yield sentence


def _is_blank(words: str, languages: Iterable[str]) -> bool:
    return bool(words) and any(page_sign("blanks", words, [each]) == words for each in languages)


def _is_practice(sentence: str) -> bool:
    if len(sentence.split()) < MIN_SENTENCE_WORDS:
        return False
    if pattern("verbs.collecting", "verbs.handling").search(sentence):
        return bool(pattern("defects.data_talk").search(sentence) or find_mentions(sentence))
    return bool(negations(sentence) and find_blankets(sentence))


def _split(url: str) -> SplitResult | None:
    try:
        parts = urlsplit(url.strip() if "://" in url else f"https://{url.strip()}")
    except ValueError:
        return None
    host = parts.hostname or ""
    is_web = parts.scheme in ("http", "https") and " " not in host and ("." in host or ":" in host)
    return parts if is_web else None


def _is_front_page(url: str) -> bool:
    parts = _split(url)
    if parts is None or parts.query or parts.fragment or _POLICY_HOST.search(parts.netloc.lower()):
        return False
    return bool(_FRONT_PAGE.fullmatch(parts.path.lower()))
