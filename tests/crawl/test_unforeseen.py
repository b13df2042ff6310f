"""What a crawl keeps of an error that nobody foresaw."""

from contextlib import closing
from types import SimpleNamespace

from skillsleuth.model.events import ignore
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.rules import RuleSettings
from skillsleuth.workflows.crawl.messages import WorkerConfig
from skillsleuth.workflows.crawl.options import MachineOptions
from skillsleuth.workflows.crawl.runner import Runner

KEY = "Gq7Lm2Zr9Tb4Wc8Nv1"


def test_it_quotes_no_value_of_env(tmp_path, monkeypatch):
    options = AuditOptions(env={"API_KEY": KEY}, offline=True)
    plan = SimpleNamespace(settings=RuleSettings())
    config = WorkerConfig(
        str(tmp_path / "a.db"), 1, plan, options, MachineOptions(), confined=False
    )
    monkeypatch.setattr(Runner, "_attempt", lambda *_: int(KEY))
    with closing(Runner(config, ignore)) as runner:
        outcome = runner.attempt(SimpleNamespace(id=1, attempt=1, name="Wick"))
    assert "ValueError" in repr(outcome)
    assert KEY not in repr(outcome)
