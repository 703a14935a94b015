"""The bundled games. Each imports `core`, and never another game."""
