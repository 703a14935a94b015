"""Checks that hold for any input. atheris drives them by hand, and trial over a few inputs."""
