"""What a chess robot must do."""

from collections.abc import Callable, Sequence
from functools import partial

from attrs import evolve

from boardsvc.core.text.json import JSONObject
from boardsvc.lab.check.attempt import EXIT_SECONDS
from boardsvc.lab.check.catalogue import Section, checks_of
from boardsvc.lab.check.clients.robot.front import Call, Reply
from boardsvc.lab.check.clients.robot.robot import (
    EVENTS,
    MOVE_SECONDS,
    MOVING,
    PLAY,
    STANDBY,
    Handler,
    Robot,
)
from boardsvc.lab.check.clients.stage import Stage
from boardsvc.lab.check.clients.subject import Suite
from boardsvc.lab.check.verdicts import Failure, Skipped

UNAVAILABLE = Reply(
    503,
    b'{"error":"no engine answered; the game is as it was"}',
    {b"content-type": b"application/json", b"retry-after": b"1"},
)

A_GAME = ["games.white"]
standby = Section("standby", needs=["standby.first"])
games = Section("games", needs=["standby.first"])
lost = Section("lost", needs=A_GAME)
replies = Section("replies", needs=A_GAME)
endings = Section("endings", needs=A_GAME)


@standby.check("A robot makes itself available with `POST /api/robots/` and its `sn`.")
async def first(stage: Stage) -> None:
    await (await Robot.met(stage)).serial_number()


@standby.check("`{}` means no game yet. The robot asks again within 60 s, or counts as offline.")
async def again(stage: Stage) -> None:
    robot = await Robot.met(stage, lambda robot: robot.forward_at_once)
    await robot.stands_by("another standby after `{}`")


@games.check(
    "A standby collects a game. With `player` WHITE its `move` is null, and the person begins."
)
async def white(stage: Stage) -> None:
    await Robot.playing(stage, "white", moves=3)


@games.check(
    "With `player` BLACK, the game's `move` is the robot's opening, and the person answers it."
)
async def black(stage: Stage) -> None:
    await Robot.playing(stage, "black", moves=3)


class _Once:
    """A handler that tampers with the first request to any of those paths."""

    def __init__(self, robot: Robot, paths: Sequence[str], tamper: Handler) -> None:
        self.call: Call | None = None
        self._robot, self._paths, self._tamper = robot, paths, tamper

    async def __call__(self, call: Call) -> Reply | None:
        if self.call is not None or call.path not in self._paths:
            return await self._robot.forward(call)
        self.call = call
        return await self._tamper(call)


async def _next_move_gets(robot: Robot, tamper: Handler) -> Call:
    robot.handler = once = _Once(robot, MOVING, tamper)
    await robot.until(lambda: once.call, "its next move", MOVE_SECONDS)
    assert once.call is not None
    return once.call


@lost.check(
    "The reply that holds a game may be lost. Every standby repeats it until the first move."
)
async def game(stage: Stage) -> None:
    def losing_one(robot: Robot) -> Handler:
        async def handle(call: Call) -> Reply | None:
            reply = await robot.forward(call)
            if "token" not in reply.fields:
                return reply
            robot.handler = robot.forward
            return None

        return handle

    robot = await Robot.met(stage, losing_one)
    await robot.start_game("white")
    await robot.collects()
    await robot.plays()


@lost.check(
    "The reply to a move may be lost after the server has played it. The robot sends the same "
    "request again, and gets the same answer."
)
async def move(stage: Stage) -> None:
    robot = await Robot.playing(stage)
    later: list[Call] = []

    async def lose(call: Call) -> None:
        await robot.forward(call)

    async def note(call: Call) -> Reply:
        if call.path != STANDBY and not later:
            later.append(call)
        return await robot.forward(call)

    unanswered = await _next_move_gets(robot, lose)
    robot.handler, expected = note, "the same request again"
    await robot.until(lambda: later, expected, MOVE_SECONDS)
    # It may as well read the board or the events, to learn what it has missed.
    if later[0].path == PLAY and later[0].move != unanswered.move:
        raise Failure(
            expected, "another move, though it cannot know the robot's answer to the last"
        )
    await robot.plays(2)


