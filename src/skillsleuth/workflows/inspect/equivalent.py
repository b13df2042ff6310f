"""Showing whether two commands ask for the same thing."""

from skillsleuth.language.engines import Engines
from skillsleuth.model.events import Listener, ignore
from skillsleuth.net.models import ModelCache
from skillsleuth.phrasing.equivalence import load_equivalence
from skillsleuth.phrasing.equivalence.judgement import EquivalenceFilter


def open_filter(
    cross_encoder: str = "", *, offline: bool = False, listener: Listener = ignore
) -> EquivalenceFilter:
    return load_equivalence(Engines(ModelCache(offline, listener)), cross_encoder)
