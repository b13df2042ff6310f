"""Rules on the listing and the interaction model."""
