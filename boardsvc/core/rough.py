"""A bad network on purpose, so that a client's faults show on the desk and not in the hall."""

from boardsvc.core import flags

ROUGH_NETWORK = flags.switch(
    "rough-network", "to test clients: cut, join and delay TCP output, and drop some chess replies"
)
