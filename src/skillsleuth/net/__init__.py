"""The one HTTP client, the cache of downloaded models, and drafts that a later run sweeps."""
