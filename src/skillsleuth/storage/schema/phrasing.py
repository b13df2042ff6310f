"""Paraphrases, and what the user made of them."""

from sqlalchemy import (
    Boolean,
    Column,
    Float,
    ForeignKey,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
)

from skillsleuth.storage.schema.base import Label, metadata

seed_sets = Table(
    "seed_sets",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("skill_id", Label, nullable=False),
    Column("locale", Label, nullable=False),
    Column("name", Label, nullable=False),
    UniqueConstraint("kind", "skill_id", "locale"),
)

# Keys are never used twice, so that a form left open cannot change another row.
seeds = Table(
    "seeds",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("set_id", ForeignKey("seed_sets.id", ondelete="CASCADE"), nullable=False),
    Column("identity", Label, nullable=False),  # the intent and the words
    Column("position", Integer, nullable=False),
    Column("document", LargeBinary, nullable=False),
    Column("expected", Text, nullable=False),
    Column("typed", Boolean, nullable=False),  # in the web app, and not read from a file
    Column("retired", Boolean, nullable=False),  # gone from the file; its edits await its return
    UniqueConstraint("set_id", "identity"),
    sqlite_autoincrement=True,
)

paraphrases = Table(
    "paraphrases",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("seed_id", ForeignKey("seeds.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("position", Integer, nullable=False),
    Column("text", Text, nullable=False),
    Column("generated", Text, nullable=False),  # before any edit; empty if the user wrote it
    Column("generator", Text, nullable=False),
    Column("form", Text, nullable=False),
    Column("score", Float),
    Column("rejected", Boolean, nullable=False),
    sqlite_autoincrement=True,
)
