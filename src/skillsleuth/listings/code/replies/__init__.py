"""How code reads the replies to its calls, found by running it on stand-ins for values."""
