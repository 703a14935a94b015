"""What an AI is told."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.rules.entities import Player
from boardsvc.games.zappy.rules.grid import Grid
from boardsvc.games.zappy.rules.listeners import Sight
from boardsvc.games.zappy.rules.settings import MEAL_TICKS
from boardsvc.games.zappy.wire.vocabulary import ENGLISH, Vocabulary

OK = b"ok\n"
KO = b"ko\n"


def encode_admission(player: Player, grid: Grid) -> bytes:
    return b"%d\n%d %d\n" % (player.team.free_slots, grid.width, grid.height)


class AIWriter:
    """The players' `PlayerListener`: it gathers each one's lines until they are drained."""

    def __init__(
        self, on_refusal: Callable[[Player, Refusal], None], vocabulary: Vocabulary = ENGLISH
    ) -> None:
        """The wire says only `ko`, or nothing; `on_refusal` is told why."""
        self.pending: defaultdict[Player, list[bytes]] = defaultdict(list)
        #: The bytes of broadcasts, for all their hearers, since its owner last set this to 0.
        self.broadcast_bytes = 0
        self._on_refusal = on_refusal
        self._words = vocabulary
        # This halves the cost of an average command.
        self._describe = lru_cache(maxsize=4096)(self._describe_tile)
        enclosed, comma = vocabulary.inventory
        self._inventory = enclosed % comma.join(word + b" %d" for word in vocabulary.resources)
        self._look, self._comma = vocabulary.look

    def drain(self) -> list[tuple[Player, bytes]]:
        return [(player, self.take(player)) for player in list(self.pending)]

    def take(self, player: Player) -> bytes:
        return b"".join(self.pending.pop(player, ()))

    def tell(self, player: Player, text: bytes) -> None:
        """A line of the operator's own."""
        self.pending[player].append(text + b"\n")

    def succeeded(self, player: Player) -> None:
        self.pending[player].append(OK)

    def failed(self, player: Player, refusal: Refusal) -> None:
        self.pending[player].append(KO)
        self._on_refusal(player, refusal)

    def ignored(self, player: Player, refusal: Refusal) -> None:
        self._on_refusal(player, refusal)

    def saw(self, player: Player, sights: Sequence[Sight]) -> None:
        if not self._words.shows_looker:
            (players, eggs, pile), *others = sights
            sights = [(players - 1, eggs, pile), *others]
        self.pending[player].append(self._look % self._comma.join(map(self._describe, sights)))

    def counted_inventory(self, player: Player) -> None:
        counts = tuple(player.inventory)
        if self._words.food_in_ticks:
            counts = (counts[0] * MEAL_TICKS, *counts[1:])
        elif self._words.counts_meal:
            counts = (counts[0] + 1, *counts[1:])
        self.pending[player].append(self._inventory % counts)

    def counted_slots(self, player: Player) -> None:
        self.pending[player].append(b"%d\n" % player.team.free_slots)

    def heard(self, text: bytes, directions: Iterable[tuple[Player, int]]) -> None:
        lines = [self._words.message % (direction, text) for direction in range(9)]
        for player, direction in directions:
            self.pending[player].append(lines[direction])
            self.broadcast_bytes += len(lines[0])

    def was_pushed(self, player: Player, direction: int) -> None:
        self.pending[player].append(self._words.ejected % direction)

    def began_rising(self, player: Player) -> None:
        self.pending[player].append(self._words.ritual_began)

    def rose(self, player: Player) -> None:
        self.pending[player].append(self._words.level % player.level)

    def died(self, player: Player) -> None:
        self.pending[player].append(self._words.dead)

    def _describe_tile(self, sight: Sight) -> bytes:
        words, (players, eggs, pile) = self._words, sight
        lying = b"".join((b" " + word) * pile[each] for word, each in words.resources.items())
        laid = (b" " + words.egg) * eggs
        text = (b" " + words.player) * players + (lying + laid if words.eggs_last else laid + lying)
        return text if words.pads_tiles else text[1:]
