"""An export without its skills' and developers' names."""

from collections.abc import Iterator
from dataclasses import replace

from skillsleuth.model.filter import Filter
from skillsleuth.model.finding import SkillReport
from skillsleuth.model.review import Review
from skillsleuth.reports.export import Export, Stream
from skillsleuth.reports.pseudonyms import Pseudonyms


def pseudonymised(export: Export, chosen: Filter, key: bytes) -> Export:
    """Without `locate`, since paths hold names."""
    pseudonyms = Pseudonyms(key)
    # A note can be masked only once its skill is known, so each is added as that skill is read.
    reviews: dict[str, Review] = {}

    def read() -> Iterator[SkillReport]:
        for report in export.reports:
            mask, verdict = pseudonyms.mask(report.recording.skill), report.verdict
            for finding in (*verdict.findings, *(hidden.finding for hidden in verdict.suppressed)):
                if review := export.reviews.get(finding.fingerprint):
                    alias = pseudonyms.fingerprint(finding.fingerprint)
                    reviews[alias] = replace(review, note=mask.text(review.note))
            yield mask.report(report)

    developers = [pseudonyms.developer(name) for name in chosen.developers]
    described = replace(chosen, developers=developers, text=chosen.needle and "(hidden)").describe()
    citation = replace(export.citation, filter=described, pseudonymised=True)
    return Export(citation, Stream(read), reviews)
