"""Showing how one text is understood, and what the rules say."""
