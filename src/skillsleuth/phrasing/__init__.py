"""Paraphrases: making them, judging them, testing a model with them, and repairing it."""
