"""YAML from strangers, parsed within limits. Most projects have none, and never import PyYAML.

Every scalar but null is left as text: libraries disagree on what `no` and `2010-09-09` are. A tag
such as CloudFormation's `!Ref name` becomes {"!Ref": "name"}.
"""

from pathlib import Path
from typing import Any

from skillsleuth.files.text import read_text


def read_yaml(path: Path) -> Any:
    return parse_yaml(read_text(path), path)


def parse_yaml(text: str, origin: object) -> Any:
    """The first document. `origin` is what the InputError names."""
    from skillsleuth.files.yaml_events import first_document

    return first_document(text, origin)
