"""An export without its skills' and developers' names."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from skillsleuth.model.filter import Filter
from skillsleuth.model.finding import SkillReport
from skillsleuth.model.review import Review
from skillsleuth.model.skill import Skill
from skillsleuth.reports.export import Export, LazyReports
from skillsleuth.reports.pseudonyms import Pseudonyms


def pseudonymised(export: Export, chosen: Filter, key: bytes, skills: Iterable[Skill]) -> Export:
    """`skills` are the whole run's, whatever the filter. Without `locate`: paths hold names."""
    pseudonyms = Pseudonyms(key, skills)
    # A note can be masked only once its skill is known, so each is added as that skill is read.
    reviews: dict[str, Review] = {}

    def read() -> Iterator[SkillReport]:
        for report in export.reports:
            mask = pseudonyms.mask(report.recording.skill)
            for finding in report.verdict.all_findings:
                if review := export.reviews.get(finding.fingerprint):
                    alias = pseudonyms.fingerprint(finding.fingerprint)
                    reviews[alias] = mask.masked(review)
            yield mask.report(report)

    developers = [pseudonyms.developer(name) for name in chosen.developers]
    described = replace(chosen, developers=developers, text=chosen.needle and "(hidden)").describe()
    citation = replace(export.citation, filter=described, pseudonymised=True)
    return Export(pseudonyms.mask().masked(citation), LazyReports(read), reviews)
