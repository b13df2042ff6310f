"""Snapshots of privacy policies, from a URL or a file."""

import hashlib
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.corpora.policy_phrases import unhyphenated
from skillsleuth.corpora.policy_words import page_sign
from skillsleuth.files.text import read_bytes
from skillsleuth.language.identify import identify, written_words
from skillsleuth.language.text import tidy
from skillsleuth.listings.policies.pdf import UnreadablePolicyError
from skillsleuth.listings.policies.text import Page, read_page
from skillsleuth.model import limits
from skillsleuth.model.skill import PolicyStatus, PrivacyPolicy
from skillsleuth.net.client import HttpClient
from skillsleuth.net.errors import NetworkError

NOTICE_WORDS = 120  # a longer page that speaks of a CAPTCHA is a policy that mentions one

_ACCEPT = "text/html, application/pdf, text/plain, */*;q=0.5"
_GONE = (404, 410)
_OBSTACLES = {
    "bot_checks": "the site answered with a bot check",
    "needs_sign_in": "the page asks for a sign-in",
    "needs_script": "the page is empty without JavaScript",
}


def fetch_policy(url: str, client: HttpClient) -> PrivacyPolicy:
    """What the URL shows. A missing page is a fact about the skill; being kept out is not."""
    if not url.strip():
        return PrivacyPolicy()
    policy = PrivacyPolicy(PolicyStatus.UNREACHABLE, url)
    target = url if "://" in url else f"https://{url.strip()}"
    for _ in range(limits.MAX_POLICY_FORWARDS + 1):
        try:
            response = client.get(target, headers={"Accept": _ACCEPT})
        except NetworkError as error:
            return replace(policy, reason=str(error))
        status, now = response.status, datetime.now(UTC).replace(microsecond=0)
        policy = replace(policy, final_url=response.url, http_status=status, fetched_at=now)
        if status >= 300 and status not in _GONE:
            return replace(policy, reason=f"the site answered HTTP {status}")
        try:
            page = read_page(response.body, response.headers.get("content-type", ""), response.url)
        except UnreadablePolicyError as error:
            if status not in _GONE:
                return replace(policy, reason=str(error))
            page = Page("")
        if status in _GONE:
            return _with_text(policy, page.text)
        if not page.forwards_to or _speaks(page):
            return _snapshot(policy, page)
        target = page.forwards_to
    return replace(policy, reason="the page forwards too many times")


def read_policy_file(path: Path, url: str = "") -> PrivacyPolicy:
    """A saved or unpublished policy; `url` is where the listing says that it is."""
    content = read_bytes(path)
    policy = PrivacyPolicy(PolicyStatus.UNREACHABLE, url, file=path.name)  # undated: not fetched
    try:
        return _snapshot(policy, read_page(content, file=path))
    except UnreadablePolicyError as error:
        return replace(policy, reason=f"{path.name}: {error}")


def _snapshot(policy: PrivacyPolicy, page: Page) -> PrivacyPolicy:
    if reason := _obstacle(page):
        return replace(policy, reason=reason)
    return _with_text(policy, page.text)


def _obstacle(page: Page) -> str:
    """Why this page stands in front of the policy, if it does."""
    text = unhyphenated(tidy(f"{page.title} {page.text}"))
    if len(written_words(text)) > NOTICE_WORDS or _shows("collecting", text):
        return ""
    for signs, reason in _OBSTACLES.items():
        if _shows(signs, text):
            return reason
    return _OBSTACLES["needs_script"] if page.is_shell and not _speaks(page) else ""


def _speaks(page: Page) -> bool:
    """Whether a page's few words are its real content: a very short policy, or an error."""
    kinds = ("data_talk", "error_page", "parked", "placeholder_text")
    return any(_shows(kind, unhyphenated(tidy(page.text))) for kind in kinds)


def _shows(kind: str, text: str) -> bool:
    """A site's own machinery often speaks English, whatever the language of its pages."""
    return bool(page_sign(kind, text, {identify(text), DEFAULT_LANGUAGE}))


def _with_text(policy: PrivacyPolicy, text: str) -> PrivacyPolicy:
    """The hash is of the words, so it outlasts a new layout or a session token in the markup."""
    digest = hashlib.sha256(" ".join(text.split()).encode()).hexdigest()
    return replace(policy, status=PolicyStatus.TEXT, text=text, sha256=digest)
