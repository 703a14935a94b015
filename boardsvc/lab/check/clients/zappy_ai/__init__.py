"""`boardsvc check zappy-ai`."""
