"""Paraphrases from a language model behind any OpenAI-compatible server."""
