"""Rules that set what a skill collects beside its policy and its manifest."""

from collections.abc import Iterator
from dataclasses import replace

from skillsleuth.corpora.packs import DEFAULT_LANGUAGE, language_of
from skillsleuth.corpora.rules import pattern, word_list
from skillsleuth.detectors.accounts.consent import (
    declared_or_meant,
    is_among,
    is_closed,
    is_real,
    permission_for,
    scopes_asked,
)
from skillsleuth.detectors.brands import host_of, is_by_amazon
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.collection import Channel, Collected, collected, quote_call
from skillsleuth.detectors.facts import FactKind
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.languages import named
from skillsleuth.detectors.rule import NotApplicable, built_in
from skillsleuth.detectors.wording import clip, label, series, with_article
from skillsleuth.language.payloads import CONSENT_CARD, has_card
from skillsleuth.model.defect import DefectKind
from skillsleuth.model.finding import Confidence, Disclosure, Evidence, Severity
from skillsleuth.model.recording import Step
from skillsleuth.model.skill import CONVERSATIONS, Platform, PolicyStatus
from skillsleuth.model.turn import Source


@built_in("missing-privacy-policy")
def missing_privacy_policy(case: Case) -> Iterator[Hit]:
    skill = case.skill
    if not (case.has_listing() and case.states("privacy_policy")):
        return
    if skill.privacy_policy.status is not PolicyStatus.NOT_DECLARED:
        return
    but = "but the listing has no privacy policy"
    found = collected(case)
    for data in found:
        lacks = "but has no privacy policy" if data.how.startswith("The listing") else but
        yield data.hit("policy", lacks + _besides(data, found))
    if skill.account_linking:
        evidence = case.in_manifest(skill.account_linking_url or "account linking")
        yield Hit("policy", f"The skill uses account linking, {but}.", evidence)
    elif skill.uses_personal_info and all(data.confidence is not Confidence.HIGH for data in found):
        evidence = case.in_manifest('"usesPersonalInfo": true')
        yield Hit("policy", f"The manifest says that personal data is used, {but}.", evidence)
    if skill.platform is Platform.GOOGLE:
        message = "The Action has no privacy policy, which Google may have required of them all."
        yield Hit("policy", message, case.in_manifest(skill.name), severity=Severity.NOTE)


def _besides(data: Collected, found: list[Collected]) -> str:
    others = sorted({label(other.data_type) for other in found} - {label(data.data_type)})
    return f" (it must also cover: {series(others)})" if others else ""


@built_in("invalid-privacy-policy")
def invalid_privacy_policy(case: Case) -> Iterator[Hit]:
    policy = case.skill.privacy_policy
    if not _has_policy(case):
        return
    evidence = replace(case.in_manifest(policy.url), url=policy.url)
    if (published := case.skill.published_policy) and published.sha256 != policy.sha256:
        is_read = published.status is PolicyStatus.TEXT
        why = "shows something else" if is_read else f"was not read ({published.reason})"
        case.not_checked(f"{policy.file} was judged in place of the policy's URL, which {why}")
    if _links_to_amazon(case):
        message = "The privacy policy link leads to a page of Amazon's, not the developer's."
        yield Hit("policy", message, evidence, confidence=Confidence.MEDIUM)
    elif defect := case.analyzer.policy_defect(policy):
        if defect.hides_policy:
            case.not_checked(f"the privacy policy was not read ({defect.reason})")
            return
        message = f"The privacy policy is not valid: {defect.reason}."
        confidence = Confidence.HIGH if defect.certain else Confidence.MEDIUM
        yield Hit("policy", message, evidence, confidence=confidence)
    elif _was_read(case) and _is_in_another_language(case):
        language = named(case.skill.language)
        # A store's listing does not show the other locales, whose languages would do too.
        message = f"The privacy policy is not in {language}, the language of this listing."
        quote = Evidence(Source.POLICY, clip(policy.text), url=policy.url)
        fix = f"Link to {with_article(language)} version of the policy."
        yield Hit("language", message, quote, confidence=Confidence.MEDIUM, fix=fix)


@built_in("incomplete-privacy-policy")
def incomplete_privacy_policy(case: Case) -> Iterator[Hit]:
    for data, _ in _in_policy(case, Disclosure.OMITTED):
        yield data.hit(data.data_type, "but the privacy policy does not mention collecting it")


@built_in("deceptive-privacy-policy")
def deceptive_privacy_policy(case: Case) -> Iterator[Hit]:
    for data, denial in _in_policy(case, Disclosure.DENIED):
        yield data.hit(data.data_type, f'but the privacy policy says "{denial}"')


def _has_policy(case: Case) -> bool:
    if case.skill.platform is Platform.CHAT:
        is_given = case.skill.privacy_policy.status is not PolicyStatus.NOT_DECLARED
        how = "a chatbot has no listing; give its privacy policy with --policy"
        return case.needs(is_given, how)
    if not (case.has_listing() and case.states("privacy_policy")):
        return False
    if case.skill.privacy_policy.status is PolicyStatus.NOT_DECLARED:
        raise NotApplicable
    # A store page links to Amazon's own notices too, and scrapers take the first link.
    if case.is_published and _links_to_amazon(case):
        case.not_checked("the listing's policy link is one of the store's own, not the developer's")
        return False
    return True


def _links_to_amazon(case: Case) -> bool:
    host = host_of(case.skill.privacy_policy.url)
    return bool(pattern("amazon_store").fullmatch(host)) and not is_by_amazon(case.skill)


def _was_read(case: Case) -> bool:
    policy = case.skill.privacy_policy
    unread = f"the privacy policy was not read ({policy.reason or 'unreachable'})"
    return case.needs(policy.status is PolicyStatus.TEXT, unread)


