"""The server's half of keeping what is typed. The browser's is reports/html/assets/app.js."""

import hashlib
from typing import Any
from urllib.parse import urlencode

from flask import Flask, redirect, request, url_for
from werkzeug import Response

SAVED = "saved"


def keep_drafts(app: Flask, database: str) -> None:
    app.jinja_env.globals["shelf"] = hashlib.sha256(ascii(database).encode()).hexdigest()[:16]
    app.context_processor(_received)


def saved(endpoint: str, **values: Any) -> Response:
    """All that the form held is stored."""
    values[SAVED] = 1
    return redirect(url_for(endpoint, **values), 303)


def _received() -> dict[str, str]:
    """`received` is a page's own address if it answers for a form, and otherwise empty. A page
    that refuses a form sets it too, and holds whatever was not stored."""
    if request.method != "GET" or SAVED not in request.args:
        return {"received": ""}
    query = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != SAVED])
    return {"received": f"{request.path}?{query}".rstrip("?")}
