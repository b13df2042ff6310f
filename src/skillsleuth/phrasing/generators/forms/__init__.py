"""The default generator: a seed said again in six forms, with synonyms that fit its sense."""

from skillsleuth.phrasing.generators.forms.generator import FormsGenerator

__all__ = ["FormsGenerator"]
