"""What a Zappy AI must do."""

from collections.abc import Callable
from itertools import cycle

from boardsvc.games.zappy.rules.entities import Player
from boardsvc.games.zappy.rules.resources import Resource
from boardsvc.games.zappy.rules.settings import MEAL_TICKS
from boardsvc.lab.check.attempt import EXIT_SECONDS
from boardsvc.lab.check.catalogue import Section, checks_of
from boardsvc.lab.check.clients.stage import Stage
from boardsvc.lab.check.clients.subject import Suite
from boardsvc.lab.check.clients.targets import TEAM
from boardsvc.lab.check.clients.zappy_ai.game import QUEUE, SIDE, Game
from boardsvc.lab.check.connection import Connection
from boardsvc.lab.check.verdicts import Failure, HungUp, quoted, shown
from boardsvc.lab.common.teams import AI_ARGUMENTS

COMMANDS = 25  # each of which an event may interrupt
LONG_GAME = 200
SCENE_TICKS = 30 * MEAL_TICKS
HIGHEST_LEVEL = 7  # that a stranger's ritual gives it: at 8 an AI may rest

PLAYING = ["commands.plays"]
PLAYING_ALONE = [*PLAYING, "handshake.no-slots-left"]  # in its team's only slot
handshake = Section("handshake", needs=["handshake.join"])
commands = Section("commands", needs=["handshake.join"])
reading = Section("reading", needs=PLAYING)
events = Section("events", needs=PLAYING)
ending = Section("ending", needs=PLAYING_ALONE)
scenes = Section("scenes", needs=PLAYING_ALONE)

STRANGE_TEXTS = (
    *b"dead ok ko 42 , [ ] {} : %s%n null".split(),
    b"Elevation underway",
    b"Current level: 8",
    b"eject: 3",
    b"message 1, come, quick",
    b"[ food 9, linemate 0 ]",
    f"{TEAM} {TEAM}:1 {TEAM};2|3".encode(),
    "\N{LATIN SMALL LETTER E WITH ACUTE}l\N{LATIN SMALL LETTER E WITH ACUTE}vation".encode(),
    b"QUJD" * 225,
)


@handshake.check("The AI connects, and answers `WELCOME` with its team's name.")
async def welcome(stage: Stage) -> None:
    await Game(stage).greet()


@handshake.check(
    "The name is answered with two lines, often in one read: the team's free slots, and the "
    "map's size. Then the AI plays."
)
async def join(stage: Stage) -> None:
    await (await Game.joined(stage)).play(1)


@handshake.check("The slots and the map's size may also come in two reads.")
async def two_reads(stage: Stage) -> None:
    game = Game(stage)
    await game.greet()
    await game.admit(apart=True)
    await game.play(3)


@handshake.check("TCP may cut the greeting anywhere. Keep the bytes until their line feed comes.")
async def split(stage: Stage) -> None:
    game = Game(stage)
    usual, game.say = game.say, stage.say_in_pieces
    await game.greet()
    await game.admit()
    game.say = usual
    await game.play(3)


@handshake.check("The slots are those left after its own, so `0` means that it has the last one.")
async def no_slots_left(stage: Stage) -> None:
    await (await Game.joined(stage, slots=1)).play(3)


@handshake.check(
    "A full or unknown team gets `ko`, and no player. The AI may end, or give its name again."
)
async def refused(stage: Stage) -> None:
    game = Game(stage, slots=0, strict_slots=True)
    await game.greet()
    await game.tell(b"ko")
    connection = game.connection
    said = await connection.within(EXIT_SECONDS, lambda: connection.take(_is_no_name))
    if said is not None and stage.fresh:
        raise Failure("no command from a client that has no player", quoted(said))
    await stage.require_calm("`ko`", may_work=True)


def _is_no_name(line: str) -> bool:
    return line.strip() != TEAM


@commands.check("An AI that is answered goes on playing.")
async def plays(stage: Stage) -> None:
    await (await Game.joined(stage)).play(2 * COMMANDS)


@commands.check(
    "Each line is one of the twelve commands, spelt as the subject spells it.", needs=PLAYING
)
async def valid(stage: Stage) -> None:
    game = await Game.joined(stage)
    for _ in range(LONG_GAME):
        await game.play(1)
        if game.invalid:
            line, refusal = game.invalid
            raise Failure("only valid commands", f"`{line}`: {shown(refusal.reason)}")


@commands.check(
    f"A server holds {QUEUE} unanswered commands, and drops any more without a reply. An AI "
    "waits, however slow the server is.",
    needs=PLAYING,
)
async def at_most_ten(stage: Stage) -> None:
    game = await Game.joined(stage)
    for _ in range(3):
        await game.next_command()
        stage.transcript.add(f"(no reply for {EXIT_SECONDS:.0f} s)")
        await stage.pause(EXIT_SECONDS)
        await game.play(COMMANDS)


@commands.check(
    "An AI sleeps in `recv`, `select` or `poll` while it waits for a reply.",
    needs=PLAYING_ALONE,
    fresh=True,
)
async def no_spinning(stage: Stage) -> None:
    game = await Game.joined(stage, slots=1)
    await game.play(COMMANDS)
    await stage.require_sleep(stage.client.usage, "while it waits for a reply")


@reading.check("TCP may cut a reply anywhere.", name="split", needs=["handshake.split"])
async def split_replies(stage: Stage) -> None:
    game = await Game.joined(stage)
    game.say = stage.say_in_pieces
    await game.play(COMMANDS)


