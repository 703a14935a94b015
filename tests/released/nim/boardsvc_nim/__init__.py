"""Nim for boardsvc: two players take sticks in turn, and whoever takes the last one wins."""
