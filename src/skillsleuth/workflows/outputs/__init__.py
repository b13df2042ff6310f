"""Writing files without harm to the user's own."""