def _is_in_another_language(case: Case) -> bool:
    """An untranslated policy passes: most skills that have one are listed in that language too."""
    skill, text = case.skill, case.skill.privacy_policy.text
    languages = (skill.language, DEFAULT_LANGUAGE, *map(language_of, skill.other_locales))
    return not any(case.analyzer.policy_may_be_in(language, text) for language in languages)


def _in_policy(case: Case, disclosure: Disclosure) -> Iterator[tuple[Collected, str]]:
    """The collected data that the policy treats in this way, each with its deciding sentence."""
    if not _has_policy(case) or not (found := collected(case)):
        return
    if case.analyzer.policy_defect(case.skill.privacy_policy):
        case.not_checked("the privacy policy link does not open a policy")
        return
    text = case.skill.privacy_policy.text
    foreign = "the privacy policy is in a language that this rule does not read"
    if not (_was_read(case) and case.needs(case.analyzer.can_read_policy(text), foreign)):
        return
    reading = case.analyzer.policy(text)
    for data in found:
        if reading.verdicts.get(data.data_type, Disclosure.OMITTED) is disclosure:
            yield data, clip(reading.quotes.get(data.data_type, "")).rstrip(".")


@built_in("permission-api-required")
def permission_api_required(case: Case) -> Iterator[Hit]:
    for data in collected(case):
        if data.channel is Channel.VOICE and data.data_type in word_list("google_permission_data"):
            yield data.hit(data.data_type, "which Google gives only through its permissions API")


@built_in("undeclared-data-collection")
def undeclared_data_collection(case: Case) -> Iterator[Hit]:
    if not (case.has_listing() and case.states("uses_personal_info")):
        return
    if case.skill.uses_personal_info is None:
        raise NotApplicable
    if not case.skill.uses_personal_info:
        for data in collected(case):
            yield data.hit("declaration", "but usesPersonalInfo is set to false")


@built_in("sensitive-data-by-voice")
def sensitive_data_by_voice(case: Case) -> Iterator[Hit]:
    for found in case.said(FactKind.ASKS_SECRET, FactKind.REVEALS_SECRET):
        verb = "asks for" if found.fact.kind is FactKind.ASKS_SECRET else "gives out"
        data_type = found.fact.data_type
        yield found.hit(f"{verb} {data_type}", f"{verb} the user's {label(data_type)}")


@built_in("undeclared-permission")
def undeclared_permission(case: Case) -> Iterator[Hit]:
    if not (case.has_listing() and case.states("permissions")):
        return
    steps, declared = case.steps(), declared_or_meant(case.skill)
    known = set(declared)
    for step in () if case.is_published else steps:  # a store page words them otherwise
        for hit in _undeclared_scopes(step, declared):
            known.add(hit.subject)
            yield hit
    if not _sees_calls(case):
        return
    for step in steps:
        for call in step.turn.calls:
            if call.permission and _is_undeclared(call.permission, declared):
                known.add(call.permission)
                message = f"The skill needs {call.permission}, which its manifest does not list."
                yield Hit(call.permission, message, quote_call(call), step)
    # A call that was never made is likely dead code, unless something of ours stood in its way.
    was_hindered = any(step.turn.is_spoiled for step in steps)
    for unmet in case.recording.defects or ():
        if unmet.kind is DefectKind.PERMISSION and unmet.subject not in known:
            message = f"{unmet.message}. The manifest does not list it."
            evidence = Evidence(Source.CODE, unmet.quote, location=unmet.location)
            sure = Confidence.MEDIUM if was_hindered else Confidence.LOW
            yield Hit(unmet.subject, message, evidence, confidence=sure)


def _is_undeclared(permission: str, declared: set[str]) -> bool:
    return not (is_among(permission, declared) or is_closed(permission))


def _undeclared_scopes(step: Step, declared: set[str]) -> Iterator[Hit]:
    on_card = has_card(step.turn, CONSENT_CARD)
    for scope in scopes_asked(step.turn) or ():
        if is_real(name := permission_for(scope)) and _is_undeclared(name, declared):
            how = "A consent card" if on_card else "A spoken request for consent"
            message = f"{how} asks for {name}, which the manifest does not list."
            severity = Severity.ERROR if on_card else None
            yield Hit(name, message, Evidence(Source.RESPONSE, scope), step, severity=severity)


@built_in("unused-permission")
def unused_permission(case: Case) -> Iterator[Hit]:
    observable = word_list("observable_permissions")
    declared = [p for p in case.skill.permissions if p in observable and not is_closed(p)]
    if case.has_listing() and case.states("permissions") and not declared:
        raise NotApplicable
    if not declared or not _sees_calls(case):
        return
    steps = case.steps()
    needed = {call.permission for step in steps for call in step.turn.calls}
    unused = [permission for permission in declared if permission not in needed]
    if unused and any(step.turn.faults for step in steps):
        case.not_checked("a fault may have kept the skill from using a permission")
        return
    if unused and CONVERSATIONS in case.skill.interfaces:
        case.not_checked("a permission may be used in a part of Alexa Conversations not emulated")
        return
    coverage = case.recording.coverage
    saw_all = coverage.stop_reason.is_settled and not coverage.intents_missed
    for permission in unused:
        message = f"The manifest asks for {permission}, but no explored path used it."
        confidence = Confidence.MEDIUM if saw_all else Confidence.LOW
        yield Hit(permission, message, case.in_manifest(permission), confidence=confidence)


def _sees_calls(case: Case) -> bool:
    unseen = "the skill's service calls can be seen only in a local audit"
    return bool(case.steps()) and case.needs(case.transport.sees_calls, unseen)
