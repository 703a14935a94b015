"""One Twisted server for four kinds of game client."""
