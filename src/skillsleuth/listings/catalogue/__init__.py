"""Many skills at once: tables, JSON, folders, conversation logs and a store's category pages."""
