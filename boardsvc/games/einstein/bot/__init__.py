"""Picks a move. The game has no secrets, so the board and the pieces to move are all it needs."""
