"""Guards for a local app that shows strangers' text beside whatever else the browser has open."""

import hmac
import ipaddress
import os
import secrets
from dataclasses import dataclass, field
from urllib.parse import quote, urlencode

from flask import Flask, abort, redirect, request
from werkzeug import Response

from skillsleuth.model import limits
from skillsleuth.web.accounts import NOBODY, account_of

_ROOT = 0


@dataclass(frozen=True, slots=True)
class Access:
    """The `token` lets a browser in. Its cookie and forms are then signed with the `secret`, so
    they hold for every server that has the same secret, whatever its token."""

    token: str = field(repr=False)
    secret: str = field(repr=False)

    def sign(self, purpose: str) -> str:
        return hmac.new(self.secret.encode(), purpose.encode(), "sha256").hexdigest()


def protect(app: Flask, *, policy: str, access: Access | None = None) -> None:
    """Without `access`, only this account is answered, and only under a loopback name, which
    defeats DNS rebinding. With it, any name is: a rebound name has no cookie. Either way, another
    site's page is refused."""
    app.config["MAX_CONTENT_LENGTH"] = limits.MAX_POSTED_BYTES

    @app.before_request
    def check() -> Response | None:
        if access is None:
            _check_own()
        elif welcome := _check_token(access):
            return welcome
        if request.origin is not None and request.origin.partition("://")[2] != request.host:
            abort(403, "This request is from another site.")
        return None

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(
            {
                "Content-Security-Policy": f"{policy}; frame-ancestors 'none'",
                "X-Content-Type-Options": "nosniff",
                "Referrer-Policy": "same-origin",
                "Cross-Origin-Resource-Policy": "same-origin",
                "Cache-Control": "no-store",
            }
        )
        return response


def protect_forms(app: Flask, access: Access | None) -> None:
    """Whatever is posted must hold the templates' `csrf` value."""
    csrf = access.sign("forms") if access else secrets.token_urlsafe()
    app.jinja_env.globals["csrf"] = csrf

    @app.before_request
    def check() -> None:
        if request.method not in ("GET", "HEAD") and not _same(request.form.get("csrf", ""), csrf):
            abort(403, "This form is from another site, or for another database.")


def _check_own() -> None:
    if not _is_loopback(_split_host()[0]):
        abort(400, "This server answers only to localhost.")
    if (account := _account()) not in (None, _ROOT) and account != os.geteuid():
        abort(403, "This server answers only the account that started it.")


def _check_token(access: Access) -> Response | None:
    """A token in the address is exchanged for a cookie, so that links can be passed on without it.

    A browser sends a cookie to every port of its host, and so to other accounts' servers. This one
    therefore is not the token, and holds only for the account that it was given to.
    """
    name, account = f"skillsleuth-{_split_host()[1]}", _account()
    cookie = access.sign(f"cookie {account}")
    if account != NOBODY and _same(request.args.get("token", ""), access.token):
        query = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "token"])
        response = redirect(f"/{quote(request.path.lstrip('/'))}?{query}".rstrip("?"))
        response.set_cookie(name, cookie, httponly=True, samesite="Lax")
        return response
    if not _same(request.cookies.get(name, ""), cookie):
        abort(403, "Open the address that `skillsleuth serve` printed: it holds the token.")
    return None


def _account() -> int | None:
    connection = request.environ.get("werkzeug.socket")
    return None if connection is None else account_of(connection)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _split_host() -> tuple[str, str]:
    name, _, port = request.host.rpartition(":")
    return (name, port) if name and port.isdigit() else (request.host, "")


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode(errors="replace"))
