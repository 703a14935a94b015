"""Where robots meet their games: standing by, staging a game, finding it again, and waiting."""
