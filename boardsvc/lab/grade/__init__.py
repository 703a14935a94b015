"""`boardsvc grade`: checks over every team of a class."""
