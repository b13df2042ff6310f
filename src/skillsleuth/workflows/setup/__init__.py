"""Getting a machine ready, and trying SkillSleuth out."""
