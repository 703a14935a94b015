"""Where an episode's world sends its news: to the agents' senses, and to the bots as lines."""

from collections.abc import Callable, Iterable, Sequence

from boardsvc.core.refusal import Refusal
from boardsvc.envs.zappy.senses import Senses
from boardsvc.games.zappy.rules.entities import Player
from boardsvc.games.zappy.rules.listeners import PlayerListener, Sight


class Players:
    """A PlayerListener. What is not for an agent goes to `others`."""

    def __init__(self, others: PlayerListener) -> None:
        self.senses: dict[Player, Senses] = {}
        self._others = others

    def succeeded(self, player: Player) -> None:
        if senses := self.senses.get(player):
            senses.succeeded()
        else:
            self._others.succeeded(player)

    def failed(self, player: Player, refusal: Refusal) -> None:
        if senses := self.senses.get(player):
            senses.failed()
        else:
            self._others.failed(player, refusal)

    def ignored(self, player: Player, refusal: Refusal) -> None:
        """Nobody here fills a queue."""

    def saw(self, player: Player, sights: Sequence[Sight]) -> None:
        if senses := self.senses.get(player):
            senses.saw(sights)
        else:
            self._others.saw(player, sights)

    def counted_inventory(self, player: Player) -> None:
        if senses := self.senses.get(player):
            senses.counted_inventory(player.inventory)
        else:
            self._others.counted_inventory(player)

    def counted_slots(self, player: Player) -> None:
        if senses := self.senses.get(player):
            senses.counted_slots(player.team.free_slots)
        else:
            self._others.counted_slots(player)

    def heard(self, text: bytes, directions: Iterable[tuple[Player, int]]) -> None:
        others = []
        for player, direction in directions:
            if senses := self.senses.get(player):
                senses.heard(text, direction)
            else:
                others.append((player, direction))
        if others:
            self._others.heard(text, others)

    def was_pushed(self, player: Player, direction: int) -> None:
        if senses := self.senses.get(player):
            senses.was_pushed(direction)
        else:
            self._others.was_pushed(player, direction)

    def began_rising(self, player: Player) -> None:
        if senses := self.senses.get(player):
            senses.began_rising()
        else:
            self._others.began_rising(player)

    def rose(self, player: Player) -> None:
        if senses := self.senses.get(player):
            senses.rose(player.level)
        else:
            self._others.rose(player)

    def died(self, player: Player) -> None:
        if player not in self.senses:
            self._others.died(player)


def ignore(*news: object) -> None:
    pass


class NoGUIs:
    """A WorldListener for an episode that nobody watches."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        setattr(self, name, ignore)  # so that the next look-up is an ordinary one
        return ignore
