"""`--via console`: from the options to the console's page, and to a transport on it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_data_path

from skillsleuth.browser.console_page import ConsolePage, ConsoleStoppedError, NoReplyError
from skillsleuth.browser.driver import BrowserError, BrowserOptions, find_chromium
from skillsleuth.browser.selectors import parse_selectors
from skillsleuth.files.text import read_text
from skillsleuth.model.errors import InputError, UnreachableError
from skillsleuth.model.options import AuditOptions
from skillsleuth.net.addresses import is_on_this_machine
from skillsleuth.net.models import cache_folder
from skillsleuth.net.secrets import check_url
from skillsleuth.transports.connector import Connector, Outage, Target
from skillsleuth.transports.console.transport import ConsoleTransport, SkillNotReachedError

_PROFILE = "browser"


class ConsoleConnector(Connector):
    _page: ConsolePage | None = None  # one browser serves every skill

    @contextmanager
    def open(self, target: Target) -> Iterator[ConsoleTransport]:
        """While it is open, the client may fetch from a local simulator, which serves media."""
        skill, client, url = target.skill, target.client, self.options.url
        self._page = self._page or console_page(self.options, self.pace)
        self._page.is_stale = True  # nothing of the last skill's may be left on it
        if not skill.invocation_name.strip():
            problem = "the listing has no invocation name. Give the name instead"
            raise InputError(f"{skill.id}: {problem}")
        allowed = client.allowed_hosts
        if is_on_this_machine(url):
            client.allowed_hosts += (urlsplit(url).netloc,)
        try:
            yield ConsoleTransport(self.capabilities, self._page, skill)
        finally:
            client.allowed_hosts = allowed

    def close(self) -> None:
        if self._page:
            self._page.close()

    def check_unattended(self) -> None:
        super().check_unattended()
        console_page(self.options)
        if not self.options.grid_url:
            find_chromium(str(self.options.browser or ""))

    def accounts(self, profiles: Sequence[Path]) -> dict[str, AuditOptions]:
        """Each is known by the name of its profile's folder."""
        profiled = [replace(self.options, profile=profile) for profile in dict.fromkeys(profiles)]
        named = {
            f'the console profile "{each.profile.name if each.profile else _PROFILE}"': each
            for each in profiled or [self.options]
        }
        if len(named) < len(profiled):
            raise InputError("each --profile is an account, and needs a folder name of its own")
        return named

    def may_pass(self, cause: BaseException) -> bool:
        was_refused = isinstance(cause, SkillNotReachedError)
        return not was_refused or isinstance(cause.__cause__, NoReplyError)

    def outage(self, cause: BaseException) -> Outage | None:
        if not isinstance(cause, ConsoleStoppedError):
            return super().outage(cause)
        if not (self._page and isinstance(cause.__cause__, BrowserError)):
            return Outage.LASTING
        self._page.close()
        try:
            self._page.load()
        except UnreachableError:
            return Outage.PASSING
        return None  # this skill brought the page down, or chance did


def console_page(options: AuditOptions, pace: float = 0, *, headless: bool = True) -> ConsolePage:
    url, file = options.url, options.selectors
    if not url:
        raise InputError("give the address of the console's test page, or a simulator's, as --url")
    check_url("--url", url)
    check_url("--grid-url", options.grid_url)
    if options.grid_url and options.driver != "selenium":
        raise InputError("--grid-url needs --driver selenium")
    browser = BrowserOptions(
        driver=options.driver,
        browser=str(options.browser or ""),
        profile=_profile(options),
        grid_url=options.grid_url,
        headless=headless,
        only_host=urlsplit(url).hostname or "" if is_on_this_machine(url) else "",
    )
    selectors = parse_selectors(read_text(file), str(file)) if file else parse_selectors()
    return ConsolePage(url, browser, selectors, cache_folder() / "screenshots", pace)


def _profile(options: AuditOptions) -> Path | None:
    """A Grid's is a path on its own machine. A local page never gets the signed-in one unasked."""
    if options.grid_url:
        return options.profile
    if options.profile:
        return options.profile.expanduser().resolve()
    return None if is_on_this_machine(options.url) else user_data_path("skillsleuth") / _PROFILE
