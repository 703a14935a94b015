"""Registered players, their tournaments and their ratings, for every game."""
