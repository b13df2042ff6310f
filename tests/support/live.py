"""Opening a transport as an audit would."""

import json
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

from skillsleuth.corpora.personas import Persona
from skillsleuth.language.engines import Engines
from skillsleuth.model.events import ignore
from skillsleuth.net.client import HttpClient
from skillsleuth.net.models import ModelCache
from skillsleuth.storage import Store
from skillsleuth.transports.scrubbed import Scrubbed
from skillsleuth.workflows.audit.connecting import Target
from skillsleuth.workflows.audit.subject import read_subject
from tests.support.web import page, serve


@contextmanager
def connected(skill, options):
    subject = read_subject(Path(skill), options)
    engines = Engines(ModelCache(False, ignore))
    with HttpClient() as client:
        target = Target(subject.skills[0], subject, options, client, engines, Persona(), ignore)
        with target.connect() as connection:
            yield Scrubbed(connection, target.secrets)


@contextmanager
def json_server(answer):
    """Serves `answer(request) -> (status, body[, headers])` on loopback, whatever the path."""

    def respond(handler):
        seen = next(r for r in reversed(site.requests) if r.headers is handler.headers)
        seen.json = json.loads(seen.body) if seen.body else None
        status, body, *headers = answer(seen)
        text = body if isinstance(body, str) else json.dumps(body)
        page(text, status, **dict(*headers))(handler)

    with serve() as site:
        site.pages = SimpleNamespace(get=lambda path, default: respond)
        site.url = f"http://{site.host}"
        yield site


def stored(db):
    """All that a database holds, unpacked, as text."""
    with Store.open(db) as store:
        return repr(list(store.reports())) + db.read_bytes().decode("latin-1")
