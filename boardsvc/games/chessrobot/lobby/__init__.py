"""Which robots are there, and which game is theirs."""
