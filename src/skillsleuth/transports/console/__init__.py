"""The developer console's test page, driven in a browser."""
