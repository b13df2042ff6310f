"""Auditing one skill."""
