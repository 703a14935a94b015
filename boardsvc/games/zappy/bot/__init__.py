"""A player that knows only what the AI wire tells it. `brain.Brain` is the way in."""
