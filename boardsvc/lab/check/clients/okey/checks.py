"""What an Okey client must do."""

from functools import partial

from boardsvc.core.text.json import JSONObject
from boardsvc.games.okey.rules.tiles import BY_NAME
from boardsvc.games.okey.wire.tiles import write_tile
from boardsvc.lab.check.attempt import EXIT_SECONDS, SETTLE_SECONDS
from boardsvc.lab.check.catalogue import Section, checks_of
from boardsvc.lab.check.clients.okey.seat import (
    LINES,
    MANUAL,
    OKEY,
    PLAIN_HAND,
    TOKEN,
    WRAPPED,
    Messages,
    Seat,
)
from boardsvc.lab.check.clients.stage import Stage
from boardsvc.lab.check.clients.subject import Suite
from boardsvc.lab.check.verdicts import Skipped, quoted

A_TURN = ["start.turn"]
start = Section("start")
turns = Section("turns", needs=A_TURN)
rack = Section("rack", needs=A_TURN)
reading = Section("reading", needs=[*A_TURN, "rack.draw"])
trouble = Section("trouble", needs=[*A_TURN, "rack.draw"])
endings = Section("endings", needs=A_TURN)

WINNING_MELDS = (
    "black1 black2 black3 black4",
    "blue7 red7 yellow7",
    "yellow9 yellow10 yellow11 yellow12",
    "blue11 blue12 blue13",
)


@start.check("The client connects, and asks for a room: `create`, `random` or `join`.")
async def room(stage: Stage) -> None:
    await (await Seat.met(stage)).enter()


@start.check(
    "At `get` the client sends `draw` or `take`. At its own `throw`, the one with `reply` 1, it "
    "sends the 14 tiles that it keeps."
)
async def turn(stage: Stage) -> None:
    await (await Seat.dealt(stage)).turn()


@start.check("A client that works with the server's defaults works on anyone's server.")
async def dialect(stage: Stage) -> None:
    if stage.dialect:
        got = f"it plays only on a server with `{stage.dialect}`, as the other checks now are"
        stage.warn("a client that needs no flag", got)
    else:
        await _two_turns(stage)


async def _two_turns(stage: Stage) -> None:
    seat = await Seat.dealt(stage)
    await seat.rounds(1)
    await seat.turn()


@turns.check("Seat 1 waits for three others, and begins. Its `discard` is empty, so it must draw.")
async def first(stage: Stage) -> None:
    seat = await Seat.met(stage, number=1)
    await seat.enter()
    await stage.pause(EXIT_SECONDS)
    await seat.deal()
    await seat.turn()


@turns.check("Every draw, take and throw is told to all, with `reply` 0. That is no prompt.")
async def of_others(stage: Stage) -> None:
    seat = await Seat.dealt(stage, number=4)
    await seat.rounds(1)
    await stage.pause(SETTLE_SECONDS)
    seat.require_silence("while others play")


@rack.check("The `hand` of a throw is that of the prompt, with the new tile, less any one tile.")
async def draw(stage: Stage) -> None:
    await (await Seat.dealt(stage)).rounds(4)


@rack.check("A tile that is taken joins the rack as a drawn one does.", needs=["rack.draw"])
async def take(stage: Stage) -> None:
    hand = PLAIN_HAND.replace("black4", "black2").replace("blue8", "blue12")
    seat = await Seat.dealt(stage, hand=hand)
    await seat.rounds(5, offered=f"{OKEY} black3 blue13 yellow11")
    if not seat.has_taken:
        raise Skipped("the client took no discard, not even an okey")


@rack.check(
    "A false joker has the colour `joker`, and is sent back so. An okey is sent back as itself.",
    needs=["rack.draw"],
)
async def jokers(stage: Stage) -> None:
    hand = PLAIN_HAND.replace("black4", "joker").replace("blue5", str(OKEY))
    await (await Seat.dealt(stage, hand=hand)).rounds(3, drawn=f"joker {OKEY}")


