"""Chess for people at robots' boards: what is legal, what a text means, and how a game ends."""
