from skillsleuth.model.filter import Filter
from skillsleuth.storage.rechecking import replace_verdicts


def judge_all(store, run, verdict):
    """Store that verdict for every skill of the run, as a recheck would."""
    replace_verdicts(store.database, run, store.audits(Filter(run)), lambda *_: verdict, dict)
