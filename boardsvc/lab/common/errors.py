"""How a tool of the lab gives up."""


class LabError(Exception):
    """Why, as one line for the person who ran it."""
