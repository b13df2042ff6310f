"""Choosing what matches words to intents: the local resolver, or Alexa's own through SMAPI."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from skillsleuth.language.engines import Engines
from skillsleuth.model.errors import InputError
from skillsleuth.model.events import Listener, ignore
from skillsleuth.model.interaction import InteractionModel, Resolver
from skillsleuth.model.recording import LOCAL_RESOLVER
from skillsleuth.net.models import ModelCache

RESOLVERS = (LOCAL_RESOLVER, "smapi")


@dataclass(frozen=True, slots=True)
class ResolverOptions:
    """Each is the flag of the same name. The last three are SMAPI's."""

    offline: bool = False
    skill_id: str = ""
    stage: str = "development"
    url: str = ""


@contextmanager
def open_resolver(
    name: str,
    model: InteractionModel,
    options: ResolverOptions,
    listener: Listener = ignore,
    engines: Engines | None = None,
) -> Iterator[Resolver]:
    """A caller that has `engines` gives them, so that no model is loaded twice."""
    if name == LOCAL_RESOLVER:
        from skillsleuth.emulator.nlu import LocalResolver

        if options.skill_id or options.url:
            raise InputError("--skill-id and --url are for the smapi resolver")
        yield LocalResolver(model, engines or Engines(ModelCache(options.offline, listener)))
        return
    from skillsleuth.net.client import HttpClient
    from skillsleuth.transports.smapi.api import Smapi
    from skillsleuth.transports.smapi.resolver import SmapiResolver

    if options.offline:
        raise InputError("--offline forbids the connection that SMAPI needs")
    with HttpClient() as client:
        yield SmapiResolver(Smapi(client, options.url, options.skill_id, options.stage), model)
