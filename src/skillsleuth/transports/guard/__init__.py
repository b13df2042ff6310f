"""The guard around a live transport, which says only what it recognises as harmless.

`replies` tells what our words would do, and `prompts` which of those acts a turn leaves open.
`reply_filter` compares the two, and `guarded` applies that to a transport.
"""

from skillsleuth.transports.guard.guarded import Guarded
from skillsleuth.transports.guard.prompts import HANDOVERS

__all__ = ["HANDOVERS", "Guarded"]
