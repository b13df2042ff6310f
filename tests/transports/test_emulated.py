"""The two transports on the emulator sit the exam."""

import json

import pytest

from skillsleuth.model.options import AuditOptions
from skillsleuth.model.scenario import Scenario
from skillsleuth.transports.guard import Guarded
from tests.support.live import connected
from tests.support.web import page, serve
from tests.transports.contract import COUNTER, Contract, handler, write_counter


class TestLocal(Contract):
    @pytest.fixture(scope="class")
    @staticmethod
    def transport(tmp_path_factory):
        with connected(write_counter(tmp_path_factory.mktemp("local")), AuditOptions()) as local:
            yield local

    def test_a_snapshot_under_guard_keeps_the_offer_that_stood(self, transport):
        conversation = Guarded(transport, COUNTER).open(Scenario())
        conversation.say(self.launch)
        conversation.say("next")
        at_the_offer = conversation.snapshot()
        conversation.say("no")
        assert conversation.say("yes").said == "yes"
        conversation.restore(at_the_offer)
        assert conversation.say("yes").said == "no"


class TestEndpoint(Contract):
    @pytest.fixture(scope="class")
    @staticmethod
    def transport(tmp_path_factory):
        def answer(request):
            page(json.dumps(handler(json.loads(site.requests[-1].body), None)))(request)

        with serve() as site:
            options = AuditOptions(via="endpoint", url=site.add("/skill", answer))
            with connected(write_counter(tmp_path_factory.mktemp("endpoint")), options) as endpoint:
                yield endpoint
