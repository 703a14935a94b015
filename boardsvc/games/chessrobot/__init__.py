"""Chess on a physical board: a robot reports a person's moves, and an engine picks its replies."""
