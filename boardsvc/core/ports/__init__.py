"""Listening ports, their sockets and their limits."""
