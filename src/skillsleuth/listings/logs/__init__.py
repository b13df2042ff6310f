"""Conversations that another tool logged."""
