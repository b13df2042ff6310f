"""Refusing at once the options that would fail every skill of the night."""

from dataclasses import replace

from skillsleuth.model.errors import InputError
from skillsleuth.model.options import AuditOptions
from skillsleuth.net.client import HttpClient

_ANY_SKILL = "amzn1.ask.skill.any"


def check_crawl(options: AuditOptions) -> None:
    if options.static and (options.via != "local" or options.url or options.api):
        raise InputError("--static talks to no skill, so it takes no --via, --url or --api")
    for rule in options.disable:
        from skillsleuth.detectors.registry import load_registry

        load_registry().find(rule)


def check_seat(options: AuditOptions) -> None:
    """Nothing is started or sent."""
    if options.assets and not options.assets.is_dir():
        raise InputError(f"{options.assets}: no such folder of assets")
    if options.static or (options.via == "local" and not (options.url or options.api)):
        return
    from skillsleuth.workflows.audit.connecting import check_route

    check_route(replace(options, url=options.url.replace("{id}", "id")))
    if options.via == "console":
        from skillsleuth.browser.driver import find_chromium
        from skillsleuth.transports.console.opening import console_page

        console_page(options)
        if not options.grid_url:
            find_chromium(str(options.browser or ""))
    elif options.via == "smapi":
        from skillsleuth.transports.smapi import Smapi

        Smapi(HttpClient(), options.url, _ANY_SKILL, options.stage)
