"""Chess between a person and a robot: what is legal, what a text means, and how a game ends."""