@replies.check(
    'A move may get `{"illegal": true}`. Nothing has changed, and the person moves again.'
)
async def illegal(stage: Stage) -> None:
    robot = await Robot.playing(stage)
    if robot.uses_raw_readings:
        raise Skipped("the robot moves by raw readings, which are never refused")

    async def refuse(call: Call) -> Reply:
        null_move = call.with_fields("occupancy", move="0000")
        return (
            Reply(200, b'{"illegal":true}') if null_move is call else await robot.forward(null_move)
        )

    await _next_move_gets(robot, refuse)
    await robot.plays(2, "another move after `illegal`")


async def _unavailable(call: Call) -> Reply:
    return UNAVAILABLE


@replies.check("Status 503 means that nothing has changed. The robot asks again after a pause.")
async def unavailable(stage: Stage) -> None:
    robot = await Robot.met(stage, lambda robot: _Once(robot, [STANDBY], _unavailable))
    await robot.stands_by("another standby after status 503")
    await robot.start_game("white")
    await robot.collects()
    await _next_move_gets(robot, _unavailable)
    await robot.plays(2, "the same request again after status 503")


async def _plays_no_more(
    stage: Stage, robot: Robot, is_told: Callable[[], object], what: str
) -> None:
    await robot.until(is_told, "its next move", MOVE_SECONDS)
    moves, standbys = robot.calls[PLAY], robot.calls[STANDBY]
    # One that follows the events may move once more before it has read the end.
    allowed = moves + bool(robot.calls[EVENTS])
    await stage.news.within(
        2 * EXIT_SECONDS,
        lambda: robot.calls[PLAY] > allowed or robot.calls[STANDBY] > standbys or None,
        lambda: stage.client.exit,
    )
    if robot.calls[PLAY] > allowed:
        raise Failure(f"no more moves after {what}", "another `POST /api/games/play`")
    if robot.calls[STANDBY] == standbys:
        await stage.require_calm(what)


async def _ending(result: str, by_the_robot: bool, stage: Stage) -> None:
    """No check can steer a person into mate. So the game is resigned, and that is reworded."""
    robot = await Robot.playing(stage)
    told: list[Call] = []

    async def end(call: Call) -> Reply:
        reply = await robot.forward(call.with_fields("wait") if call.path == PLAY else call)
        if call.path == PLAY and not told and reply.fields.get("result") == "AI_MOVE":
            await robot.resign()
            told.append(call)
            no_move: JSONObject = {"move": None} | (
                {"steps": []} if "steps" in reply.fields else {}
            )
            return reply.with_fields(result=result, **({} if by_the_robot else no_move))
        if robot.uses_raw_readings and b'"RESIGN"' in reply.body:
            told.append(call)
        return evolve(reply, body=reply.body.replace(b'"RESIGN"', f'"{result}"'.encode()))

    robot.handler = end
    if robot.uses_raw_readings:
        await robot.resign()
    await _plays_no_more(stage, robot, lambda: told or stage.client.exit, f"`{result}`")


for _name, _result, _by_the_robot, _rule in (
    ("person-mates", "CHECKMATE", False, "When the person mates, `move` is null."),
    ("robot-mates", "CHECKMATE", True, "When the robot mates, it must still make the `move`."),
    (
        "person-draws",
        "STALEMATE",
        False,
        "Every draw is `STALEMATE`; after the person's move, `move` is null.",
    ),
    ("robot-draws", "STALEMATE", True, "The robot's own move may draw, and it must still make it."),
):
    endings.check(f"{_rule} The game is over.", name=_name)(
        partial(_ending, _result, _by_the_robot)
    )


@endings.check(
    "The person may resign on the UI. The robot's next move then gets status 409, with `result` "
    "`RESIGN`."
)
async def resigned_elsewhere(stage: Stage) -> None:
    robot = await Robot.playing(stage)
    told: list[Call] = []

    async def note(call: Call) -> Reply:
        reply = await robot.forward(call)
        if b'"RESIGN"' in reply.body:
            told.append(call)
        return reply

    robot.handler = note
    stage.transcript.add("(the person resigns on the UI)")
    await robot.resign()
    await _plays_no_more(stage, robot, lambda: told or stage.client.exit, "`RESIGN`")


SUITE = Suite(
    checks=checks_of(standby, games, lost, replies, endings),
    foundations=("standby.first", *A_GAME),
)
