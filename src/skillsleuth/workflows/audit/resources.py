"""What is slow to set up, and so is kept from one audit to the next."""

from skillsleuth.detectors import Judge
from skillsleuth.language.engines import Engines
from skillsleuth.model.events import Listener
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.rules import RuleSettings
from skillsleuth.net.client import HttpClient
from skillsleuth.net.models import ModelCache
from skillsleuth.transports.registry import connector_for
from skillsleuth.workflows.results.settings import chosen_settings, new_judge


class AuditResources:
    """Closing it closes the client, even one that was passed in."""

    def __init__(
        self,
        options: AuditOptions,
        listener: Listener,
        settings: RuleSettings | None = None,
        client: HttpClient | None = None,
    ) -> None:
        self.listener = listener
        self.engines = Engines(ModelCache(options.offline, listener))
        self.settings = settings or chosen_settings(options)
        self._judge = new_judge(self.engines, self.settings)
        self.connector = connector_for(options)
        self.client = client or HttpClient(
            allowed_hosts=options.allow_hosts, offline=options.offline
        )

    def judge(self, settings: RuleSettings) -> Judge:
        """The usual one, which remembers what it has read, unless a skill has its own settings."""
        return self._judge if settings == self.settings else new_judge(self.engines, settings)

    def close(self) -> None:
        with self.client:
            self.connector.close()
