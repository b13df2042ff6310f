"""The server's half of keeping what is typed. app.js is the browser's."""

import base64
import hashlib
import re
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode

from flask import Flask, redirect, request, url_for
from markupsafe import Markup
from werkzeug import Response

SAVED = "saved"


def keep_drafts(app: Flask, database: str) -> None:
    """Adds our script to the pages, and to the `policy` that lets theirs alone run."""
    shared: dict[str, Any] = app.jinja_env.globals
    shared["script"] += Markup((files(__package__) / "app.js").read_text(encoding="utf-8"))
    digest = base64.b64encode(hashlib.sha256(shared["script"].encode()).digest()).decode()
    shared["policy"] = re.sub("script-src [^;]+", f"script-src 'sha256-{digest}'", shared["policy"])
    shared["shelf"] = hashlib.sha256(ascii(database).encode()).hexdigest()[:16]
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
