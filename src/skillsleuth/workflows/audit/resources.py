"""What is slow to set up, and so is kept from one audit to the next."""

from typing import TYPE_CHECKING

from skillsleuth.corpora.personas import Persona
from skillsleuth.detectors import Judge
from skillsleuth.language.engines import Engines
from skillsleuth.model.events import Listener
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.rules import RuleSettings
from skillsleuth.net.client import HttpClient
from skillsleuth.net.models import ModelCache
from skillsleuth.workflows.results.settings import read_baseline, with_baseline

if TYPE_CHECKING:
    from skillsleuth.browser.console_page import ConsolePage


class AuditResources:
    """`fetcher` is the client, if a skill's URLs may be fetched. Close it to end its browser."""

    def __init__(
        self,
        options: AuditOptions,
        client: HttpClient,
        listener: Listener,
        settings: RuleSettings | None = None,
    ) -> None:
        self.client = client
        self.fetcher = None if options.no_fetch or options.offline else client
        self.listener = listener
        self.engines = Engines(ModelCache(options.offline, listener))
        self.persona = Persona()
        self.settings = settings or chosen_settings(options)
        self._options = options
        self._judge = Judge(self.engines, self.settings)
        self._page: ConsolePage | None = None

    def judge(self, settings: RuleSettings) -> Judge:
        """The usual one, which remembers what it has read, unless a skill has its own settings."""
        return self._judge if settings == self.settings else Judge(self.engines, settings)

    def page(self, pace: float) -> "ConsolePage":
        if self._page is None:
            from skillsleuth.transports.console.opening import console_page

            self._page = console_page(self._options, pace)
        return self._page

    def close(self) -> None:
        if self._page:
            self._page.close()


def chosen_settings(options: AuditOptions) -> RuleSettings:
    settings = RuleSettings(
        disabled=frozenset(options.disable), detectors=options.detectors, toxicity=options.toxicity
    )
    return with_baseline(settings, read_baseline(options.baseline))