@rack.check("There are two of each tile. Throwing one leaves the other.", needs=["rack.draw"])
async def twins(stage: Stage) -> None:
    hand = "black1 black7 blue2 blue11 red9 " * 2 + "yellow4 yellow13 red12 blue6"
    await (await Seat.dealt(stage, hand=hand)).rounds(4, drawn="yellow4 black10 black10")


@reading.check("TCP may cut a message anywhere. Keep the bytes until its last brace comes.")
async def split(stage: Stage) -> None:
    seat = await Seat.met(stage)
    stage.transcript.add("(each message is sent in pieces)")
    seat.say = stage.say_in_pieces
    await seat.enter()
    await seat.deal()
    await seat.turn()


@reading.check("Messages have no separator, and one read may hold several: `{...}{...}`.")
async def joined(stage: Stage) -> None:
    seat = await Seat.met(stage)
    await seat.enter()
    held: list[str] = []

    async def say_with_the_prompt(connection: Messages, *messages: str) -> None:
        held.extend(messages)
        if held[-1].startswith('{"reply":1'):
            stage.transcript.add(f"(the next {len(held)} in one write)")
            connection.send(*held)
            held.clear()

    seat.say = say_with_the_prompt
    await seat.deal()
    await seat.rounds(2)


@trouble.check(
    "An `error` changes nothing, and the connection stays open. A client whose move came too "
    "late plays on at its next prompt."
)
async def error(stage: Stage) -> None:
    seat = await Seat.dealt(stage)
    await seat.prompt()
    await seat.time_out()
    await seat.refuse("it is player 3's turn", "out-of-turn")
    await stage.pause(SETTLE_SECONDS)
    seat.connection.unread.clear()  # it may well have tried again
    await seat.others_play()
    await seat.turn()


@trouble.check("When another player drops, the game goes on, and the server plays that seat.")
async def another_drops(stage: Stage) -> None:
    seat = await Seat.dealt(stage)
    await seat.turn()
    await seat.tell({"reply": 0, "msg": "Player 3 disconnected."})
    await seat.others_play()
    await seat.turn()


@trouble.check(
    "A connection may drop. The client may end, or get its seat back by `join` with its `token`."
)
async def it_drops(stage: Stage) -> None:
    seat = await Seat.dealt(stage)
    await seat.turn()
    await stage.hang_up(seat.connection)
    if (again := await stage.next_arrival(2 * EXIT_SECONDS)) is None:
        await stage.require_calm("a lost connection")
        return
    back = Seat(stage, again, seat.number, " ".join(map(str, seat.hand)))
    if (request := await back.enter()).get("command") == "join" and request.get("token") != TOKEN:
        stage.warn("`join` with the room reply's `token`", quoted(str(request)))
    await back.deal()
    await back.turn()


async def _ending(winner: int, stage: Stage) -> None:
    seat = await Seat.dealt(stage)
    await seat.turn()
    end: JSONObject = {"winner": 0, "points": 0, "melds": []}
    words = "The stock is empty, and nobody wins"
    if winner:
        melds = [[write_tile(BY_NAME[n], OKEY) for n in meld.split()] for meld in WINNING_MELDS]
        end, words = {"winner": winner, "points": 2, "melds": melds}, f"Player {winner} wins"
    if winner != seat.number:
        await seat.others_play([3])
    await seat.broadcast({"action": "end", **end, "msg": words})
    await stage.require_calm("`end`", may_work=True)
    seat.require_silence("after `end`")


for _name, _winner, _rule in (
    ("won", 2, "The server sees a winning hand by itself, and tells all with `end`."),
    ("lost", 3, "Another player's win ends the game, with `end` and that player's `melds`."),
    ("nobody", 0, "When the stock is empty, `end` has `winner` 0 and no `melds`."),
):
    endings.check(_rule, name=_name)(partial(_ending, _winner))


SUITE = Suite(
    checks=checks_of(start, turns, rack, reading, trouble, endings),
    foundations=("start.room", *A_TURN),
    dialects=("", WRAPPED, MANUAL, LINES),
    probe=_two_turns,
)
