"""How a skill was reached: stored without its secrets, and used again only on the user's word."""

import hmac
import json
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from skillsleuth.files.user_key import sign
from skillsleuth.model.errors import InputError, UnreachableError
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.run import Origin
from skillsleuth.net.secret_values import secrets_in_url

# Named one by one, so that a new option is not stored until it is known to hold no secret.
_STORED = frozenset(
    """handler via platform strategy tagger black_box thorough seed depth max_turns max_seconds
    timeout no_fetch offline allow_hosts policy assets speech ocr pace driver browser profile
    selectors skill_id stage api model template static""".split()
)
_ADDRESSES = ("url", "grid_url")
# Each names code to run outside the sandbox, a login to use, or where a token is sent.
_TRUSTED = (*_ADDRESSES, "handler", "template", "browser", "profile", "selectors", "skill_id")


class RouteNeededError(UnreachableError):
    """The user must say how to reach the skill, with these `flags`."""

    def __init__(self, why: str, flags: str) -> None:
        super().__init__(f"{why}; to go ahead, give {flags}")
        self.why, self.flags = why, flags


def origin_of(path: Path, options: AuditOptions) -> Origin:
    """Of `env` only the names are kept."""
    stored: dict[str, Any] = {"env": sorted(options.env)}
    for field in fields(options):
        if field.name in _STORED:
            value = getattr(options, field.name)
            stored[field.name] = _located(value) if isinstance(value, Path) else value
    stored |= storable_urls({name: getattr(options, name) for name in _ADDRESSES})
    file, _, function = options.handler.rpartition(":")
    if options.api == "python" and file.endswith(".py"):
        stored["handler"] = f"{_located(Path(file))}:{function}"
    return signed(_located(path), stored)


def storable_urls(urls: Mapping[str, str]) -> dict[str, str]:
    """Those without a login, a query or a part that looks like a key."""
    return {
        name: url
        for name, url in urls.items()
        if not ("@" in urlsplit(url).netloc or urlsplit(url).query or any(secrets_in_url(url)))
    }


def signed(folder: str, options: Mapping[str, Any]) -> Origin:
    message = json.dumps([folder, options], sort_keys=True).encode()
    return Origin(folder, options, sign("origin", message))


def is_own(origin: Origin) -> bool:
    """Whether this user stored it. Anyone can write a database, and hand it on."""
    ours = signed(origin.folder, origin.options).signature
    return hmac.compare_digest(ours.encode(), origin.signature.encode(errors="replace"))


def options_of(origin: Origin, given: AuditOptions, *, folder_given: bool = False) -> AuditOptions:
    """As `stored_options`, to reach the skill with. Raises RouteNeededError."""
    stored = stored_options(origin, AuditOptions())
    if unstored := list(_unstored(origin, stored, given)):
        raise RouteNeededError("what may be a secret is never stored", " ".join(unstored))
    if not is_own(origin) and (named := list(_unconfirmed(origin, stored, given, folder_given))):
        why = "this run is not known to be yours, so the code or address that it names is not used"
        raise RouteNeededError(why, " ".join(named))
    return stored_options(origin, given)


def stored_options(origin: Origin, given: AuditOptions) -> AuditOptions:
    """With those that the user gives now laid over them."""
    from pydantic import TypeAdapter, ValidationError

    kept = {name: origin.options[name] for name in {*_STORED, *_ADDRESSES} & {*origin.options}}
    if origin.options.get("resolver", "local") != "local":  # a paraphrase test's
        kept["via"] = "smapi"
    try:
        stored = TypeAdapter(AuditOptions).validate_python(kept)
    except ValidationError as error:
        raise InputError(f"the stored option {error.errors()[0]['loc'][0]} is damaged") from error
    default = AuditOptions()
    chosen = {
        field.name: value
        for field in fields(given)
        if (value := getattr(given, field.name)) != getattr(default, field.name)
    }
    return replace(stored, **chosen)


def _unstored(origin: Origin, stored: AuditOptions, given: AuditOptions) -> Iterator[str]:
    yield from (
        f"--env {name}=..." for name in origin.options.get("env", ()) if name not in given.env
    )
    needed = {"url": stored.via != "local", "grid_url": stored.driver == "selenium"}
    for name in _ADDRESSES:
        if needed[name] and name not in origin.options and not getattr(given, name):
            yield f"{_flag(name)} URL"


def _unconfirmed(
    origin: Origin, stored: AuditOptions, given: AuditOptions, folder_given: bool
) -> Iterator[str]:
    """A folder's code needs no word as long as the sandbox holds it, and it is given no secret."""
    hosts = [host for host in stored.allow_hosts if host not in given.allow_hosts]
    yield from (f"--allow-host {shlex.quote(host)}" for host in hosts)
    if stored.via == "local":
        if (given.env or given.allow_hosts or given.allow_unsandboxed) and not folder_given:
            yield f"the folder, {shlex.quote(origin.folder)}"
        return
    for name in _TRUSTED:
        if (value := getattr(stored, name)) and not getattr(given, name):
            yield f"{_flag(name)} {shlex.quote(str(value))}"
    if stored.via == "smapi" and not (stored.skill_id or given.skill_id or given.url):
        yield "--skill-id ID"


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _located(path: Path) -> str:
    """Good in any working folder. What is no file here is a name, or a path on a Grid's node."""
    return str(path.resolve() if path.exists() else path)
