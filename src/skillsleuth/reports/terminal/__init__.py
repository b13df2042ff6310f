"""The reports for people at a terminal."""
