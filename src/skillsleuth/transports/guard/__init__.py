"""The guard around a live transport, which says only what it recognises as harmless.

`replies` tells what our words would do, and `prompts` which of those acts a turn leaves open.
"""

from skillsleuth.transports.guard.guarded import Guarded
from skillsleuth.transports.guard.prompts import HANDOVERS

__all__ = ["HANDOVERS", "Guarded"]
