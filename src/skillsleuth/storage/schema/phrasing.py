"""Paraphrases, and what the user made of them."""
