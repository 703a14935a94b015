"""Games on Lichess, through its Board API."""
