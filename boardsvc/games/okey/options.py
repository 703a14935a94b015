"""Okey's flags."""

from enum import StrEnum

from boardsvc.core import flags


class Framing(StrEnum):
    AUTO = "auto"
    LINES = "lines"


class HandShape(StrEnum):
    RACK = "rack"
    FLAT = "flat"


class Broadcasts(StrEnum):
    PLAIN = "plain"
    WRAPPED = "wrapped"


DEFAULT_PORT = 7975

PORT = flags.port("okey-port", DEFAULT_PORT, "Okey players")
GAP = flags.duration("okey-gap", 0.05, "the least time between two messages to a client; 0 is off")
FRAMING = flags.choice("okey-framing", Framing.AUTO, "lines ends every message with a newline")
GREETING = flags.Flag("okey-greeting", flags.on_or_off, True, "greet each client", "on|off")
HAND = flags.choice("okey-hand", HandShape.RACK, "send a hand as 2 rows of 12, or a list of 14")
BROADCASTS = flags.choice("okey-broadcasts", Broadcasts.PLAIN, "wrapped puts them inside msg")
TURN_TIMEOUT = flags.duration("okey-turn-timeout", 60, "then a bot plays the turn; 0 is never")
DEAL_PAUSE = flags.duration("okey-deal-pause", 5, "the time between two deals of a match")
BOT_PACE = flags.duration("okey-bot-pace", 1, "a bot's turn, at a table with names or points")

OPTIONS = (
    GAP,
    FRAMING,
    GREETING,
    HAND,
    BROADCASTS,
    TURN_TIMEOUT,
    DEAL_PAUSE,
    BOT_PACE,
)
