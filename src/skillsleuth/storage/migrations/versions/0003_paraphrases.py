"""Paraphrases, and what the user made of them."""

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    pass
