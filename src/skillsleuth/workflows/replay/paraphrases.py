"""Saying the wordings of a paraphrase finding again, to the model as it is now."""

from dataclasses import replace
from pathlib import Path

from skillsleuth.detectors.rules.paraphrases import fault_of
from skillsleuth.language.engines import Engines
from skillsleuth.model.errors import UnreachableError
from skillsleuth.model.events import Listener
from skillsleuth.model.recording import LOCAL_RESOLVER, Status
from skillsleuth.net.models import ModelCache
from skillsleuth.transports.resolvers import ResolverOptions, open_resolver
from skillsleuth.workflows.paraphrase.files import read_tested
from skillsleuth.workflows.paraphrase.tester import ModelTester
from skillsleuth.workflows.replay.outcomes import same_fault, still_there
from skillsleuth.workflows.replay.records import Overrides, Replay, ReplayStatus, StoredFinding
from skillsleuth.workflows.results.origins import options_of
from skillsleuth.workflows.results.settings import new_judge


def replay_paraphrases(seen: StoredFinding, overrides: Overrides, listener: Listener) -> Replay:
    """Its wordings must all pass: one that now fails in another way is not fixed.

    Raises UnreachableError where a result would prove nothing.
    """
    engines = Engines(ModelCache(overrides.options.offline, listener))
    finding, before, stored = seen.finding, seen.report.recording, seen.origin.options
    path = overrides.folder or Path(stored.get("subject", seen.origin.folder))
    if not overrides.folder and not path.exists():
        raise UnreachableError(f"{path} is gone; give the folder or model after the fingerprint")
    name = stored.get("resolver", LOCAL_RESOLVER)
    options = options_of(seen.origin, overrides.options, folder_given=True)
    tested = read_tested(path, before.skill.locale)
    skill = replace(tested.skill, id=before.skill.id)
    trials = before.paraphrases.trials if before.paraphrases else ()
    probes = [t.probe for t in trials if fault_of(t) == (finding.rule, finding.subject)]
    reach = ResolverOptions(options.offline, options.skill_id, options.stage, options.url)
    with open_resolver(name, tested.model, reach, engines=engines) as resolver:
        now = ModelTester(skill, engines, resolver, listener).record(probes)
    if now.status is not Status.COMPLETE:
        raise UnreachableError(now.problem)
    if now.method.resolver != before.method.resolver:
        raise UnreachableError(
            f"the resolver was {before.method.resolver}, and is now {now.method.resolver}"
        )
    verdict = new_judge(engines).judge(now)
    if again := same_fault(finding, verdict, None) or next(iter(verdict.findings), None):
        return still_there(again)
    reason = f"each wording is understood by the {now.method.resolver} resolver"
    return Replay(ReplayStatus.FIXED, reason)
