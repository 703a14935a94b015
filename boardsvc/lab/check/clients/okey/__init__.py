"""`boardsvc check okey`."""
