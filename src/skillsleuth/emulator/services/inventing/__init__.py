"""Replies made up for a back end that cannot be reached, from how the skill reads them."""
