"""The text of a policy in HTML, PDF or plain text, a line for each paragraph or list item."""

import io
import logging
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from skillsleuth.listings.files import decode
from skillsleuth.model import limits
from skillsleuth.model.errors import SkillSleuthError

if TYPE_CHECKING:
    from lxml.html import HtmlElement

STUB_WORDS = 30  # with fewer, a page's content may come from its scripts or its frame

_HTML = re.compile(r"<(?:!doctype html|html|head|body|div|p|h[1-6]|br|ul|meta|script)[\s>/]", re.I)
_CHARSET = re.compile(r"charset=[\"']?([\w-]{1,30})", re.IGNORECASE)
_REFRESH = re.compile(r"url\s*=\s*['\"]?([^'\"]+)", re.IGNORECASE)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,20}m")
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_HIDDEN = (
    "//head | //script | //style | //template | //svg | //select | //nav | //*[@role='navigation']"
    " | //footer[not(ancestor::article or ancestor::main)]"
)
_BLOCKS = frozenset({
    "address", "article", "blockquote", "br", "dd", "details", "div", "dt", "h1", "h2", "h3", "h4",
    "h5", "h6", "header", "hr", "li", "main", "ol", "p", "pre", "section", "summary", "table", "tr",
    "ul",
})  # fmt: skip


class UnreadablePageError(SkillSleuthError):
    """The bytes hold no text that can be extracted."""


@dataclass(frozen=True, slots=True)
class Page:
    """A shell has few words, and scripts or a frame. `forwards_to` is its frame or refresh URL."""

    text: str
    title: str = ""
    is_shell: bool = False
    forwards_to: str = ""


def read_page(content: bytes, content_type: str = "", url: str = "") -> Page:
    """The format is told from the bytes: servers and file names are often wrong about it."""
    if b"%PDF-" in content[:1024]:
        return Page(_pdf_text(content))
    text = _COLOUR_CODE.sub("", _decoded(content, content_type))
    if text.startswith("{\\rtf") or len(_CONTROLS.findall(text[:2000])) > len(text[:2000]) / 50 + 1:
        raise UnreadablePageError("the policy is not HTML, PDF or plain text")
    text = _CONTROLS.sub("", text)
    return _html_page(text, url) if _HTML.search(text) else Page(_tidied(text))


def _decoded(content: bytes, content_type: str) -> str:
    """Valid UTF-8 is UTF-8, whatever is declared."""
    declared = _CHARSET.search(f"{content_type} {content[:2048].decode('latin-1')}")
    with suppress(UnicodeDecodeError):
        if b"\0" not in content[:4]:
            return content.decode("utf-8-sig")
    if declared and not declared[1].lower().startswith(("utf", "iso-8859-1")):
        with suppress(LookupError, ValueError):
            return content.decode(declared[1])
    return decode(content)


def _tidied(text: str) -> str:
    lines = (" ".join(line.split()) for line in _CONTROLS.sub("", text).splitlines())
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
    if len(text) > limits.MAX_POLICY_CHARACTERS:
        raise UnreadablePageError(
            f"the policy is longer than {limits.MAX_POLICY_CHARACTERS:,} characters"
        )
    return text


def _pdf_text(content: bytes) -> str:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it logs every flaw that it repairs
    try:
        pages = PdfReader(io.BytesIO(content)).pages
        too_long = len(pages) > limits.MAX_PDF_PAGES
        text = "" if too_long else "\n".join(page.extract_text() for page in pages)
    except Exception as error:  # a damaged file raises anything from KeyError to zlib.error
        raise UnreadablePageError("the PDF is damaged or needs a password") from error
    if too_long:
        raise UnreadablePageError(f"the PDF has more than {limits.MAX_PDF_PAGES} pages")
    if not text.strip():
        raise UnreadablePageError("the PDF has no text; it may be a scan")
    return _tidied(text)


def _html_page(markup: str, url: str) -> Page:
    """All the visible text. An article extractor drops the lists that name the data types."""
    from lxml import etree, html

    parser = html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    try:
        root = html.document_fromstring(markup.encode(), parser)
    except etree.ParserError:
        return Page("")
    title = " ".join(root.xpath("string(//title)").split())
    has_scripts = bool(root.xpath("//script"))
    target = _forward_target(root)
    for element in root.xpath(_HIDDEN):
        if element is not root:
            element.drop_tree()
    text = _tidied(_visible_text(root))
    if len(text.split()) >= STUB_WORDS:
        return Page(text, title)
    with suppress(ValueError):
        target = target and urljoin(url, target)
    return Page(text, title, is_shell=has_scripts or bool(target), forwards_to=target)


def _forward_target(root: "HtmlElement") -> str:
    for meta in root.iter("meta"):
        refresh = _REFRESH.search(meta.get("content", ""))
        if refresh and meta.get("http-equiv", "").lower() == "refresh":
            return refresh[1].strip()
    return str(root.xpath("string((//frame | //iframe[not(ancestor::noscript)])/@src)"))


def _visible_text(root: "HtmlElement") -> str:
    from lxml import etree

    pieces: list[str] = []
    preformatted = 0
    for event, element in etree.iterwalk(root, events=("start", "end")):
        opening = event == "start"
        if element.tag == "pre":
            preformatted += 1 if opening else -1
        if element.tag in _BLOCKS:
            pieces.append("\n- " if opening and element.tag in ("li", "tr") else "\n")
        elif element.tag in ("td", "th") and opening and element.getprevious() is not None:
            pieces.append("; ")
        text = (element.text if opening else element.tail) or ""
        pieces.append(text if preformatted else re.sub(r"\s+", " ", text))
    # A list item's own paragraph belongs on the line of its bullet.
    return re.sub(r"\n- \s+", "\n- ", re.sub(r"\n\s*\n", "\n", "".join(pieces)))
