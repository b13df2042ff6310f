"""Runs and their results. Columns are for filtering; the compressed documents hold the truth."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
    Text,
    UniqueConstraint,
)

from skillsleuth.storage.schema.base import Label, Moment, metadata

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("command", Label, nullable=False),
    Column("started_at", Moment, nullable=False),
    Column("finished_at", Moment),
    Column("product_version", Text, nullable=False),
    Column("versions", JSON, nullable=False),  # of the rules and models
)

# Stored once, however many skills were judged with them: a baseline can be long.
rule_settings = Table(
    "rule_settings",
    metadata,
    Column("digest", String(64), primary_key=True),
    Column("document", LargeBinary, nullable=False),
)

# Which rules were checked and which not. Skills share a few of these, so counting is quick.
checklists = Table(
    "checklists",
    metadata,
    Column("digest", String(64), primary_key=True),
    Column("document", LargeBinary, nullable=False),
)

# One locale of one skill in one run.
audits = Table(
    "audits",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("run_id", ForeignKey("runs.id"), nullable=False, index=True),
    Column("skill_id", Label, nullable=False, index=True),
    Column("locale", Label, nullable=False),
    Column("name", Label, nullable=False),
    Column("platform", Text, nullable=False),
    Column("category", Label, index=True),
    Column("developer", Label, nullable=False, index=True),
    Column("status", Text, nullable=False),
    Column("seed", BigInteger, nullable=False),
    Column("words", Text, nullable=False),  # what a search looks through
    Column("settings_digest", ForeignKey("rule_settings.digest"), nullable=False),
    Column("checklist_digest", ForeignKey("checklists.digest"), nullable=False),
    UniqueConstraint("run_id", "skill_id", "locale"),
)

# The documents have tables of their own, so that a filter never has to read past them.
recordings = Table(
    "recordings",
    metadata,
    Column("audit_id", ForeignKey("audits.id", ondelete="CASCADE"), primary_key=True),
    Column("origin", LargeBinary, nullable=False),
    Column("document", LargeBinary, nullable=False),
)

exhibits = Table(
    "exhibits",
    metadata,
    Column("audit_id", ForeignKey("audits.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("url", LargeBinary, nullable=False),  # a document, since it must come back exactly
    Column("media_type", Text, nullable=False),
    Column("content", LargeBinary, nullable=False),
)

verdicts = Table(
    "verdicts",
    metadata,
    Column("audit_id", ForeignKey("audits.id", ondelete="CASCADE"), primary_key=True),
    Column("product_version", Text, nullable=False),  # of the rules: `recheck` may be newer
    Column("document", LargeBinary, nullable=False),
)

# An index into the verdict: `position` counts through its findings, then its suppressed ones.
findings = Table(
    "findings",
    metadata,
    Column("audit_id", ForeignKey("verdicts.audit_id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("rule", Label, nullable=False),
    Column("severity", Text, nullable=False),
    Column("fingerprint", Label, nullable=False, index=True),
    Column("suppressed", Boolean, nullable=False),  # by the rule settings; see also `reviews`
    Column("depth", Integer, nullable=False),  # the turns that it takes to get there
    Column("words", Text, nullable=False),
    # Lists and totals are answered from this index alone.
    Index(
        "ix_findings_listed",
        *("audit_id", "suppressed", "severity", "rule", "depth", "position", "fingerprint"),
    ),
)

reviews = Table(
    "reviews",
    metadata,
    Column("fingerprint", Label, primary_key=True),
    Column("state", Text, nullable=False),
    Column("note", Text, nullable=False),
    Column("reviewed_at", Moment, nullable=False),
)

# One row, made by the first pseudonymised export.
pseudonym_keys = Table(
    "pseudonym_keys",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("secret", LargeBinary, nullable=False),
)
