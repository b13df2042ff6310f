import hashlib
import zlib

from skillsleuth.model.options import AuditOptions
from skillsleuth.workflows.crawl.options import Selection
from skillsleuth.workflows.crawl.planning import SourceScan
from skillsleuth.workflows.crawl.run import _plan


def test_a_listing_is_planned_as_the_first_release_planned_it(tmp_path):
    """Or else an upgrade makes every skill of a stored crawl look changed."""
    (source := tmp_path / "a.csv").write_text("id,name,description\nA1,Tide Clock,Tells the tides.")
    (job,) = SourceScan(Selection(source=str(source)), AuditOptions(offline=True)).jobs()
    assert hashlib.sha256(zlib.decompress(job.entry)).hexdigest()[:16] == "b5dc170cba27d72c"


def test_a_command_has_the_identity_that_the_first_release_gave_it():
    """Or else an upgrade starts each unfinished crawl afresh."""
    plan = _plan(Selection(source="/skills.csv"), AuditOptions(seed=3, disable=["help-broken"]))
    assert plan.identity[:16] == "b000257557a53ff4"
