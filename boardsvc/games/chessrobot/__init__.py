"""Chess, for physical robots and their UIs."""
