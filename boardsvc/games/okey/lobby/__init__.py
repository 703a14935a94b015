"""Which room a client belongs in."""
