"""`boardsvc check zappy`: a Zappy server as a black box."""
