"""A conversation held as simulations, one at a time."""

import time
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from skillsleuth.files.json_shapes import as_text
from skillsleuth.model import limits
from skillsleuth.model.action import Action, spelled
from skillsleuth.model.errors import UnreachableError
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.skill import Skill
from skillsleuth.model.turn import Speaker, Turn
from skillsleuth.net.pacing import Deadline
from skillsleuth.transports.connector import OpenTransport
from skillsleuth.transports.service import UnansweredError, poll_pauses
from skillsleuth.transports.smapi.api import Smapi
from skillsleuth.transports.smapi.results import amazons_fault, read_simulation, user_tokens


@dataclass
class SmapiTransport(OpenTransport):
    smapi: Smapi
    skill: Skill

    notices = (
        "Every SMAPI session is your developer account's: what the skill says only to a new "
        "user may be missed, and its service calls and caught exceptions are out of sight.",
    )

    def open(self, scenario: Scenario) -> "_Session":
        return _Session(self)

    def simulate(self, words: str, *, new_session: bool) -> dict[str, Any]:
        """Returns only when the simulation is over, since the next may not overlap it."""
        request = {
            "input": {"content": words},
            "device": {"locale": self.skill.locale},
            "session": {"mode": "FORCE_NEW_SESSION" if new_session else "DEFAULT"},
        }
        simulation = self.smapi.call("POST", "v2", "simulations", request, speaks=True)
        path = f"simulations/{quote(as_text(simulation.get('id')), safe='')}"
        deadline = Deadline(limits.SIMULATION_SECONDS)
        pauses = poll_pauses(self.smapi.url, growth=1.3, longest=4)
        while simulation.get("status") == "IN_PROGRESS":
            if not deadline.left:
                raise UnreachableError(
                    f"a simulation was still running after {deadline.seconds:g} s"
                )
            time.sleep(next(pauses))
            simulation = self.smapi.call("GET", "v2", path)
        if simulation.get("status") not in ("SUCCESSFUL", "FAILED"):
            raise UnreachableError("the answer is not a simulation; is --url SMAPI's address?")
        for token in user_tokens(simulation):
            self.smapi.secrets.add(token)
        return self.smapi.secrets.scrub(simulation)


@dataclass
class _Session:
    transport: SmapiTransport
    is_open: bool = False

    def say(self, action: Action) -> Turn:
        if not isinstance(action, str):  # SMAPI takes only words, so the session is abandoned
            turn = Turn(spelled(action), speaker=Speaker.PLATFORM, session_ended=True)
        else:
            turn = self._simulate(action)
        self.is_open = not turn.session_ended
        return turn

    def _simulate(self, words: str) -> Turn:
        try:
            simulation = self.transport.simulate(words, new_session=not self.is_open)
        except UnansweredError as error:  # nobody knows where the session is now
            lost = amazons_fault(str(error))
            return Turn(words, speaker=Speaker.PLATFORM, session_ended=True, faults=(lost,))
        return read_simulation(words, simulation, self.transport.skill, self.is_open)
