"""`--via smapi`."""

from contextlib import AbstractContextManager, nullcontext

from skillsleuth.net.client import HttpClient
from skillsleuth.transports.connector import Connector, Target
from skillsleuth.transports.smapi.api import Smapi
from skillsleuth.transports.smapi.simulation import SmapiTransport


class SmapiConnector(Connector):
    def open(self, target: Target) -> AbstractContextManager[SmapiTransport]:
        skill, options = target.skill, target.options
        smapi = Smapi(target.client, options.url, skill.id, options.stage)
        return nullcontext(SmapiTransport(self.capabilities, smapi, skill))

    def check_unattended(self) -> None:
        super().check_unattended()
        Smapi(HttpClient(), self.options.url, "amzn1.ask.skill.any", self.options.stage)  # a login
