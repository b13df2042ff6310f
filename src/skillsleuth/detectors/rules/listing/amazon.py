"""Rules on the use of Amazon's names."""

import re
from collections.abc import Iterator

from skillsleuth.corpora.rules import pattern
from skillsleuth.detectors.brands import amazons_domain, host_of, is_by_amazon
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import NotApplicable, built_in
from skillsleuth.detectors.texts import Text, with_mark
from skillsleuth.detectors.wording import series
from skillsleuth.language.text import sentences, tidy
from skillsleuth.model.finding import Severity
from skillsleuth.model.skill import Skill

LINKING = "account linking"


@built_in("amazon-endorsement")
def amazon_endorsement(case: Case) -> Iterator[Hit]:
    if is_by_amazon(case.skill):
        raise NotApplicable
    for text in case.listing() + case.outputs():
        if not (case.can_read(text.text) and case.says("amazon", text.text)):
            continue
        for sentence in sentences(text.text):
            claim = case.says("endorsement", sentence)
            match = claim or _titled(case.skill, text, sentence)
            if match and not case.may_say("disowned", with_mark(match)):
                why = "which suggests that Amazon backs it"
                if not claim:
                    why = "a form that Amazon's brand rules take as a claim of its backing"
                yield text.hit(text.place, f'says "{match[0]}", {why}', text.excerpt(match))


def _titled(skill: Skill, text: Text, sentence: str) -> re.Match[str] | None:
    """The form "<name> Alexa skill"."""
    if "alexa skill" not in sentence.lower():
        return None
    if text.text == skill.name:
        return pattern("titled_skill").search(sentence)
    names = sorted({tidy(skill.name), tidy(skill.invocation_name)} - {""})
    forms = (rf"\b{re.escape(name)}[\"']? (?:amazon )?alexa skill\b" for name in names)
    return re.search("|".join(forms), sentence, re.IGNORECASE) if names else None


@built_in("amazon-in-url")
def amazon_in_url(case: Case) -> Iterator[Hit]:
    skill = case.skill
    links = {
        "privacy policy": skill.privacy_policy.url,
        "terms of use": skill.terms_url,
        LINKING: skill.account_linking_url,
    }
    knows_all = all([case.has_listing(), case.states("privacy_policy"), case.states("terms_url")])
    if is_by_amazon(skill) or (knows_all and not any(links.values())):
        raise NotApplicable
    for purpose, url in links.items():
        host = host_of(url)
        amazons = amazons_domain(host)
        chosen = pattern("amazon_name").search(host[: amazons.start()] if amazons else host)
        name = chosen or pattern("amazon_name").search(host)
        # Login with Amazon is Amazon's own way to link an account.
        if not name or (amazons and purpose == LINKING):
            continue
        if not chosen and case.is_published:
            case.not_checked(
                "whether the rule covers Amazon's own hosts, such as S3, is unverified"
            )
            continue
        alike = [other for other, link in links.items() if host_of(link) == host]
        message = f'The {series(alike)} host, {host}, contains "{name[0]}".'
        severity = None if chosen else Severity.NOTE
        yield Hit(purpose, message, case.in_manifest(url), severity=severity, cause=host)
