import re
from urllib.parse import unquote, urlsplit

import pytest

from tests.docs.manual import PAGES, ROOT, tokens_of


def links_of(page):
    """Those of pictures too."""
    inline = (child for token in tokens_of(page) for child in token.children or ())
    links = (
        urlsplit(url) for each in inline if (url := each.attrGet("href") or each.attrGet("src"))
    )
    return [link for link in links if not link.scheme]


def anchors_of(page):
    tokens = tokens_of(page)
    titles = (tokens[n + 1].content for n, each in enumerate(tokens) if each.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_headings(page):
    broken = []
    for link in links_of(page):
        target = page.parent / unquote(link.path) if link.path else page
        if not target.exists() or (link.fragment and link.fragment not in anchors_of(target)):
            broken.append(link.geturl())
    assert broken == []


def test_every_page_is_linked_from_another():
    linked = {(page.parent / link.path).resolve() for page in PAGES for link in links_of(page)}
    pages = [page for page in PAGES if page.is_relative_to(ROOT / "docs")]
    assert pages and [page for page in pages if page.resolve() not in linked] == []
