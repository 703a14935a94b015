"""`boardsvc check einstein`."""
