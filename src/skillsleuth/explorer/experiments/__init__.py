"""Ways of trying again, under other circumstances, what the search has already said."""
