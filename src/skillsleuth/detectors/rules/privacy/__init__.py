"""Rules on what a skill collects, what it owns up to, and where the data goes."""
