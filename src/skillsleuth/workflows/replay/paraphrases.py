"""Saying the wordings of a paraphrase finding again, to the model as it is now."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from skillsleuth.detectors.rules.paraphrases import fault_of
from skillsleuth.language.engines import Engines
from skillsleuth.model.errors import UnreachableError
from skillsleuth.model.events import Listener
from skillsleuth.model.recording import Recording, Status
from skillsleuth.transports.resolvers import ResolverOptions, open_resolver
from skillsleuth.workflows.paraphrase.files import read_tested
from skillsleuth.workflows.paraphrase.tester import ModelTester
from skillsleuth.workflows.results.origins import options_of

if TYPE_CHECKING:
    from skillsleuth.workflows.replay.run import Overrides, StoredFinding


def say_again(
    seen: "StoredFinding", overrides: "Overrides", engines: Engines, listener: Listener
) -> Recording:
    """Raises UnreachableError where a result would prove nothing."""
    finding, before, stored = seen.finding, seen.report.recording, seen.origin.options
    path = overrides.folder or Path(stored.get("subject", seen.origin.folder))
    if not overrides.folder and not path.exists():
        raise UnreachableError(f"{path} is gone; give the folder or model after the fingerprint")
    name = stored.get("resolver", "local")
    options = options_of(seen.origin, overrides.options, folder_given=True)
    skill = replace(read_tested(path, before.skill.locale).skill, id=before.skill.id)
    trials = before.paraphrases.trials if before.paraphrases else ()
    probes = [t.probe for t in trials if fault_of(t) == (finding.rule, finding.subject)]
    examiner = ModelTester(skill, engines, listener=listener)
    reach = ResolverOptions(options.offline, options.skill_id, options.stage, options.url)
    with open_resolver(name, examiner.model, reach) as resolver:
        if name != "local":
            examiner.resolver = resolver
        now = examiner.record(probes)
    if now.status is not Status.COMPLETE:
        raise UnreachableError(now.problem)
    if now.method.resolver != before.method.resolver:
        raise UnreachableError(
            f"the resolver was {before.method.resolver}, and is now {now.method.resolver}"
        )
    return now
