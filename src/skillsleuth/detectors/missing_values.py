"""What a missing value or an unfilled template leaves in a text."""

import re
from collections.abc import Iterator
from itertools import chain

from skillsleuth.corpora.rules import pattern
from skillsleuth.corpora.wording import writing
from skillsleuth.detectors.case import Case


def missing_values(case: Case, text: str, *wider: str) -> Iterator[re.Match[str]]:
    """The plain signs, then the `wider` patterns'. Not German's "null", which is its zero."""
    own = writing(case.language_of(text))
    if wider and own.capital_nouns:
        wider += ("none_before_noun",)
    plain = filter(None, [*pattern("code").finditer(text), case.says("unfilled", text)])
    others = (match for name in wider for match in pattern(name).finditer(text))
    return (match for match in chain(plain, others) if last_word(match) not in own.like_code)


def last_word(match: re.Match[str]) -> str:
    return (match.groupdict().get("leak") or match[0]).lower().split()[-1]
