"""The one HTTP client, the cache of downloaded models, and the striking out of secrets."""
