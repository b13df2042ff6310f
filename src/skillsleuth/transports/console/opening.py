"""From the console's options to its page, and to a transport on it."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_data_path

from skillsleuth.browser.console_page import ConsolePage
from skillsleuth.browser.driver import Launch
from skillsleuth.browser.selectors import parse_selectors
from skillsleuth.files.text import read_text
from skillsleuth.model.errors import InputError
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.skill import Skill
from skillsleuth.net.addresses import is_on_this_machine
from skillsleuth.net.client import HttpClient
from skillsleuth.net.models import cache_folder
from skillsleuth.net.secrets import shown_url
from skillsleuth.transports.console.transport import ConsoleTransport


@contextmanager
def open_console(
    skill: Skill,
    options: AuditOptions,
    client: HttpClient,
    pace: float = 0,
    kept: ConsolePage | None = None,
) -> Iterator[ConsoleTransport]:
    """While it is open, `client` may fetch from a local simulator, which serves skills' media."""
    if not skill.invocation_name.strip():
        raise InputError(f"{skill.id}: the listing has no invocation name. Give the name instead")
    allowed = client.allowed_hosts
    with nullcontext(kept) if kept else closing(console_page(options, pace)) as page:
        if is_on_this_machine(options.url):
            client.allowed_hosts += (urlsplit(options.url).netloc,)
        try:
            yield ConsoleTransport(page, skill)
        finally:
            client.allowed_hosts = allowed


def console_page(options: AuditOptions, pace: float = 0, *, headless: bool = True) -> ConsolePage:
    url, file = options.url, options.selectors
    if not url:
        raise InputError("give the address of the console's test page, or a simulator's, as --url")
    for flag, address in (("--url", url), ("--grid-url", options.grid_url)):
        if address and not re.match(r"https?://[^/\s]", address):
            shown = shown_url(address)
            raise InputError(f"{flag} {shown}: it should begin with http:// or https://")
    if options.grid_url and options.driver != "selenium":
        raise InputError("--grid-url needs --driver selenium")
    launch = Launch(
        driver=options.driver,
        browser=str(options.browser or ""),
        profile=_profile(options),
        grid_url=options.grid_url,
        headless=headless,
        only_host=urlsplit(url).hostname or "" if is_on_this_machine(url) else "",
    )
    selectors = parse_selectors(read_text(file), str(file)) if file else parse_selectors()
    return ConsolePage(url, launch, selectors, cache_folder() / "screenshots", pace)


def _profile(options: AuditOptions) -> Path | None:
    """A Grid's is a path on its own machine. A local page never gets the signed-in one unasked."""
    if options.grid_url:
        return options.profile
    if options.profile:
        return options.profile.expanduser().resolve()
    return None if is_on_this_machine(options.url) else user_data_path("skillsleuth") / "browser"
