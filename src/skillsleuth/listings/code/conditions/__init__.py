"""The conditions in a skill's code: `reading` finds them, and `names` follows what they use."""
