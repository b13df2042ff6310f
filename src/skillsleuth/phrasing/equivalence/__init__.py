"""Whether two commands ask for the same thing."""

from skillsleuth.language.engines import Engines
from skillsleuth.phrasing.equivalence.judgement import EquivalenceFilter


def load_equivalence(engines: Engines, cross_encoder: str = "") -> EquivalenceFilter:
    """`cross_encoder` names a Hugging Face model, or its folder, to use in the default's place."""
    if cross_encoder:
        from skillsleuth.phrasing.equivalence.cross_encoder import CrossEncoderFilter

        return CrossEncoderFilter(cross_encoder, engines.models)
    from skillsleuth.phrasing.equivalence.default import DefaultFilter

    return DefaultFilter(engines)
