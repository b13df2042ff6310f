"""The HTML report, and the templates that it shares with the review app."""
