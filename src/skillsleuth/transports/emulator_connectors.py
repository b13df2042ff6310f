"""`--via local` and `--via endpoint`. Checking their options does not import the emulator."""

from contextlib import AbstractContextManager
from dataclasses import replace

from skillsleuth.model.errors import InputError, InstallError
from skillsleuth.model.recording import Method
from skillsleuth.transports.connector import Connector, OpenTransport, Target


class _EmulatorConnector(Connector):
    def check(self) -> None:
        if bool(self.options.url) == self.capabilities.runs_here:
            raise InputError("--via endpoint and --url go together")
        super().check()

    def close(self) -> None:
        from skillsleuth.emulator.aws.worker import end_spares

        end_spares()

    def method(self, target: Target) -> Method:
        resolver = target.resolver.name if target.skill.model else ""
        return replace(super().method(target), resolver=resolver)


class LocalConnector(_EmulatorConnector):
    def open(self, target: Target) -> AbstractContextManager[OpenTransport]:
        if command := target.subject.command(target.options):
            from skillsleuth.transports.program import open_program

            return open_program(target, command, self.capabilities)
        from skillsleuth.transports.local import open_local

        return open_local(target, self.capabilities)

    def method(self, target: Target) -> Method:
        from skillsleuth.emulator.hosts.sandbox import sandbox_in_force

        return replace(super().method(target), isolation=sandbox_in_force().value)

    def may_pass(self, cause: BaseException) -> bool:
        """Code that does not load now will not load next time, but a registry may come back."""
        return isinstance(cause, InstallError)


class EndpointConnector(_EmulatorConnector):
    def open(self, target: Target) -> AbstractContextManager[OpenTransport]:
        from skillsleuth.transports.endpoint import open_endpoint

        return open_endpoint(target, self.capabilities)
