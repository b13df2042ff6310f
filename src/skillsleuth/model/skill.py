"""What is known about a skill before talking to it."""

import json
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from skillsleuth.model.defect import Defect
from skillsleuth.model.interaction import InteractionModel
from skillsleuth.model.lines import Lines
from skillsleuth.model.stored import added_later

DEFAULT_LOCALE = "en-US"
STORE_ID_PREFIX = "amzn1."
CONVERSATIONS = "AMAZON.Conversations"  # among `interfaces`: Amazon's own model leads the dialogue


class Platform(StrEnum):
    ALEXA = "alexa"
    GOOGLE = "google"
    CHAT = "chat"  # a chatbot: no store, no invocation name, and no session to end


class PolicyStatus(StrEnum):
    NOT_DECLARED = "not_declared"
    UNREACHABLE = "unreachable"  # declared, but not read: not fetched, blocked or timed out
    TEXT = "text"  # something came back, though it may be an error page


@dataclass(frozen=True, slots=True)
class PrivacyPolicy:
    """A snapshot of the policy. `reason` says why an unreachable one was not read.

    `file` names the local file that was read in place of the URL.
    """

    status: PolicyStatus = PolicyStatus.NOT_DECLARED
    url: str = ""
    text: str = ""
    reason: str = ""
    final_url: str = ""
    http_status: int | None = None
    fetched_at: datetime | None = None
    sha256: str = ""
    file: str = added_later("")

    @classmethod
    def declared(cls, url: str) -> "PrivacyPolicy":
        """As a listing has it, before it is fetched."""
        return cls(PolicyStatus.UNREACHABLE, url, reason="it was not fetched") if url else cls()


@dataclass(frozen=True, slots=True)
class Skill:
    """One locale of one skill. Key on `id`: thousands of skills share a name.

    None means that the listing does not say. Without a manifest or store page `has_listing` is
    false, and an empty description or an undeclared policy then proves nothing.

    `unstated` names the fields that a catalogue or store page left out, of "description",
    "example_phrases", "permissions", "privacy_policy", "terms_url" and "invocation_name". A rule
    that needs one is not checked: it is unknown, not empty. An unstated policy is UNREACHABLE with
    no URL. An unstated invocation name may hold a guess, fit to launch with but not to judge.
    Of a broken manifest it names what could not be read: also "interfaces", "child_directed",
    "uses_personal_info", "category", "summary", "testing_instructions", or all its "locales".
    "samples" means that its model is only partly known.

    A store's `category` and `subcategory` have their English names, whatever the locale.
    `content_rating` is the store's "Guidance Suggested" or "Mature", if the listing shows one.
    `published_policy` is what the policy's URL showed, where a file stands in for it.
    """

    id: str
    name: str
    platform: Platform = Platform.ALEXA
    locale: str = DEFAULT_LOCALE
    has_listing: bool = True
    developer: str = ""
    category: str | None = None
    summary: str = ""
    description: str = ""
    invocation_name: str = ""
    example_phrases: tuple[str, ...] = ()
    testing_instructions: str = ""
    permissions: tuple[str, ...] = ()
    interfaces: tuple[str, ...] = ()
    child_directed: bool | None = None
    uses_personal_info: bool | None = None
    uses_health_info: bool | None = None
    allows_purchases: bool | None = None
    contains_ads: bool | None = None
    account_linking: bool | None = None
    account_linking_url: str = ""
    terms_url: str = ""
    privacy_policy: PrivacyPolicy = PrivacyPolicy()
    model: InteractionModel | None = None
    manifest_file: str = ""  # relative to the skill's folder, as is the next
    model_file: str = ""
    subcategory: str = ""
    content_rating: str = ""
    unstated: tuple[str, ...] = ()
    published_policy: PrivacyPolicy | None = added_later(None)
    defects: tuple[Defect, ...] = added_later(())  # of its manifest and model
    events: tuple[str, ...] = added_later(())  # those that its own endpoint subscribes to
    requires_linking: bool = added_later(False)  # it cannot be enabled without
    other_locales: tuple[str, ...] = added_later(())  # those that its manifest lists too
    opens_in_conversations: bool = added_later(False)
    documents: tuple[tuple[str, str], ...] = added_later(())  # see `document`
    manifest_lines: Lines = added_later(())
    model_lines: Lines = added_later(())

    def document(self, kind: str, name: str) -> dict[str, Any]:
        """One that Amazon stores for the skill, of the kind "display" or "prompts"; or nothing."""
        stored: dict[str, Any] = json.loads(dict(self.documents).get(f"{kind}/{name}", "{}"))
        return stored

    @property
    def language(self) -> str:
        return self.locale.partition("-")[0]


def locale_order(locale: str) -> tuple[bool, bool, str]:
    """A skill's main locale sorts first: the default one, or else one in its language."""
    return locale[:2] != DEFAULT_LOCALE[:2], locale != DEFAULT_LOCALE, locale
