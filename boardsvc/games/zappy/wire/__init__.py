"""Zappy's two wires, the AIs' and the GUIs': lines to commands, and what happens to lines."""
