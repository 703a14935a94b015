"""Okey, for Unity games."""
