"""When a run counts as finished."""

import pytest

from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.run import Origin
from skillsleuth.storage import Store
from tests.support.results import report


@pytest.mark.parametrize("single", [False, True])
def test_ctrl_c_while_saving_keeps_the_report_and_finishes_only_a_run_of_one(monkeypatch, single):
    def interrupted(*_):
        monkeypatch.undo()
        raise KeyboardInterrupt

    with Store.open("sqlite://") as store:
        monkeypatch.setattr(store, "save", interrupted)
        with pytest.raises(KeyboardInterrupt), store.new_run("test", dict, single=single) as save:
            save(report(), RuleSettings(), Origin())
        assert list(store.reports()) == [report()]
        assert store.run().unfinished == ("" if single else "the test is unfinished")
