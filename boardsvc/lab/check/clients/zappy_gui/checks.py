"""What a Zappy GUI must outlive. The wire cannot show what it draws."""

from functools import partial
from random import Random

from boardsvc.games.zappy.wire.dialect import Dialect
from boardsvc.lab.check.catalogue import Section, checks_of
from boardsvc.lab.check.clients.stage import Stage
from boardsvc.lab.check.clients.subject import Suite
from boardsvc.lab.check.clients.zappy_gui.viewer import Viewer, dialect_of, flag_for, outlives
from boardsvc.lab.check.verdicts import Crash, Skipped, quoted

LARGE = 50  # a side; the newer reference takes 42
CROWD = 40

A_WORLD = ["start.world"]
start = Section("start")
lines = Section("lines", needs=[*A_WORLD, "lines.players"])
dialects = Section("dialects", needs=A_WORLD)
reading = Section("reading", needs=[*A_WORLD, "lines.players"])
worlds = Section("worlds", needs=[*A_WORLD, "lines.players"])


def _world(width: int = 10, height: int = 10) -> str:
    random = Random(1)
    tiles = (
        f"bct {x} {y} {' '.join(random.choice('000001') for _ in range(7))}"
        for y in range(height)
        for x in range(width)
    )
    return "\n".join([f"msz {width} {height}", "sgt 100", *tiles, "tna red", "tna blue"])


def _steps(text: str) -> list[str]:
    return [line.strip() for line in text.split(";")]


WORLD = _world()
BIRTHS = _steps(
    "enw 0 -1 3 4; enw 1 -1 3 4; pnw #0 3 4 1 1 red; pin 0 3 4 9 0 0 0 0 0 0; ebo 0;"
    "pnw #1 3 4 2 1 blue; pin 1 3 4 9 0 0 0 0 0 0; ebo 1"
)
SCENES = {
    "players": (
        "A player hatches from an egg, whose parent is -1 if it is one of a team's first. It "
        "turns, and walks over the map's edge.",
        _steps("ppo 0 3 4 4; ppo 0 2 4 4; ppo 0 1 4 4; ppo 0 0 4 4; ppo 0 9 4 4; plv 0 1"),
    ),
    "objects": (
        "Taking and setting are `pgt` and `pdr`, each followed by `pin` and `bct`.",
        _steps(
            "bct 3 4 1 1 0 0 0 0 1; pgt 1 6; pin 1 3 4 9 0 0 0 0 0 1; bct 3 4 1 1 0 0 0 0 0;"
            "pdr 1 0; pin 1 3 4 8 0 0 0 0 0 1; bct 3 4 2 1 0 0 0 0 0; bct 9 9 120 0 0 0 0 0 0"
        ),
    ),
    "sound": (
        "The text of `pbc` is the rest of the line, and may be anything.",
        [*_steps("pbc 0 hello; pbc 1 come to 3, 4: now; pbc 0 %s%s%n"), f"pbc 1 {'QUJD' * 225}"],
    ),
    "eject": ("`pex` names the pusher.", _steps("ppo 1 3 3 2; pex 0; ppo 1 3 4 2")),
    "rituals": (
        "`pic` lists one player or several, and `pie` ends the ritual with 1 or 0.",
        _steps(
            "bct 3 4 0 1 0 0 0 0 0; pic 3 4 1 0; pie 3 4 0; pic 3 4 1 0 1; plv 0 2; plv 1 2;"
            "pie 3 4 1; bct 3 4 0 0 0 0 0 0 0"
        ),
    ),
    "eggs": (
        "An egg is laid, matures, and is hatched or broken.",
        _steps(
            "pfk 0; enw 2 0 3 4; eht 2; pfk 1; enw 3 1 3 4; eht 3; pnw #2 3 4 3 1 red; ebo 2; edi 3"
        ),
    ),
    "server": (
        "The server tells of a new speed and of its own news, and refuses a request.",
        _steps("sst 50; sgt 50; smg The server stops at noon; suc; sbp"),
    ),
    "deaths": ("`pdi` removes a player, even the last one.", _steps("pdi 1; pdi 0")),
}
NUMBERED = [
    step for name in ("objects", "rituals", "eggs", "eject", "deaths") for step in SCENES[name][1]
]


@start.check("The GUI connects, and answers `WELCOME` with `GRAPHIC`.")
async def graphic(stage: Stage) -> None:
    await Viewer.met(stage)


@start.check("A new GUI is sent `msz`, `sgt`, each tile's `bct` and each team's `tna`, at once.")
async def world(stage: Stage) -> None:
    await outlives(stage, [WORLD])


