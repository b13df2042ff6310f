"""Rules on how a skill answers, and when it listens."""
