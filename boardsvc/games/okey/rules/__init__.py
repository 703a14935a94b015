"""The rules of Okey: tiles, melds, seats and turns, with no I/O."""
