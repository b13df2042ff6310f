"""Looks for a pack's wording in a text.

Three packs are tried: that of the language expected, that of the language which the text is in,
and the English one, since words are borrowed from English and strings are left in it.
"""

import re

from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.corpora.wording import PROMPTS, RULES, bare, compiled
from skillsleuth.language.identify import identify

_ALL = re.compile(".*", re.DOTALL)


def cue(name: str, sentence: str, language: str = DEFAULT_LANGUAGE) -> re.Pattern[str]:
    """The entry of prompts.toml that suits this sentence. It meets `bare` text."""
    return compiled(PROMPTS, name, _tried(sentence, language))


def cue_in(name: str, sentence: str, language: str = DEFAULT_LANGUAGE) -> re.Match[str] | None:
    """The match is in the `bare` sentence."""
    return cue(name, sentence, language).search(bare(sentence))


def wording_in(name: str, text: str, language: str = DEFAULT_LANGUAGE) -> re.Match[str] | None:
    """An entry of rules.toml. The match is in the text as it is written, to be quoted."""
    match = compiled(RULES, name, _tried(text, language)).search(bare(text))
    if not match or match.string == text:
        return match
    kept = [*(at for at, character in enumerate(text) if bare(character)), len(text)]
    return _ALL.match(text, kept[match.start()], kept[match.end()])


def _tried(text: str, language: str) -> frozenset[str]:
    return frozenset((language, identify(text, language), DEFAULT_LANGUAGE))
