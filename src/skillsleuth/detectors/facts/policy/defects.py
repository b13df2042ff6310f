"""Whether what a skill gives as its privacy policy is one."""

import re
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from urllib.parse import SplitResult, urlsplit

from skillsleuth.corpora.policy_phrases import negations, pattern, unhyphenated
from skillsleuth.detectors.facts.policy.mentions import find_blankets, find_mentions
from skillsleuth.detectors.facts.policy.statements import statements
from skillsleuth.language.english import reads_as_english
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


@dataclass(frozen=True, slots=True)
class Defect:
    """`reason` is a whole clause. `certain` is false where the signs only suggest it."""

    kind: DefectKind
    reason: str
    certain: bool = True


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
    practices = _count_practices(policy.text)
    if practices < 2 and (stub := _stub_defect(text, practices)):
        return stub
    for blank in _BRACKETED.finditer(text):
        if pattern("defects.blanks").fullmatch(blank[1].strip()):
            reason = f'the policy is a template that still says "{blank[0]}"'
            return Defect(DefectKind.PLACEHOLDER, reason)
    # Practices are recognised in English only, so a page in another language passes.
    if pattern("defects.foreign_data_talk").search(text) or not reads_as_english(text):
        return None
    # A company's front page may speak of data in passing; a short policy has nothing else.
    in_passing = practices < ENOUGH_PRACTICES and len(text.split()) > SHORT_POLICY_WORDS
    if (in_passing or not practices) and _is_front_page(policy.final_url or policy.url):
        reason = "the policy URL opens a home page, not a policy"
        return Defect(DefectKind.HOME_PAGE, reason, certain=not practices)
    if practices:
        return None
    reason = "the page says nothing about how data is handled"
    return Defect(DefectKind.NOT_A_POLICY, reason, certain=False)


def _stub_defect(text: str, practices: int) -> Defect | None:
    if sign := pattern("defects.parked").search(text):
        return Defect(DefectKind.PARKED_DOMAIN, f'the domain is parked: it says "{sign[0]}"')
    if practices or len(text.split()) > STUB_WORDS:
        return None
    if sign := pattern("defects.error_page").search(text):
        return Defect(DefectKind.ERROR_PAGE, f'the policy URL opens an error page: "{sign[0]}"')
    if sign := pattern("defects.placeholder_text").search(text):
        return Defect(DefectKind.PLACEHOLDER, f'the policy is a placeholder: it says "{sign[0]}"')
    return None


def _count_practices(text: str) -> int:
    """The sentences that say what is done with data. A footer's "Privacy" link is not one."""
    practices = filter(_is_practice, map(unhyphenated, statements(text)))
    return len(list(islice(practices, ENOUGH_PRACTICES)))


def _is_practice(sentence: str) -> bool:
    # Any page, an error page too, may carry a banner about cookies.
    if len(sentence.split()) < MIN_SENTENCE_WORDS or "cookie" in sentence.lower():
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
