"""Paraphrases, and what the user made of them."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "seed_sets",
        sa.Column("id", sa.Integer),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("skill_id", sa.Text, nullable=False),
        sa.Column("locale", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_seed_sets"),
        sa.UniqueConstraint("kind", "skill_id", "locale", name="uq_seed_sets_kind_skill_id_locale"),
    )
    op.create_table(
        "seeds",
        sa.Column("id", sa.Integer),
        sa.Column("set_id", sa.Integer, nullable=False),
        sa.Column("identity", sa.Text, nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("document", sa.LargeBinary, nullable=False),
        sa.Column("expected", sa.Text, nullable=False),
        sa.Column("typed", sa.Boolean, nullable=False),
        sa.Column("retired", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_seeds"),
        sa.ForeignKeyConstraint(
            ["set_id"], ["seed_sets.id"], name="fk_seeds_set_id", ondelete="CASCADE"
        ),
        sa.UniqueConstraint("set_id", "identity", name="uq_seeds_set_id_identity"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "paraphrases",
        sa.Column("id", sa.Integer),
        sa.Column("seed_id", sa.Integer, nullable=False, index=True),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("generated", sa.Text, nullable=False),
        sa.Column("generator", sa.Text, nullable=False),
        sa.Column("form", sa.Text, nullable=False),
        sa.Column("score", sa.Float),
        sa.Column("rejected", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_paraphrases"),
        sa.ForeignKeyConstraint(
            ["seed_id"], ["seeds.id"], name="fk_paraphrases_seed_id", ondelete="CASCADE"
        ),
        sqlite_autoincrement=True,
    )
