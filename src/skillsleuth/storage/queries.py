"""Lists and totals over a run of any size. None of them reads a recording."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any, Generic, Literal, TypeVar

from sqlalchemy import ColumnElement, Connection, Row, and_, case, exists, func, or_, select, true

from skillsleuth.model.filter import Filter
from skillsleuth.model.finding import Finding, Severity, Verdict
from skillsleuth.model.recording import Status
from skillsleuth.model.review import Review
from skillsleuth.model.run import Checklist, RuleCount, count_rules
from skillsleuth.storage.documents import unpack
from skillsleuth.storage.reviews import read_reviews
from skillsleuth.storage.schema.base import MAX_KEY
from skillsleuth.storage.schema.results import audits, checklists, findings, reviews, verdicts

Item = TypeVar("Item")
Condition = ColumnElement[bool]
Grouping = Literal["rule", "category", "developer", "depth", "severity"]

_CATEGORY = func.coalesce(audits.c.category, "")
_GROUPS = {
    "rule": findings.c.rule,
    "category": _CATEGORY,
    "developer": audits.c.developer,
    "depth": findings.c.depth,
    "severity": findings.c.severity,
}
DISMISSED = select(reviews.c.fingerprint).where(reviews.c.state == "dismissed")
IS_SHOWN = and_(~findings.c.suppressed, findings.c.fingerprint.not_in(DISMISSED))
_IS_COMPLETE = audits.c.status == Status.COMPLETE.value
_PER_SEVERITY = [
    func.count(case((findings.c.severity == severity.value, 1))).label(severity.value)
    for severity in Severity
]
_WORST_FIRST = case({s.value: -s.rank for s in Severity}, value=findings.c.severity)


@dataclass(frozen=True, slots=True)
class Page(Generic[Item]):
    """`total` counts the items of all pages."""

    items: Sequence[Item]
    total: int


@dataclass(frozen=True, slots=True)
class Counts:
    """Findings that are neither suppressed nor dismissed."""

    errors: int = 0
    warnings: int = 0
    notes: int = 0

    def by_severity(self) -> Counter[Severity]:
        return Counter(dict(zip(Severity, astuple(self), strict=True)))

    @property
    def total(self) -> int:
        return self.errors + self.warnings + self.notes


@dataclass(frozen=True, slots=True)
class SkillRow:
    """`audit` is the key that Store.report takes."""

    audit: int
    run: int
    id: str
    locale: str
    name: str
    category: str
    developer: str
    status: Status
    counts: Counts = Counts()


@dataclass(frozen=True, slots=True)
class FindingRow:
    """`suppressed` is the reason, or None for a finding that is shown. `skill` has no counts."""

    skill: SkillRow
    finding: Finding
    suppressed: str | None
    review: Review | None


@dataclass(frozen=True, slots=True)
class Total:
    """The findings that share a `key`, and how many skills they are in."""

    key: str | int
    skills: int
    counts: Counts


def is_selected(chosen: Filter) -> Condition:
    """For `audits`: the skills that Filter.apply keeps. The filter must name its run."""
    has_match = (
        exists().where(findings.c.audit_id == audits.c.id, _is_match(chosen)).correlate(audits)
    )
    is_named = _named(chosen) if chosen.needle else true()
    kept: Condition
    match chosen.listing:
        case "skills" if not (chosen.rules or chosen.severities):
            kept = or_(is_named, has_match.where(IS_SHOWN))
        case "skills" | "findings":
            kept = has_match.where(IS_SHOWN)
        case "suppressed":
            kept = has_match.where(~IS_SHOWN)
        case None:
            kept = or_(is_named, has_match)
    return and_(_in_scope(chosen), kept)


def _is_match(chosen: Filter) -> Condition:
    """For `findings` joined to `audits`."""
    conditions: list[Condition] = []
    if chosen.rules:
        conditions.append(findings.c.rule.in_(chosen.rules))
    if chosen.severities:
        conditions.append(findings.c.severity.in_([str(level) for level in chosen.severities]))
    if chosen.needle:
        quoted = findings.c.words.contains(chosen.needle, autoescape=True)
        conditions.append(or_(_named(chosen), quoted))
    return and_(true(), *conditions)


def skills(connection: Connection, chosen: Filter, offset: int, limit: int) -> Page[SkillRow]:
    counted = and_(findings.c.audit_id == audits.c.id, IS_SHOWN, _is_match(chosen))
    query = (
        select(audits.c.id, *_PER_SEVERITY)
        .select_from(audits.outerjoin(findings, counted))
        .where(is_selected(replace(chosen, listing="skills")))
        .group_by(audits.c.id)
    )
    order = [*(count.desc() for count in _PER_SEVERITY), _IS_COMPLETE, audits.c.id]
    keys, total = _page(connection, query, order, offset, limit)
    rows = _skill_rows(connection, [key.id for key in keys])
    return Page([replace(rows[key.id], counts=_counts(key)) for key in keys], total)


def found(
    connection: Connection, chosen: Filter, offset: int, limit: int, suppressed: bool
) -> Page[FindingRow]:
    query = (
        select(findings.c.audit_id, findings.c.position)
        .join(audits, audits.c.id == findings.c.audit_id)
        .where(_in_scope(chosen), _is_match(chosen), ~IS_SHOWN if suppressed else IS_SHOWN)
    )
    order = [_WORST_FIRST, findings.c.audit_id, findings.c.position]
    keys, total = _page(connection, query, order, offset, limit)
    owners = _skill_rows(connection, [key.audit_id for key in keys])
    documents = select(verdicts).where(verdicts.c.audit_id.in_(owners))
    every = {
        row.audit_id: _with_reasons(unpack(Verdict, row.document))
        for row in connection.execute(documents)
    }
    listed = [(owners[key.audit_id], every[key.audit_id][key.position]) for key in keys]
    decided = read_reviews(connection, [finding.fingerprint for _, (finding, _) in listed])
    rows = []
    for skill, (finding, reason) in listed:
        review = decided.get(finding.fingerprint)
        if reason is None and review and review.state == "dismissed":
            reason = review.reason
        rows.append(FindingRow(skill, finding, reason, review))
    return Page(rows, total)


def totals(connection: Connection, chosen: Filter, by: Grouping, limit: int | None) -> list[Total]:
    key = _GROUPS[by].label("key")
    query = (
        select(key, func.count(audits.c.id.distinct()).label("skills"), *_PER_SEVERITY)
        .select_from(audits.join(findings, audits.c.id == findings.c.audit_id))
        .where(_in_scope(chosen), _is_match(chosen), IS_SHOWN)
        .group_by(key)
        .order_by(*([] if by == "depth" else [func.count().desc()]), key)
        .limit(limit)
    )
    return [Total(row.key, row.skills, _counts(row)) for row in connection.execute(query)]


def rule_counts(connection: Connection, chosen: Filter) -> dict[str, RuleCount]:
    shared = (
        select(audits.c.checklist_digest, func.count().label("skills"))
        .where(is_selected(chosen))
        .group_by(audits.c.checklist_digest)
        .subquery()
    )
    query = select(checklists.c.document, shared.c.skills).join(
        shared, shared.c.checklist_digest == checklists.c.digest
    )
    rows = connection.execute(query)
    counts = count_rules((unpack(Checklist, document), skills) for document, skills in rows)
    return {rule: count for rule, count in counts.items() if chosen.has_rule(rule)}


def _in_scope(chosen: Filter) -> Condition:
    wanted = (
        (_CATEGORY, chosen.categories),
        (audits.c.developer, chosen.developers),
        (audits.c.status, [str(status) for status in chosen.statuses]),
    )
    return and_(audits.c.run_id == chosen.run, *(key.in_(some) for key, some in wanted if some))


def _named(chosen: Filter) -> Condition:
    return audits.c.words.contains(chosen.needle, autoescape=True)


def _page(
    connection: Connection, query: Any, order: Sequence[Any], offset: int, limit: int
) -> tuple[Sequence[Row[Any]], int]:
    offset = max(0, min(offset, MAX_KEY))
    rows = connection.execute(query.order_by(*order).offset(offset).limit(limit)).all()
    if len(rows) < limit and (rows or not offset):
        return rows, offset + len(rows)
    return rows, connection.execute(select(func.count()).select_from(query.subquery())).scalar_one()


def _skill_rows(connection: Connection, keys: Sequence[int]) -> dict[int, SkillRow]:
    skills = {}
    for row in connection.execute(select(audits).where(audits.c.id.in_(keys))):
        named = row.skill_id, row.locale, row.name, row.category or "", row.developer
        skills[row.id] = SkillRow(row.id, row.run_id, *named, Status(row.status))
    return skills


def _counts(row: Row[Any]) -> Counts:
    return Counts(row.error, row.warning, row.note)


def _with_reasons(verdict: Verdict) -> list[tuple[Finding, str | None]]:
    """In the order of `findings.position`."""
    shown = [(finding, None) for finding in verdict.findings]
    return [*shown, *((hidden.finding, hidden.reason) for hidden in verdict.suppressed)]
