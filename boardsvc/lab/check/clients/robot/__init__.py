"""`boardsvc check robot`."""
