"""What a player did last, for the author who wonders why it is gone."""

from boardsvc.core.refusal import quote
from boardsvc.games.zappy.rules.commands import Command, Invalid
from boardsvc.games.zappy.rules.entities import Player
from boardsvc.games.zappy.wire.commands import CommandParser


def post_mortem(player: Player, parser: CommandParser) -> str:
    def shown(command: Command) -> str:
        if isinstance(command, Invalid):
            return f"a refused line ({command.refusal.code})"
        return quote(parser.spell(command))

    taken = player.last_food_taken
    food = "it never took food" if taken is None else f"it last took food on tick {taken}"
    recent = ", ".join(f"{shown(command)} on tick {tick}" for tick, command in player.recent)
    commands = f"its last commands were {recent}" if recent else "it finished no command"
    has_eaten = player.last_meal > player.born
    meal = f"its last meal was on tick {player.last_meal}" if has_eaten else "it never ate"
    return f"{meal}; {food}; {commands}"
