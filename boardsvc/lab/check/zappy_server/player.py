"""A player as its own AI knows it, with no help from a GUI."""

import re
from collections import Counter
from itertools import count

from boardsvc.lab.check.connection import Connection
from boardsvc.lab.check.verdicts import EARLY_DEATH, STARVED, Disturbed, Failure, Skipped, quoted
from boardsvc.lab.check.zappy_server.figures import (
    COSTS,
    LIFE_TICKS,
    MEAL_TICKS,
    RESOURCES,
    STONES,
    stones_to_reach,
)
from boardsvc.lab.check.zappy_server.vocabulary import Vocabulary, same_words

_MESSAGE = re.compile(r"\s*message\s*(\d{1,9})\s*,\s?(.*)", re.DOTALL)
_COUNTED = re.compile(r"\s*(\w+)\s+(\d{1,9})\s*")
_STEPS_IN_A_ROW = 7
MAX_STEPS = 80


class Player:
    """Commands are given in Epitech's words. A wrong reply raises Failure."""

    def __init__(self, connection: Connection, words: Vocabulary, freq: int, team: str) -> None:
        self.connection = connection
        self.words = words
        self.freq = freq
        self.team = team
        #: No later than the server's own idea of it.
        self.born_at = connection.clock.seconds()
        self.food_taken = 0
        #: The two lines of its greeting.
        self.slots_left = 0
        self.map_size = (0, 0)

    def __str__(self) -> str:
        return self.connection.label

    @property
    def age(self) -> float:
        return (self.connection.clock.seconds() - self.born_at) * self.freq

    @property
    def ticks_to_live(self) -> float:
        return LIFE_TICKS + MEAL_TICKS * self.food_taken - self.age

    def send(self, *commands: str) -> None:
        self.connection.send(*map(self.words.command, commands))

    async def reply(self, expected: str, ticks: float = 7) -> str:
        """The next line that is neither a broadcast nor a push."""
        line = await self.connection.line(expected, ticks / self.freq, self.is_reply)
        if same_words(line, self.words["dead"]):
            if self.ticks_to_live < 2 * MEAL_TICKS:
                raise Disturbed(STARVED)
            got = f"{quoted(line)}, with food for {self.ticks_to_live:.0f} more ticks"
            raise Failure(expected, got, cause=EARLY_DEATH)
        return line

    async def expect(self, command: str, *allowed: str, ticks: float = 7) -> str:
        """Take the reply to a command that was sent, and say which of those allowed it is."""
        choices = " or ".join(f"`{reply}`" for reply in allowed)
        expected = f"{choices} in reply to {quoted(self.words.command(command))}"
        line = await self.reply(expected, ticks)
        for reply in allowed:
            if same_words(line, reply):
                return reply
        # A misspelt reply is one fault, whichever commands get it.
        misspelt = any(same_words(line.strip("\0").lower(), reply.lower()) for reply in allowed)
        cause = f"the reply {line}" if misspelt else f"{command.partition(' ')[0]} {choices}"
        raise Failure(expected, quoted(line), cause)

    async def do(self, command: str, *allowed: str) -> str:
        self.send(command)
        ticks = COSTS.get(command.partition(" ")[0], 7)
        reply = await self.expect(command, *allowed or ["ok"], ticks=ticks)
        if reply == "ok":
            self.food_taken += {"Take food": 1, "Set food": -1}.get(command, 0)
        return reply

    async def look(self) -> list[Counter[str]]:
        self.send("Look")
        return await self.sight()

    async def sight(self) -> list[Counter[str]]:
        expected = "tiles such as `{0} player, food sibur,, linemate {1}`"
        line, parts = await self._list("Look", expected)
        tiles = [Counter(map(self.words.item, part.split())) for part in parts]
        if any(tile.keys() - {"player", "egg", *RESOURCES} for tile in tiles):
            raise Failure("only players, eggs and resources in sight", quoted(line), cause="Look")
        return tiles

    async def inventory(self) -> dict[str, int]:
        self.send("Inventory")
        return await self.counts()

    async def counts(self) -> dict[str, int]:
        expected = "all seven resources, such as `{0} food 9, linemate 0, ... thystame 0 {1}`"
        line, parts = await self._list("Inventory", expected)
        matches = [_COUNTED.fullmatch(part) for part in parts if part.strip()]
        counts = {self.words.item(match[1]): int(match[2]) for match in matches if match}
        if len(matches) != len(RESOURCES) or counts.keys() != set(RESOURCES):
            raise Failure(expected.format(*self.words.brackets), quoted(line), cause="Inventory")
        return counts

    async def free_slots(self) -> int:
        self.send("Connect_nbr")
        return await self.number(f"a number in reply to `{self.words['Connect_nbr']}`")

    async def number(self, expected: str) -> int:
        line = await self.reply(expected)
        if not re.fullmatch(r"[0-9]{1,9}", line.strip()):
            raise Failure(expected, quoted(line), cause="Connect_nbr")
        return int(line.strip())

    async def hear(self, text: str) -> int:
        """The direction from which a broadcast of exactly `text` came."""
        expected = f"`message K, {text}` for {self}"
        first_word = text.split()[0]
        line = await self.connection.line(expected, wanted=lambda line: first_word in line)
        match = _MESSAGE.fullmatch(line)
        if not match or match[2].strip() != text or int(match[1]) > 8:
            raise Failure(f"{expected}, with K from 0 to 8", quoted(line), cause="message")
        return int(match[1])

    async def pushed(self) -> int:
        """The direction from which it was pushed."""
        expected = f"`{self.words['eject:']} K` for {self}"
        line = await self.connection.line(expected, wanted=self.is_push)
        direction = line.replace(" ", "").removeprefix(self.words["eject:"])
        if not re.fullmatch("[0-8]", direction):
            raise Failure(expected, quoted(line), cause="eject")
        return int(direction)

    async def cast(self, level: int) -> None:
        await self.tidy(level)
        self.send("Incantation")

    async def tidy(self, level: int) -> None:
        """Epitech's French server holds a ritual only on exactly its stones, so take the rest."""
        if self.words.is_42:
            for thing in ((await self.look())[0] - stones_to_reach(level)).elements():
                if thing in STONES:
                    await self.do(f"Take {thing}", "ok", "ko")

    async def begins_rising(self, *, crowded: bool = False) -> None:
        """It is `crowded` if more players of its level are there than the ritual needs."""
        underway, ticks = self.words["Elevation underway"], COSTS["Incantation"]
        allowed = [underway, "ko"] if crowded and self.words.is_42 else [underway]
        if await self.expect("Incantation", *allowed, ticks=ticks) == "ko":
            raise Skipped("its rituals take exactly so many players, as on Epitech's French server")

    async def reaches(self, level: int) -> None:
        risen = f"{self.words['Current level:']} {level}"
        await self.expect("Incantation", risen, ticks=COSTS["Incantation"])

    async def has_risen_too(self, level: int) -> list[str]:
        """After another's ritual. Returns which of the caster's two lines it was not sent.

        The subject promises those only to the caster, so the level is read from its sight too.
        """
        risen = f"{self.words['Current level:']} {level}"
        untold = [self.words["Elevation underway"], risen]
        expected = f"{self}, who stood on the tile, to reach level {level} too"
        self.send("Look")
        while not (line := await self.reply(expected)).lstrip().startswith(self.words.brackets[0]):
            if not any(same_words(line, each) for each in untold):
                raise Failure(expected, quoted(line), cause="participant")
            untold = [each for each in untold if not same_words(line, each)]
        if risen in untold and line.count(",") + 1 < (level + 1) ** 2:
            raise Failure(expected, "no word of it, and no wider sight", cause="participant")
        return untold

    async def find(self, resource: str, *, present: bool = True) -> Counter[str]:
        """Wander until its own tile has `resource`, or lacks it. Returns what is on the tile."""
        for step in count(1):
            here = (await self.look())[0]
            if bool(here[resource]) == present:
                break
            if step > MAX_STEPS:
                got = f"{MAX_STEPS} steps and looks found none"
                kind = "with" if present else "without"
                raise Failure(f"a tile {kind} {resource}", got, cause="no such tile")
            if here["food"] and resource != "food" and self.ticks_to_live < LIFE_TICKS - MEAL_TICKS:
                await self.do("Take food", "ok", "ko")
            sidestep = ["Right", "Forward", "Left"] if step % _STEPS_IN_A_ROW == 0 else []
            for command in [*sidestep, "Forward"]:
                await self.do(command)
        return here

    async def eat(self, ticks: float) -> None:
        """Wander and take food until it can live that long."""
        for _ in range(MAX_STEPS):
            if self.ticks_to_live >= ticks:
                return
            await self.find("food")
            await self.do("Take food", "ok", "ko")
        raise Disturbed("a player could not take food as fast as it ate")

    def is_push(self, line: str) -> bool:
        return line.lstrip().startswith(self.words["eject:"].rstrip(":"))

    def is_reply(self, line: str) -> bool:
        return not (line.lstrip().startswith("message") or self.is_push(line))

    async def _list(self, command: str, expected: str) -> tuple[str, list[str]]:
        opening, closing = self.words.brackets[0], self.words.brackets[1]
        expected = expected.format(opening, closing)
        line = await self.reply(expected)
        text = line.strip()
        if not (text.startswith(opening) and text.endswith(closing)):
            raise Failure(expected, quoted(line), cause=command)
        return line, text[1:-1].split(",")
