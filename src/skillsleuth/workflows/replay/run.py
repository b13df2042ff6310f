"""Trying a stored finding again on the skill as it is now."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from skillsleuth.corpora.rules import judges_audits
from skillsleuth.model.errors import InputError, UnreachableError
from skillsleuth.model.events import Listener, ignore
from skillsleuth.model.recording import RecordingKind
from skillsleuth.storage import Store
from skillsleuth.workflows.replay.dialogues import replay_dialogues
from skillsleuth.workflows.replay.outcomes import could_not_run, worst
from skillsleuth.workflows.replay.records import Overrides, Replay, ReplayStatus, StoredFinding
from skillsleuth.workflows.results.origins import options_of

SHORTEST_PREFIX = 4
_GIVE_THE_FOLDER = "give the folder after the fingerprint"


def look_up(db: str | Path, fingerprint: str, run: int | None = None) -> list[StoredFinding]:
    """In each locale that has it. The start of a fingerprint will do."""
    if len(fingerprint := fingerprint.strip("[] ").lower()) < SHORTEST_PREFIX:
        raise InputError(f"give at least {SHORTEST_PREFIX} characters of the fingerprint")
    with Store.open(db, create=False) as store:
        seen = store.find_fingerprint(fingerprint, run)
        if not seen:
            raise InputError(f"{store.database.name}: no finding has the fingerprint {fingerprint}")
        if len(seen) > 1:
            several = ", ".join(sorted(seen))
            raise InputError(f"{fingerprint} begins several fingerprints: {several}")
        ((whole, (number, audits)),) = seen.items()
        return [
            StoredFinding(
                number,
                report,
                next(f for f in report.verdict.all_findings if f.fingerprint == whole),
                store.origin(number, report.recording.skill),
                store.settings(number, report.recording.skill),
            )
            for report in store.judged(audits)
        ]


def replay(
    stored: Sequence[StoredFinding], overrides: Overrides, listener: Listener = ignore
) -> Replay:
    """Fixed only if it is in every locale, and for all that it names. Nothing is stored."""

    def in_locale(seen: StoredFinding) -> Replay:
        try:
            result = _replay(seen, overrides, listener)
        except UnreachableError as error:
            result = could_not_run(str(error))
        if len(stored) == 1 or result.outcome is ReplayStatus.FIXED:
            return result
        return replace(result, reason=f"in {seen.report.recording.skill.locale}, {result.reason}")

    return worst(map(in_locale, stored))


def _replay(seen: StoredFinding, overrides: Overrides, listener: Listener) -> Replay:
    finding, before, origin = seen.finding, seen.report.recording, seen.origin
    if before.kind is RecordingKind.PARAPHRASES:
        from skillsleuth.workflows.replay.paraphrases import replay_paraphrases

        return replay_paraphrases(seen, overrides, listener)
    folder = overrides.folder or Path(origin.folder)
    if not (overrides.folder or origin.folder):
        raise UnreachableError(f"the skill's folder is not known; {_GIVE_THE_FOLDER}")
    if not overrides.folder and folder.is_absolute() and not folder.exists():
        raise UnreachableError(f"{origin.folder} is gone; {_GIVE_THE_FOLDER}")
    options = replace(
        options_of(origin, overrides.options, folder_given=bool(overrides.folder)),
        locale=before.skill.locale,
        detectors=seen.settings.detectors,
        toxicity=seen.settings.toxicity,
    )
    if before.kind is RecordingKind.ANSWERS and not judges_audits(finding.rule):
        from skillsleuth.workflows.replay.questions import replay_question

        return replay_question(seen, folder, options, listener)
    return replay_dialogues(seen, overrides.folder, options, listener)
