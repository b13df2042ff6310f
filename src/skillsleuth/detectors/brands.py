"""Whose name a word or a host is, as far as a listing shows."""

import re
from urllib.parse import urlsplit

from rapidfuzz import fuzz

from skillsleuth.corpora.rules import pattern
from skillsleuth.detectors.phrases import with_signs_spoken
from skillsleuth.language.text import words
from skillsleuth.model.skill import Skill

# A shorter word may stand inside a longer name by chance.
MIN_GLUED_LETTERS = 4
RESPELLED = 90  # RapidFuzz ratio, out of 100: a brand may drop a letter


def is_own_brand(skill: Skill, word: str) -> bool:
    """Whether the word, or a name without its spaces, is in the developer's name or domain.

    A trademark sign shows as much.
    """
    hosts = (host_of(url) for url in (skill.privacy_policy.url, skill.terms_url))
    owners = words(with_signs_spoken(skill.developer, skill.language))
    return (
        any(fuzz.ratio(word, owner) >= RESPELLED for owner in owners)
        or (len(word) >= MIN_GLUED_LETTERS and word in "".join(owners))
        or any(word in host.replace("-", "").split(".") for host in hosts)
        or any(f"{word}{mark}" in f"{skill.name} {skill.description}".lower() for mark in "®™")
    )


def is_by_amazon(skill: Skill) -> bool:
    return bool(pattern("amazon_itself").fullmatch(skill.developer.strip()))


def amazons_domain(host: str) -> re.Match[str] | None:
    """The end of the host, if Amazon owns it. What stands before it may be a customer's choice."""
    return pattern("amazon_domain").search(host)


def host_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
