"""The keyword method of SkillDetective (Young et al., 2022), section 4.3.2.

A sentence with one of its verbs and a data type discloses that type. The paper leaves negative
statements to PolicyLint; here a negating word before the verb stands in for it.
"""

import re
from collections.abc import Iterator
from itertools import chain

from skillsleuth.corpora.data_types import data_types
from skillsleuth.corpora.policy_phrases import any_of, phrases, unhyphenated
from skillsleuth.detectors.facts.policy.mentions import PolicyMention
from skillsleuth.detectors.facts.policy.verdicts import Claim, Says
from skillsleuth.language.text import sentences

_NEGATION = re.compile(r"\b(?:not|never|no)\b|n't\b")
_PERSONAL_DATA = re.compile(r"\bpersonal (?:data|information)\b")


def keyword_claims(text: str) -> Iterator[Claim]:
    stems = (verb.removesuffix("e") for verb in phrases("baseline.verbs"))
    verbs = re.compile(any_of(f"{stem}(?:e|e?s|ed|ing)?" for stem in stems))
    keywords: dict[str | None, re.Pattern[str]] = {None: _PERSONAL_DATA}
    keywords |= {name: re.compile(any_of(phrases(f"types.{name}"))) for name in data_types()}
    for sentence in chain.from_iterable(map(sentences, text.splitlines())):
        plain = unhyphenated(sentence).lower()
        if verb := verbs.search(plain):
            negated = _NEGATION.search(plain, 0, verb.start())
            says = Says.NOT_COLLECTED if negated else Says.COLLECTED
            for name, keyword in keywords.items():
                if found := keyword.search(plain):
                    yield Claim(PolicyMention(name, *found.span()), says, sentence)
