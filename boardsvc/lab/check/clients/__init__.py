"""Checks of clients, for which the checker is the server."""
