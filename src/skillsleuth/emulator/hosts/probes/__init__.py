"""Probes in a skill's own code, which tell what of it ran."""
