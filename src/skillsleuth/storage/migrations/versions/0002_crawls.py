"""A crawl's plan and progress."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "crawls",
        sa.Column("run_id", sa.Integer),
        sa.Column("identity", sa.String(64), nullable=False, index=True),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("plan", sa.LargeBinary, nullable=False),
        sa.Column("is_planned", sa.Boolean, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("run_id", name="pk_crawls"),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name="fk_crawls_run_id"),
    )
    op.create_table(
        "crawl_jobs",
        sa.Column("id", sa.Integer),
        sa.Column("run_id", sa.Integer, nullable=False),
        sa.Column("key", sa.String(32), nullable=False),
        sa.Column("digest", sa.String(32), nullable=False),
        sa.Column("skill_id", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("rank", sa.Integer, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("not_before", sa.DateTime),
        sa.Column("worker_id", sa.String(32)),
        sa.Column("ticket", sa.BigInteger),
        sa.Column("problem", sa.Text, nullable=False),
        sa.Column("is_listing_only", sa.Boolean, nullable=False),
        sa.Column("finished_at", sa.DateTime),
        sa.Column("entry", sa.LargeBinary),
        sa.PrimaryKeyConstraint("id", name="pk_crawl_jobs"),
        _of_a_crawl("crawl_jobs"),
        sa.UniqueConstraint("run_id", "key", name="uq_crawl_jobs_run_id_key"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_crawl_jobs_queue", "crawl_jobs", ["run_id", "state", "rank", "id"])
    op.create_table(
        "crawl_bad_rows",
        sa.Column("run_id", sa.Integer),
        sa.Column("position", sa.Integer),
        sa.Column("place", sa.Text, nullable=False),
        sa.Column("cause", sa.Text, nullable=False),
        sa.Column("blocked", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("run_id", "position", name="pk_crawl_bad_rows"),
        _of_a_crawl("crawl_bad_rows"),
    )
    op.create_table(
        "crawl_workers",
        sa.Column("id", sa.String(32)),
        sa.Column("run_id", sa.Integer, nullable=False),
        sa.Column("host", sa.Text, nullable=False),
        sa.Column("machine", sa.Text, nullable=False),
        sa.Column("pid", sa.Integer, nullable=False),
        sa.Column("leads", sa.Boolean, nullable=False),
        sa.Column("processes", sa.Integer, nullable=False),
        sa.Column("accounts", sa.JSON, nullable=False),
        sa.Column("ticket", sa.BigInteger),
        sa.Column("dead_after", sa.Float, nullable=False),
        sa.Column("started_at", sa.DateTime, nullable=False),
        sa.Column("heartbeat_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_crawl_workers"),
        _of_a_crawl("crawl_workers"),
    )
    op.create_table(
        "crawl_policies",
        sa.Column("run_id", sa.Integer),
        sa.Column("url_digest", sa.String(64)),
        sa.Column("fetcher", sa.Integer),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("stale_at", sa.DateTime),
        sa.Column("document", sa.LargeBinary),
        sa.PrimaryKeyConstraint("run_id", "url_digest", name="pk_crawl_policies"),
        _of_a_crawl("crawl_policies"),
    )


def _of_a_crawl(table: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(["run_id"], ["crawls.run_id"], name=f"fk_{table}_run_id")
