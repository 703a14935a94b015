"""`boardsvc check`: scripted conversations with a program, and what they show of it."""
