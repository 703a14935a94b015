"""A client, from its socket to its seat, on this node or another."""
