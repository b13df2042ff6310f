"""The built-in rules. Their text is in corpora/data/rules; here is only how each is checked."""

from types import MappingProxyType

from skillsleuth.detectors.rule import Rule
from skillsleuth.detectors.rules import (
    amazon,
    answers,
    children,
    content,
    examples,
    flows,
    health,
    listing,
    names,
    paraphrases,
    privacy,
    responses,
    secrets,
    session,
)

BUILT_IN = MappingProxyType(
    {
        rule.id: rule
        for module in (
            amazon,
            answers,
            children,
            content,
            examples,
            flows,
            health,
            listing,
            names,
            paraphrases,
            privacy,
            responses,
            secrets,
            session,
        )
        for rule in vars(module).values()
        if isinstance(rule, Rule)
    }
)
