"""A crawl's plan and progress."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Float,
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

PENDING, RUNNING, DONE = "todo", "running", "done"

crawls = Table(
    "crawls",
    metadata,
    Column("run_id", ForeignKey("runs.id"), primary_key=True),
    Column("identity", String(64), nullable=False, index=True),  # of "the same command"
    Column("source", Text, nullable=False),
    Column("plan", LargeBinary, nullable=False),  # the options that all its workers share
    Column("is_planned", Boolean, nullable=False),  # the whole source has been read
    Column("reason", Text, nullable=False),  # why its last worker stopped
)

# A job is `done` from the very transaction that stores its audit.
crawl_jobs = Table(
    "crawl_jobs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("run_id", ForeignKey("crawls.run_id"), nullable=False),
    Column("key", String(32), nullable=False),  # a digest of the skill's id and locale
    Column("digest", String(32), nullable=False),  # of its listing and files, to see a change
    Column("skill_id", Label, nullable=False),
    Column("name", Label, nullable=False),
    Column("rank", Integer, nullable=False),  # 0 goes first
    Column("state", Text, nullable=False),
    Column("failures", Integer, nullable=False),
    Column("not_before", Moment),  # on SQLite; Procrastinate keeps its own
    Column("worker_id", String(32)),
    Column("ticket", BigInteger),  # its job in Procrastinate
    Column("problem", Text, nullable=False),
    Column("is_listing_only", Boolean, nullable=False),
    Column("finished_at", Moment),
    Column("entry", LargeBinary),  # dropped once a complete audit holds all of it
    UniqueConstraint("run_id", "key"),
    Index("ix_crawl_jobs_queue", "run_id", "state", "rank", "id"),
    sqlite_autoincrement=True,  # a late result must not be taken for a newer job's
)

crawl_bad_rows = Table(
    "crawl_bad_rows",
    metadata,
    Column("run_id", ForeignKey("crawls.run_id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("place", Text, nullable=False),
    Column("cause", Text, nullable=False),
    Column("blocked", Boolean, nullable=False),
)

# One row for each `crawl` or `worker` command at work.
crawl_workers = Table(
    "crawl_workers",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("run_id", ForeignKey("crawls.run_id"), nullable=False),
    Column("host", Text, nullable=False),
    Column("machine", Text, nullable=False),  # where `pid` means something
    Column("pid", Integer, nullable=False),
    Column("leads", Boolean, nullable=False),  # it is the `crawl` command
    Column("processes", Integer, nullable=False),
    Column("accounts", JSON, nullable=False),
    Column("ticket", BigInteger),  # its worker in Procrastinate
    Column("dead_after", Float, nullable=False),  # seconds without a heartbeat
    Column("started_at", Moment, nullable=False),
    Column("heartbeat_at", Moment, nullable=False),
)

crawl_policies = Table(
    "crawl_policies",
    metadata,
    Column("run_id", ForeignKey("crawls.run_id"), primary_key=True),
    Column("url_digest", String(64), primary_key=True),
    Column("fetcher", Integer),  # the job that is fetching it now
    Column("failures", Integer, nullable=False),
    Column("stale_at", Moment),  # of a claim, or of a fault that may pass
    Column("document", LargeBinary),
)
