"""Guards for a local app that shows strangers' text beside whatever else the browser has open."""

import hmac
import ipaddress
import secrets
from urllib.parse import quote, urlencode

from flask import Flask, abort, redirect, request
from werkzeug import Response

from skillsleuth.model import limits


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def protect(app: Flask, *, policy: str, token: str = "") -> None:
    """Without a token only loopback names are answered, which defeats DNS rebinding. With one,
    any name is: a rebound name has no cookie. Either way, another site's page is refused."""
    app.config["MAX_CONTENT_LENGTH"] = limits.MAX_POSTED_BYTES

    @app.before_request
    def check() -> Response | None:
        if token and (welcome := _check_token(token)):
            return welcome
        if not token and not is_loopback(_split_host()[0]):
            abort(400, "Without a token, this server answers only to localhost.")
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


def protect_forms(app: Flask) -> None:
    """Whatever is posted must hold the templates' `csrf` value."""
    csrf = secrets.token_urlsafe()
    app.jinja_env.globals["csrf"] = csrf

    @app.before_request
    def check() -> None:
        if request.method not in ("GET", "HEAD") and not _same(request.form.get("csrf", ""), csrf):
            abort(403, "This form is from another site or an earlier server. Reload its page.")


def _split_host() -> tuple[str, str]:
    name, _, port = request.host.rpartition(":")
    return (name, port) if name and port.isdigit() else (request.host, "")


def _check_token(token: str) -> Response | None:
    """A token in the address is moved to a cookie, so that links can be passed on without it."""
    cookie = f"skillsleuth-{_split_host()[1]}"  # all of a host's ports share its cookies
    if _same(request.args.get("token", ""), token):
        query = urlencode({key: value for key, value in request.args.items() if key != "token"})
        response = redirect(f"/{quote(request.path.lstrip('/'))}?{query}".rstrip("?"))
        response.set_cookie(cookie, token, httponly=True, samesite="Lax")
        return response
    if not _same(request.cookies.get(cookie, ""), token):
        abort(403, "Open the address that `skillsleuth serve` printed: it holds the token.")
    return None


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode(errors="replace"))