@start.check("A GUI asks only what the protocol has. Anything else gets `suc`.", needs=A_WORLD)
async def requests(stage: Stage) -> None:
    viewer = await Viewer.met(stage)
    await viewer.show([WORLD, *BIRTHS])
    if viewer.strange is not None:
        stage.warn("only the protocol's nine requests", quoted(viewer.strange))


async def _scene(steps: list[str], stage: Stage) -> None:
    await outlives(stage, [WORLD, *BIRTHS, *steps])


for _name, (_rule, _scene_steps) in SCENES.items():
    lines.check(_rule, name=_name)(partial(_scene, _scene_steps))


@lines.check("`seg` names the team that has won. The GUI may end then, in good order.")
async def victory(stage: Stage) -> None:
    viewer = await Viewer.met(stage)
    await viewer.show([WORLD, *BIRTHS, "seg red"])
    await stage.require_calm("`seg red`", may_work=True)


async def _in_dialect(dialect: Dialect, stage: Stage) -> None:
    own = dialect_of(stage)
    if stage.like and dialect is not own:
        raise Skipped(f"the server that --like names speaks the dialect `{own}`")
    try:
        await outlives(stage, [WORLD, *BIRTHS, *NUMBERED], dialect)
    except Crash as crash:
        if dialect is not own:
            crash.cause += f" in {dialect}"
            crash.got += f". Serve it with `{flag_for(own)}`"
        raise


for _dialect, _rule in {
    Dialect.BARE: "Our default and the older reference write no `#` before any number.",
    Dialect.HASH: "The newer reference writes `#` before every player's and egg's number.",
    Dialect.TABLE: "The protocol's manual writes `#` in `pnw`, and nowhere else.",
}.items():
    dialects.check(
        f"{_rule} Pass over a `#` wherever it stands.",
        name=_dialect,
        needs=[f"lines.{name}" for name in SCENES],
        advisory=_dialect is not Dialect.TABLE,
    )(partial(_in_dialect, _dialect))


@reading.check("TCP may cut a line anywhere. Keep the bytes until their line feed comes.")
async def split(stage: Stage) -> None:
    await outlives(stage, [WORLD, *BIRTHS, *SCENES["players"][1]], in_pieces=True)


@reading.check("One read may hold many lines.")
async def joined(stage: Stage) -> None:
    await outlives(stage, [WORLD, "\n".join([*BIRTHS, *SCENES["players"][1] * 20])])


@worlds.check("A map need not be square. `msz` gives the width first, and `bct` gives x first.")
async def oblong(stage: Stage) -> None:
    for width, height in ((14, 10), (10, 14)):
        await outlives(stage, [_world(width, height), f"pnw #0 {width - 1} {height - 1} 2 1 red"])


@worlds.check(f"A map of {LARGE} by {LARGE} is more lines than one read holds.")
async def large(stage: Stage) -> None:
    corner = f"pnw #0 {LARGE - 1} {LARGE - 1} 2 1 red"
    await outlives(stage, [_world(LARGE, LARGE), corner, f"ppo 0 0 {LARGE - 1} 2"])


@worlds.check(
    "A GUI may join a game that is under way. Its players have any number and level, an egg's "
    "parent may be dead, and a ritual may be running.",
    needs=["lines.rituals", "lines.eggs"],
)
async def late_join(stage: Stage) -> None:
    present = [
        line
        for n in range(100, 100 + 3 * CROWD, 3)
        for line in (
            f"pnw #{n} {n // 7 % 10} {n % 10} {n % 4 + 1} {n % 8 + 1} {('red', 'blue')[n % 2]}",
            f"pin {n} {n // 7 % 10} {n % 10} {n} 3 2 1 0 2 1",
            f"plv {n} {n % 8 + 1}",
        )
    ]
    since = _steps("enw 70 7 1 1; eht 70; pic 6 2 1 112; plv 112 2; pie 6 2 1; pdi 103; edi 70")
    await outlives(stage, [WORLD, "\n".join(present), *since])


@worlds.check("A server may stop with no last word. The GUI may end, in good order.", fresh=True)
async def servers_end(stage: Stage) -> None:
    viewer = await outlives(stage, [WORLD, *BIRTHS])
    await stage.hang_up(viewer.connection)
    await stage.require_calm("the server has hung up", may_work=True)


async def _meets_players(stage: Stage) -> None:
    viewer = await Viewer.met(stage)
    if await viewer.show([WORLD, *BIRTHS, *SCENES["players"][1]]) is not None:
        raise Skipped("it does not speak this dialect")


SUITE = Suite(
    checks=checks_of(start, lines, dialects, reading, worlds),
    foundations=("start.graphic", *A_WORLD),
    arguments=("-p", "{port}", "-h", "{host}"),
    dialects=[flag_for(each) for each in (Dialect.BARE, Dialect.HASH, Dialect.TABLE)],
    probe=_meets_players,
)
