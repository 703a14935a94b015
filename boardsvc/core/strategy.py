"""How a bot picks its moves."""

from enum import StrEnum


class BotLevel(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"
