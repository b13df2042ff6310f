"""Every way to reach a skill, by its value of `--via`. Nothing is imported until it is used."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, cast

from skillsleuth.model.errors import InputError
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.skill import Platform
from skillsleuth.model.transport import IMPORTED, LISTING_ONLY, RESOLVER_ONLY, Capabilities

if TYPE_CHECKING:
    from skillsleuth.transports.connector import Connector


@dataclass(frozen=True, slots=True)
class Row:
    connector: str  # "module:Class", in this package
    capabilities: Capabilities


TRANSPORTS = {
    "local": Row(
        "emulator_connectors:LocalConnector",
        Capabilities(
            resets_user=True,
            snapshots=True,
            sets_clock=True,
            twists=True,
            sees_intents=True,
            sees_calls=True,
            sees_timing=True,
            needs_folder=True,
            runs_here=True,
            live=False,
            slow=False,
        ),
    ),
    # Live even on this machine: a development server has no sandbox, and may hold real keys.
    "endpoint": Row(
        "emulator_connectors:EndpointConnector",
        Capabilities(
            resets_user=True, sees_intents=True, sees_timing=True, needs_folder=True, unsigned=True
        ),
    ),
    "console": Row(
        "console.connector:ConsoleConnector", Capabilities(sets_locale=False, one_per_account=True)
    ),
    "smapi": Row(
        "smapi.connector:SmapiConnector",
        Capabilities(sees_intents=True, by_skill_id=True, one_per_account=True),
    ),
    "chat": Row(
        "chat.connector:ChatConnector", Capabilities(resets_user=True, platform=Platform.CHAT)
    ),
}
_UNTALKED = {
    LISTING_ONLY: Capabilities(live=False),
    IMPORTED: Capabilities(live=False, is_log=True),
    RESOLVER_ONLY: Capabilities(live=False, sees_intents=True),
}


def capabilities_of(name: str) -> Capabilities:
    """Of `--via`, or of a recording's transport. One that this release lacks sees nothing."""
    row = TRANSPORTS.get(name)
    return row.capabilities if row else _UNTALKED.get(name, Capabilities())


def connector_for(options: AuditOptions) -> "Connector":
    if (row := TRANSPORTS.get(options.via)) is None:
        raise InputError(f'via "{options.via}": choose from {", ".join(TRANSPORTS)}')
    connector = resolve_name(f"{__package__}.{row.connector}")
    return cast("Connector", connector(options, row.capabilities))
