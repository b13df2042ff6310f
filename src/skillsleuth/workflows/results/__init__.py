"""Stored results: keeping, reviewing, exporting, comparing and judging them again."""
