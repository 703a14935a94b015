"""`boardsvc check zappy-gui`."""
