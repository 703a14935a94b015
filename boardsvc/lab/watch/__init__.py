"""Follows another Zappy server's world as its GUI, and records it."""
