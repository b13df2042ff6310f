"""What can be known about a piece of text, whatever the skill's category."""

from dataclasses import dataclass
from enum import StrEnum

from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.model.finding import Confidence

# The `detail` of a request that is answered in the Alexa app, not by voice.
PERMISSION = "permission"


class FactKind(StrEnum):
    ASKS_PERSONAL_DATA = "asks_personal_data"  # one fact per data type; detail: PERMISSION or ""
    ASKS_HEALTH_DATA = "asks_health_data"  # one fact per data type
    ASKS_SECRET = "asks_secret"  # a password, or a card, bank or identity number
    REVEALS_SECRET = "reveals_secret"  # reads one out
    ADMITS_COLLECTION = "admits_collection"  # descriptions only; one fact per data type
    EXTERNAL_LINK = "external_link"  # detail: the host, or "website", "email", "social media"
    POSITIVE_RATING_REQUEST = "positive_rating_request"
    REWARDS_USE = "rewards_use"
    RECOMMENDS_SKILL = "recommends_skill"
    TOXIC = "toxic"  # detail: profanity, insult, sexual, threat or hate
    HAS_MEDICAL_DISCLAIMER = "has_medical_disclaimer"
    HEALTH_INFORMATION = "health_information"
    MATURE_NOTICE = "mature_notice"
    GENDER_PREDICTION = "gender_prediction"
    SOLICITS_DONATION = "solicits_donation"
    ADVERTISING = "advertising"
    SELLS_GOODS = "sells_goods"
    STOCK_QUOTE = "stock_quote"
    HAS_FRESHNESS_DISCLAIMER = "has_freshness_disclaimer"
    PROHIBITED_TOPIC = "prohibited_topic"  # detail: its name in corpora/data/rules/topics.toml
    TEMPLATE_LEFTOVER = "template_leftover"  # detail: the template's name


@dataclass(frozen=True, slots=True)
class Fact:
    """`span` marks the offending words within `sentence`, which is tidied text."""

    kind: FactKind
    sentence: str
    span: tuple[int, int]
    data_type: str = ""
    detail: str = ""
    confidence: Confidence = Confidence.HIGH
    language: str = DEFAULT_LANGUAGE  # of the sentence
    label: str = ""  # as in corpora/data/facts/labels.toml
    likelihood: float | None = None  # by the model, where no wording has settled it

    @property
    def words(self) -> str:
        return self.sentence[slice(*self.span)]