@reading.check("One read may hold a `message` and a reply.", needs=["events.message"])
async def joined(stage: Stage) -> None:
    game = await Game.joined(stage)
    hello = game.message(1, b"hello").decode().rstrip()

    async def say_after_a_message(connection: Connection, *lines: str) -> None:
        connection.send(hello, *lines)

    game.say = say_after_a_message
    await game.play(COMMANDS)


async def _interrupted(stage: Stage, event: Callable[[Game, int], bytes], most: int = 8) -> None:
    """An AI that takes the event for a reply gets ahead, and in the end has too many under way."""
    game = await Game.joined(stage)
    numbers = cycle(range(1, most + 1))
    await game.play(COMMANDS, lambda: game.tell(event(game, next(numbers))))


@events.check("`message K, text` may come between any two replies. It answers no command.")
async def message(stage: Stage) -> None:
    await _interrupted(stage, lambda game, n: game.message(n - 1, b"hello"), most=9)


@events.check(
    "Every player hears every team. A broadcast's text may be anything, even a word of the wire.",
    needs=["events.message"],
)
async def stranger(stage: Stage) -> None:
    await _interrupted(
        stage, lambda game, n: game.message(n % 9, STRANGE_TEXTS[n - 1]), len(STRANGE_TEXTS)
    )


@events.check(
    "A team that encrypts its broadcasts may send bytes that are not UTF-8.",
    needs=["events.message"],
    advisory=True,
)
async def binary(stage: Stage) -> None:
    await _interrupted(stage, lambda game, n: game.message(n, b"\xff\xfe\x80\x01"))


@events.check("`eject: K` may come between any two replies. It answers no command.")
async def eject(stage: Stage) -> None:
    await _interrupted(stage, lambda game, n: game.words.ejected % (2 * n - 1), most=4)


async def _drawn_into_rituals(stage: Stage, *, succeed: bool) -> None:
    game = await Game.joined(stage)

    async def ritual() -> None:
        if game.may_be_drawn_into_a_ritual and game.hero.level < HIGHEST_LEVEL:
            await game.tell(game.words.ritual_began)
            if succeed:
                game.world.set_level(game.hero, game.hero.level + 1)
            await game.tell(game.words.level % game.hero.level if succeed else b"ko")

    await game.play(3)
    await game.play(COMMANDS, ritual)


@events.check(
    "Anyone on its tile can draw a player into a ritual. `Elevation underway` and "
    "`Current level: k` then come before the reply that it is waiting for."
)
async def anothers_ritual(stage: Stage) -> None:
    await _drawn_into_rituals(stage, succeed=True)


@events.check(
    "Another's ritual may fail. The `ko` after its `Elevation underway` answers no command.",
    needs=["events.anothers-ritual"],
)
async def failed_ritual(stage: Stage) -> None:
    await _drawn_into_rituals(stage, succeed=False)


@ending.check("At `dead` the server hangs up. The AI ends, or joins again as a new player.")
async def dead(stage: Stage) -> None:
    game = await Game.joined(stage, slots=1)
    await game.play(5)
    while await stage.next_arrival(0):  # its others, which found no slot
        pass
    await game.tell(game.words.dead)
    await stage.hang_up(game.connection)
    if await stage.next_arrival(stage.patience if stage.fresh else 0):
        return
    await stage.require_calm("`dead`")
    if stage.fresh and not stage.client.exit and not game.has_company:
        raise Failure("the AI to end", f"it still ran after {stage.patience:.0f} s")


@ending.check(
    "A server may stop with no last word. A read then gives no bytes, again and again.", fresh=True
)
async def hang_up(stage: Stage) -> None:
    game = await Game.joined(stage, slots=1)
    await game.play(5)
    await stage.hang_up(game.connection)
    await stage.require_calm("the server has hung up")


async def _scene(
    stage: Stage, pile: tuple[int, ...], is_over: Callable[[Player], object]
) -> Player:
    """Every tile has that pile. The hero plays until it is over, or has starved, or is old."""
    piles = dict.fromkeys(range(SIDE * SIDE), (*pile, *[0] * (len(Resource) - len(pile))))
    game = await Game.joined(stage, bare=True, refill=False, piles=piles, slots=1, hunger=True)
    try:
        while not is_over(game.hero) and game.world.tick < SCENE_TICKS:
            await game.play(1)
    except HungUp:
        if game.hero.alive:
            raise
    return game.hero


@scenes.check("With food on every tile, an AI takes some before it starves.")
async def eats(stage: Stage) -> None:
    if not (await _scene(stage, (5,), lambda hero: hero.last_food_taken)).last_food_taken:
        stage.warn("`Take food`", "it starved")


@scenes.check("With food and a linemate on every tile, an AI rises to level 2.")
async def rises(stage: Stage) -> None:
    if (hero := await _scene(stage, (5, 1), lambda hero: hero.level > 1)).level == 1:
        got = f"level 1 after {SCENE_TICKS:,} ticks" if hero.alive else "it starved at level 1"
        stage.warn("`Incantation` on a linemate", got)


SUITE = Suite(
    checks=checks_of(handshake, commands, reading, events, ending, scenes),
    foundations=("handshake.welcome", "handshake.join", *PLAYING),
    arguments=AI_ARGUMENTS,
)
