"""How each built-in rule is checked. A rule in any module here is found, with no list to edit.

Its text is its row in corpora/data/rules, in the file that has the name of its module or folder.
The rows give the rules their order.
"""

from importlib import import_module
from pkgutil import walk_packages
from types import MappingProxyType

from skillsleuth.detectors.rule import Rule

BUILT_IN = MappingProxyType(
    {
        rule.id: rule
        for module in walk_packages(__path__, f"{__name__}.")
        for rule in vars(import_module(module.name)).values()
        if isinstance(rule, Rule)
    }
)
