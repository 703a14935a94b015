"""Zappy, for AI programs and GUIs."""
