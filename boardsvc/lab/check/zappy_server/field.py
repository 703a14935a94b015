"""Players whose positions a GUI has told us, so that they can be steered to where a check needs."""

from collections import Counter
from collections.abc import Sequence

from attrs import evolve

from boardsvc.lab.check.attempt import SETTLE_SECONDS
from boardsvc.lab.check.verdicts import Disturbed, Failure, Skipped
from boardsvc.lab.check.zappy_server.figures import (
    COSTS,
    EAST,
    FACING_NAMES,
    LIFE_TICKS,
    NORTH,
    RESOURCES,
    WEST,
    Map,
    turned,
)
from boardsvc.lab.check.zappy_server.gui import Gui
from boardsvc.lab.check.zappy_server.player import Player
from boardsvc.lab.check.zappy_server.stage import Stage
from boardsvc.lab.common.waiting import together
from boardsvc.lab.gui_world import Position

MAX_TRIPS = 12  # to fetch one thing


class Field:
    def __init__(self, stage: Stage, gui: Gui) -> None:
        assert gui.world.size is not None
        self.stage = stage
        self.gui = gui
        self.map = Map(*gui.world.size)
        #: Whether GUIs are told of every move. If not, we ask; that kills the older reference.
        self.moves_are_sent = False
        #: What lies where, less what a walker has already set out for.
        self._unclaimed: dict[Position, list[int]] = {}
        #: Where a check has laid stones out, and no walker may take any.
        self.reserved: set[Position] = set()

    @classmethod
    async def of(cls, stage: Stage) -> "Field":
        gui = await stage.gui()
        if not stage.fresh and gui.world.players:
            raise Skipped("other players are in this world, and could disturb the check")
        return cls(stage, gui)

    async def join(self, team: int = 0) -> "Walker":
        mark = self.gui.mark
        player = await self.stage.join(team)
        born = await self.gui.event(mark, "pnw", after="a player joins")
        number, x, y, facing, _ = born.numbers
        return Walker(self, player, number, (x, y), facing)

    async def walkers(self, count: int, teams: int = 1) -> list["Walker"]:
        """New players, the first of whom has found out how this server's moves are to be read."""
        first = await self.join()
        await self.learn_whether_moves_are_sent(first)
        await self.learn_north(first)
        return [first, *[await self.join(number % teams) for number in range(1, count)]]

    async def learn_whether_moves_are_sent(self, walker: "Walker") -> None:
        mark = self.gui.mark
        await walker.turn(1)
        await walker.step()
        await self.gui.catch_up()
        await self.gui.connection.within(
            SETTLE_SECONDS, lambda: len(self.gui.since(mark, "ppo")) > 1 or None
        )
        self.moves_are_sent = len(self.gui.since(mark, "ppo")) > 1
        walker.position, walker.facing = await walker.whereabouts()

    async def learn_north(self, walker: "Walker") -> None:
        if walker.facing in (EAST, WEST):
            await walker.turn(1)
        mirrored = evolve(self.map, north=1)
        mirrored_step = mirrored.moved(walker.position, walker.facing)
        await walker.step()
        if (await walker.whereabouts())[0] == mirrored_step != walker.position:
            self.map, walker.position = mirrored, mirrored_step
        await walker.confirm()

    async def claim(self, resource: str, near: Position) -> Position:
        """The nearest tile with a `resource` that nobody else is fetching."""
        index = RESOURCES.index(resource)
        for _ in range(2):
            tiles = [tile for tile, pile in self._unclaimed.items() if pile[index] > 0]
            if tiles := [tile for tile in tiles if tile not in self.reserved]:
                tile = min(tiles, key=lambda tile: self.map.distance(near, tile))
                self._unclaimed[tile][index] -= 1
                return tile
            piles = await self.gui.whole_map()
            self._unclaimed = {tile: list(pile) for tile, pile in piles.items()}
        raise Failure(f"some {resource} on the map", "none, says `mct`", cause="no such tile")

    async def pile(self, tile: Position) -> Counter[str]:
        line = await self.gui.answer("bct {} {}".format(*tile), "bct")
        return +Counter(dict(zip(RESOURCES, line.numbers[2:], strict=True)))

    async def gather(self, walkers: Sequence["Walker"], tile: Position) -> None:
        await together(*(walker.go(tile) for walker in walkers))

    async def lay_out(
        self, walkers: Sequence["Walker"], tile: Position, stones: Counter[str], ticks_to_live: int
    ) -> None:
        """Bring the walkers to `tile`, well fed, and set those stones down there."""
        self.reserved.add(tile)
        wanted = list(stones.elements())

        async def bring(walker: Walker, share: Sequence[str]) -> None:
            for stone in share:
                await walker.eat(LIFE_TICKS // 2)
                await walker.fetch(stone)
            await walker.eat(ticks_to_live)
            await walker.go(tile)
            for stone in share:
                await walker.player.do(f"Set {stone}")

        await together(*(bring(w, wanted[n :: len(walkers)]) for n, w in enumerate(walkers)))

    async def rise(self, walkers: Sequence["Walker"], level: int) -> None:
        """The first casts, and all must reach that level."""
        caster, *others = (walker.player for walker in walkers)
        await caster.cast(level)
        await caster.begins_rising(crowded=level == 2 and bool(others))
        await caster.reaches(level)
        for other in others:
            await other.has_risen_too(level)


class Walker:
    def __init__(
        self, field: Field, player: Player, number: int, position: Position, facing: int
    ) -> None:
        self.player = player
        self.number = number
        #: Where the rules say that it is.
        self.position = position
        self.facing = facing
        self._field = field
        self._mark = field.gui.mark

    def __str__(self) -> str:
        return f"{self.player} on {self.position} facing {FACING_NAMES[self.facing]}"

    async def whereabouts(self) -> tuple[Position, int]:
        """Where the server says that it is."""
        gui = self._field.gui
        if self._field.moves_are_sent:
            await gui.catch_up()
        else:
            await gui.about_player("ppo", self.number)
        if seen := gui.world.players.get(self.number):
            self._check_on_the_map()
            return seen.position, seen.facing
        await self.player.do("Right")  # if it has starved, this says so
        got = next((f"`{flaw.text}`: {flaw.reason}" for flaw in gui.flaws), "a `pdi`")
        raise Failure(f"GUIs to know of player {self.number}", got, cause="pnw")

    def _check_on_the_map(self) -> None:
        """The GUI's world leaves out a `ppo` that is off the map, and so has an older position."""
        gui, map = self._field.gui, self._field.map
        moves = [line for line in gui.since(self._mark, "ppo") if line.numbers[0] == self.number]
        self._mark = gui.mark
        for line in moves:
            if not (0 <= line.numbers[1] < map.width and 0 <= line.numbers[2] < map.height):
                raise Failure(str(self), f"`{line}`, which is off the map", cause="off the map")

    async def confirm(self, cause: str = "movement") -> None:
        position, facing = await self.whereabouts()
        if (position, facing) != (self.position, self.facing):
            got = f"`ppo` puts it on {position} facing {FACING_NAMES[facing]}"
            raise Failure(str(self), got, cause)

    async def turn(self, rights: int) -> None:
        for command in {0: [], 1: ["Right"], 2: ["Right", "Right"], 3: ["Left"]}[rights % 4]:
            await self.player.do(command)
        self.facing = turned(self.facing, rights)

    async def face(self, facing: int) -> None:
        await self.turn(facing - self.facing)

    async def step(self) -> None:
        await self.player.do("Forward")
        self.position = self._field.map.moved(self.position, self.facing)

    async def go(self, tile: Position, facing: int | None = None) -> None:
        while self.position != tile:
            ahead, right = self._field.map.offset(self.position, self.facing, tile)
            if ahead > 0:
                await self.step()
            else:
                await self.turn(-1 if right < 0 else 1)
        await self.face(facing or self.facing)
        await self.confirm()

    async def fetch(self, resource: str) -> None:
        for _ in range(MAX_TRIPS):
            await self.go(await self._field.claim(resource, self.position))
            if await self.player.do(f"Take {resource}", "ok", "ko") == "ok":
                return
        got = f"`ko` on {MAX_TRIPS} such tiles"
        raise Failure(f"`ok` to `Take {resource}` where `mct` shows some", got, cause="Take `ok`")

    async def eat(self, ticks: float) -> None:
        """Take food until it can live that long."""
        for _ in range(100):
            if self.player.ticks_to_live >= ticks:
                return
            await self.fetch("food")
        raise Disturbed("a player could not take food as fast as it ate")

    async def rise_alone(self) -> None:
        """Reach level 2 where it stands, on a linemate that it has brought."""
        await self.fetch("linemate")
        await self.eat(LIFE_TICKS - COSTS["Incantation"])
        await self.player.do("Set linemate")
        await self._field.rise([self], 2)

    async def go_to_north_west_corner(self) -> None:
        await self.go((0, 0 if self._field.map.north < 0 else self._field.map.height - 1), NORTH)
