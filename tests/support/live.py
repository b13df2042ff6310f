"""Opening a transport as an audit would."""

import json
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

from skillsleuth.corpora.personas import Persona
from skillsleuth.language.engines import Engines
from skillsleuth.model.events import ignore
from skillsleuth.net.client import HttpClient
from skillsleuth.net.models import ModelCache
from skillsleuth.storage import Store
from skillsleuth.transports.connector import Target
from skillsleuth.transports.registry import connector_for
from skillsleuth.transports.scrubbed import Scrubbed
from skillsleuth.workflows.audit.connection import reachable_subject, secrets_of
from tests.support.web import page, serve


@contextmanager
def connected(skill, options):
    with connecting(skill, options) as (connector, target), connector.open(target) as opened:
        yield Scrubbed(opened, target.secrets)


@contextmanager
def connecting(skill, options):
    """The connector, and the target that it can open."""
    subject = reachable_subject(Path(skill), options)
    secrets, engines = secrets_of(subject, options), Engines(ModelCache())
    with HttpClient() as client, closing(connector_for(options)) as connector:
        at_hand = client, engines, Persona(), ignore
        yield connector, Target(subject.skills[0], subject, options, secrets, *at_hand)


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
