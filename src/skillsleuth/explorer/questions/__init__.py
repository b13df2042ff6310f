"""Understanding what a skill asks, and what could be said back."""
