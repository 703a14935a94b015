"""The robots' API with no I/O: request bodies to commands, and answers to replies."""
