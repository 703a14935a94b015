"""The journal and its SQL back end."""
