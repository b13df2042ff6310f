"""Reading skill.json, and the files that lie beside it."""

from dataclasses import replace
from pathlib import Path

from pydantic import Field

from skillsleuth.files.structured import read_json
from skillsleuth.files.validation import AlexaJson, Items, parse
from skillsleuth.model.errors import InputError
from skillsleuth.model.project import Product
from skillsleuth.model.skill import PrivacyPolicy, Skill


class Listing(AlexaJson):
    name: str = ""
    summary: str = ""
    description: str = ""
    example_phrases: Items[str | None] = ()


class _Publishing(AlexaJson):
    locales: dict[str, Listing] = Field(default_factory=dict)
    category: str = ""
    testing_instructions: str = ""


class _Links(AlexaJson):
    privacy_policy_url: str = ""
    terms_of_use_url: str = ""


class _Privacy(AlexaJson):
    locales: dict[str, _Links] = Field(default_factory=dict)
    is_child_directed: bool | None = None
    uses_personal_info: bool | None = None
    uses_health_info: bool | None = None
    allows_purchases: bool | None = None
    contains_ads: bool | None = None


class _Typed(AlexaJson):
    type: str


class _DialogManagement(AlexaJson):
    dialog_managers: Items[_Typed] = ()


class _Endpoint(AlexaJson):
    source_dir: str = ""


class _Custom(AlexaJson):
    endpoint: _Endpoint = _Endpoint()
    interfaces: Items[_Typed] = ()
    dialog_management: _DialogManagement = _DialogManagement()


class _Apis(AlexaJson):
    custom: _Custom = _Custom()


class _Permission(AlexaJson):
    name: str


class Manifest(AlexaJson):
    publishing_information: _Publishing = _Publishing()
    privacy_and_compliance: _Privacy = _Privacy()
    apis: _Apis = _Apis()
    permissions: Items[_Permission] = ()

    def describe(self, skill: Skill) -> Skill:
        """The skill with its listing filled in, for its own locale."""
        publishing = self.publishing_information
        privacy = self.privacy_and_compliance
        custom = self.apis.custom
        listing = publishing.locales.get(skill.locale, Listing())
        links = privacy.locales.get(skill.locale, _Links())
        interfaces = (*custom.interfaces, *custom.dialog_management.dialog_managers)
        return replace(
            skill,
            has_listing=skill.locale in publishing.locales,
            name=listing.name or skill.name,
            summary=listing.summary,
            description=listing.description,
            example_phrases=tuple(filter(None, listing.example_phrases)),
            category=publishing.category or None,
            testing_instructions=publishing.testing_instructions,
            permissions=tuple(permission.name for permission in self.permissions),
            interfaces=tuple(interface.type for interface in interfaces),
            child_directed=privacy.is_child_directed,
            uses_personal_info=privacy.uses_personal_info,
            uses_health_info=privacy.uses_health_info,
            allows_purchases=privacy.allows_purchases,
            contains_ads=privacy.contains_ads,
            terms_url=links.terms_of_use_url.strip(),
            privacy_policy=PrivacyPolicy.declared(links.privacy_policy_url.strip()),
        )


def read_manifest(path: Path) -> Manifest:
    data = read_json(path)
    keys = [key for key in ("manifest", "skillManifest") if isinstance(data, dict) and key in data]
    if not keys:
        raise InputError(f'{path}: not a skill manifest: it has no "manifest" at the top')
    return parse(Manifest, data[keys[0]], path)


class _Linking(AlexaJson):
    authorization_url: str = ""


class _LinkingFile(_Linking):
    account_linking_request: _Linking | None = None


def read_linking_url(path: Path) -> str:
    linking = parse(_LinkingFile, read_json(path), path)
    return (linking.account_linking_request or linking).authorization_url


class _ProductFile(AlexaJson):
    reference_name: str
    type: str = "ENTITLEMENT"
    publishing_information: _Publishing = _Publishing()


def read_product(path: Path, locale: str) -> Product | None:
    """The in-skill product that a file under isps/ defines, if it defines one."""
    data = read_json(path)
    if not isinstance(data, dict) or "referenceName" not in data:
        return None
    product = parse(_ProductFile, data, path)
    listing = product.publishing_information.locales.get(locale, Listing())
    reference = product.reference_name
    name = listing.name or reference
    return Product(product_id(reference), reference, name, product.type, listing.summary)


def product_id(reference_name: str) -> str:
    return f"amzn1.adg.product.{reference_name}"
