"""The users and devices that a skill can tell apart, and what each of those users owns."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from skillsleuth.emulator.envelopes import GEOLOCATION, SCREEN_INTERFACES
from skillsleuth.emulator.state import Account
from skillsleuth.listings.code.products import with_invented
from skillsleuth.listings.code.signs import Sign, signs_in, whole_source
from skillsleuth.model.project import Fixtures, Runtime, SkillCode
from skillsleuth.model.scenario import Consent, Link, Scenario
from skillsleuth.model.skill import Skill

_PERSON_ID = "alexa::person_id:read"
# No user is asked for these, so none can refuse them.
_NOT_ASKED_FOR = (_PERSON_ID, "alexa::authenticate:")
_MAY_BE_UNSET = (":profile:", ":address:", "location:")


def cast_for(
    skill: Skill,
    fixtures: Fixtures,
    code: SkillCode,
    variables: Mapping[str, str],
    *,
    reaches_hosts: bool,
) -> tuple[tuple[Scenario, ...], Fixtures]:
    """The scenarios of a skill that runs here, and its fixtures with the products that it lacks."""
    source = "" if code.runtime is Runtime.PROGRAM else whole_source(code)
    signs = signs_in(source) if source else _likely_signs(skill)
    if source and Sign.PRODUCTS in signs:
        products = with_invented(fixtures.products, source, skill.model, variables)
        fixtures = replace(fixtures, products=products)
    link = Link.CONFIGURED
    if not fixtures.access_token and (Sign.TOKEN in signs or skill.account_linking):
        link = Link.INVENTED_JWT if Sign.OPENS_TOKEN in signs else Link.INVENTED
    return _scenarios(skill, fixtures, signs, link, reaches_hosts=reaches_hosts), fixtures


def scenarios_for(skill: Skill, fixtures: Fixtures) -> tuple[Scenario, ...]:
    """Of a skill that runs elsewhere. It gets no invented token, which it could send anywhere."""
    return _scenarios(skill, fixtures, _likely_signs(skill), Link.CONFIGURED, reaches_hosts=True)


def new_account(fixtures: Fixtures, scenario: Scenario) -> Account:
    owned = (product for product in fixtures.products if product.owned or scenario.owns_products)
    return Account(owned=frozenset(product.id for product in owned))


def _likely_signs(skill: Skill) -> frozenset[Sign]:
    """Of code that is out of sight."""
    signs = {Sign.PERMISSIONS, Sign.SCREEN, Sign.PRODUCTS, Sign.OPENS_TOKEN}
    return frozenset(signs | {Sign.PERSON} if _PERSON_ID in skill.permissions else signs)


def _scenarios(
    skill: Skill, fixtures: Fixtures, signs: Collection[Sign], link: Link, *, reaches_hosts: bool
) -> tuple[Scenario, ...]:
    """The first user has all that the skill may insist on. Each other differs in one thing."""
    unknown = not skill.manifest_file or not {"permissions", "interfaces"}.isdisjoint(
        skill.unstated
    )
    # Amazon names the speaker only to a skill that asks. An invented token shuts out real hosts.
    usual = Scenario(
        recognised=Sign.PERSON in signs and (unknown or _PERSON_ID in skill.permissions),
        link=Link.CONFIGURED if reaches_hosts else link,
    )
    may_ask = unknown and Sign.PERMISSIONS in signs
    scenarios = [usual]
    if may_ask or any(not name.startswith(_NOT_ASKED_FOR) for name in skill.permissions):
        scenarios.append(replace(usual, consent=Consent.DENIED))
    if may_ask or any(kind in name for name in skill.permissions for kind in _MAY_BE_UNSET):
        scenarios.append(replace(usual, consent=Consent.EMPTY))
    if SCREEN_INTERFACES.keys() & set(skill.interfaces) or (unknown and Sign.SCREEN in signs):
        scenarios.append(replace(usual, screen=True))
    if GEOLOCATION in skill.permissions or (unknown and Sign.GEOLOCATION in signs):
        scenarios.append(replace(usual, stationary=True))
    if Sign.PRODUCTS in signs and not all(product.owned for product in fixtures.products):
        scenarios.append(replace(usual, owns_products=True))
    if Sign.FOR_SALE in signs and fixtures.products:
        scenarios.append(replace(usual, cannot_buy=True))
    scenarios += [replace(usual, link=link), replace(usual, recognised=False)]
    scenarios.append(Scenario(link=Link.NONE) if fixtures.access_token else Scenario())
    return tuple(dict.fromkeys(scenarios))
