"""The HTTP routes, and who may call them."""
