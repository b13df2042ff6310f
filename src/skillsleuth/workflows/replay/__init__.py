"""Trying a stored finding again."""
