"""Whatever picks the robot's moves: UCI programs, the built-in search, and what `elo` means."""
