"""A page of Amazon's store, saved from a browser or fetched, read into a listing."""

import re
from functools import cache
from pathlib import Path

import lxml.html
from lxml.etree import ParserError, strip_elements
from lxml.html import HtmlElement

from skillsleuth.corpora import load
from skillsleuth.files.text import decode, read_bytes
from skillsleuth.files.web_archive import archived_page
from skillsleuth.language.text import tidy
from skillsleuth.listings.store import labels, locales
from skillsleuth.listings.store.example_phrases import guess_invocation_name, whole_phrases
from skillsleuth.model.errors import InputError
from skillsleuth.model.limits import MAX_HTML_TAGS
from skillsleuth.model.skill import PrivacyPolicy, Skill

PAGE_SUFFIXES = (".html", ".htm", ".mhtml", ".mht")
_LAYOUT = "console/store_page"


class BlockedError(InputError):
    """The store sent its robot check in place of the page."""


def read_store_page(path: Path) -> Skill:
    """The id is the ASIN, or else the file's name."""
    content = read_bytes(path)
    if path.suffix.lower().startswith(".mht") and (page := archived_page(content)):
        content = page[0]
    html = decode(content, origin=path)
    return parse_store_page(html, str(path), labels.asin_in(path.stem) or path.stem)


def parse_store_page(html: str, where: str, default_id: str, address: str = "") -> Skill:
    """The invocation name is empty if the page gives no sign of it."""
    page = parse_page(html, where)
    name = next(iter(_texts(page, "name")), "")
    if not name:
        # A page that was withheld must never pass for a listing that has no privacy policy.
        refuse_bot_check(html, where)
        raise InputError(f"{where}: not a skill's store page: it has no skill title")
    if not find(page, "details"):
        raise InputError(f"{where}: the page has no Skill Details; was it saved whole?")
    address = next((link.get("href", "") for link in find(page, "canonical")), address)
    examples = whole_phrases(_texts(page, "examples"))
    description = _opening("description").sub("", " ".join(_texts(page, "description")))
    category, subcategory = labels.category_levels(_texts(page, "category"))
    invocation_name = _invocation_name(page)
    rated = labels.boilerplate("rated")
    ratings = (text for text in _texts(page, "rating") if text.lower().startswith(rated))
    stated = {"description": description, "invocation_name": invocation_name}
    return Skill(
        id=labels.asin_in(address) or default_id,
        name=name,
        locale=locales.choose_locale(
            locales.language_of(examples, description), locales.store_locales(address)
        ),
        developer=_developer(page),
        category=category,
        subcategory=subcategory,
        content_rating=labels.content_rating(next(ratings, "")),
        description=description,
        invocation_name=invocation_name or guess_invocation_name(examples),
        example_phrases=examples,
        permissions=tuple(
            dict.fromkeys(labels.permission_scope(p) or p for p in _texts(page, "permissions"))
        ),
        account_linking=bool(_texts(page, "linking")),
        terms_url=_link(page, "terms_url"),
        privacy_policy=PrivacyPolicy.declared(_link(page, "privacy_policy")),
        unstated=tuple(field for field, text in stated.items() if not text),
    )


def refuse_bot_check(html: str, where: str) -> None:
    """Only for a page without what was looked for: a real one can hold the same words."""
    lowered = html.lower()
    if any(marker in lowered for marker in load.words(_LAYOUT, "words", "bot_check")):
        raise BlockedError(f"{where}: blocked: this is Amazon's robot check, not a skill's page")


def parse_page(html: str, where: str) -> HtmlElement:
    if html.count("<") > MAX_HTML_TAGS:
        raise InputError(f"{where}: the page has more than {MAX_HTML_TAGS:,} tags")
    parser = lxml.html.HTMLParser(encoding="utf-8")
    try:
        page = lxml.html.document_fromstring(html.encode(errors="replace"), parser)
    except ParserError as error:
        raise InputError(f"{where}: not a skill's store page: it holds no HTML") from error
    strip_elements(page, "script", "style", with_tail=False)
    for block in page.iter("br", "p", "div", "li", "h2", "h3"):  # or their words run together
        block.tail = f" {block.tail or ''}"
    return page


def find(page: HtmlElement, field: str) -> list[HtmlElement]:
    return next(filter(None, map(page.cssselect, load.table(_LAYOUT)["fields"][field])), [])


def _texts(page: HtmlElement, field: str) -> list[str]:
    return [text for element in find(page, field) if (text := tidy(element.text_content()))]


def _developer(page: HtmlElement) -> str:
    credits_ = (text for text in _texts(page, "developer") if _opening("by").match(text))
    return _opening("by").sub("", next(credits_, ""))


def _link(page: HtmlElement, field: str) -> str:
    """By its words: the first link can be the terms."""
    for link in find(page, "details")[0].iter("a"):
        if any(label in tidy(link.text_content()).lower() for label in labels.boilerplate(field)):
            return str(link.get("href", "")).strip()
    return ""


def _invocation_name(page: HtmlElement) -> str:
    details = find(page, "details")[0]
    for span in details.cssselect("span.a-text-bold"):
        before = span.xpath("string(preceding::text()[normalize-space()][1])")
        if tidy(before).lower().rstrip(": ").endswith(labels.boilerplate("invocation_name")):
            return tidy(span.text_content())
    return ""


@cache
def _opening(field: str) -> re.Pattern[str]:
    return re.compile(rf"^(?:{'|'.join(labels.boilerplate(field))})(?: |$)", re.IGNORECASE)
