"""The two transports on the emulator sit the exam."""

import json

import pytest

from skillsleuth.model.options import AuditOptions
from tests.support.live import connected
from tests.support.web import page, serve
from tests.transports.contract import Contract, handler, write_counter


class TestLocal(Contract):
    @pytest.fixture(scope="class")
    @staticmethod
    def transport(tmp_path_factory):
        with connected(write_counter(tmp_path_factory.mktemp("local")), AuditOptions()) as local:
            yield local


class TestEndpoint(Contract):
    @pytest.fixture
    def transport(self, tmp_path):
        def answer(request):
            page(json.dumps(handler(json.loads(site.requests[-1].body), None)))(request)

        with serve() as site:
            options = AuditOptions(via="endpoint", url=site.add("/skill", answer))
            with connected(write_counter(tmp_path), options) as endpoint:
                yield endpoint
