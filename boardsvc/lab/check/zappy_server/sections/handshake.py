"""Greeting a client, and giving it a place in a team."""

from boardsvc.lab.check.attempt import SETTLE_SECONDS
from boardsvc.lab.check.catalogue import Section
from boardsvc.lab.check.verdicts import Failure, quoted
from boardsvc.lab.check.zappy_server.player import Player
from boardsvc.lab.check.zappy_server.stage import Stage
from boardsvc.lab.check.zappy_server.vocabulary import same_words

section = Section("handshake", needs=["handshake.welcome"])

JOINING = ["handshake.join"]


@section.check("The server speaks first, and greets each client with `WELCOME`.")
async def welcome(stage: Stage) -> None:
    for _ in range(2):
        await stage.greeted()


@section.check("A team's name is answered with two lines: its free slots, and the map's size.")
async def join(stage: Stage) -> None:
    await stage.join()


@section.check("The greeting gives the width, then the height.", needs=JOINING, fresh=True)
async def map_size(stage: Stage) -> None:
    player = await stage.join()
    if player.map_size != (stage.world.width, stage.world.height):
        expected = f"`{stage.world.width} {stage.world.height}`"
        raise Failure(expected, "`{} {}`".format(*player.map_size))


@section.check(
    "Each team has `-c` slots. A client is told how many are left after its own, so that 1 or "
    "more means that another can join.",
    needs=JOINING,
    fresh=True,
)
async def slots(stage: Stage) -> None:
    total = stage.world.slots
    for team in (0, 1):
        for taken in range(1, total + 1):
            player = await stage.join(team)
            if player.slots_left != total - taken:
                expected = f"`{total - taken}` for client {taken} of {total} in team {player.team}"
                raise Failure(expected, f"`{player.slots_left}`")


@section.check("`Connect_nbr` gives the team's free slots.", needs=JOINING, fresh=True)
async def connect_nbr(stage: Stage) -> None:
    player = await stage.join()
    await stage.join(team=1)
    for taken in (1, 2):
        if (free := await player.free_slots()) != stage.world.slots - taken:
            expected = f"`{stage.world.slots - taken}` with {taken} of {stage.world.slots} taken"
            raise Failure(expected, f"`{free}`")
        await stage.join()


@section.check("A name that is no team's is answered with `ko`.")
async def unknown_team(stage: Stage) -> None:
    await _is_refused(stage, "nobody-has-this-name", "an unknown team")


@section.check(
    "A client of a team with no free slot gets `ko`.",
    needs=[*JOINING, "movement.replies"],
    fresh=True,
)
async def full_team(stage: Stage) -> None:
    players = [await stage.join() for _ in range(stage.world.slots)]
    await _is_refused(stage, players[0].team, "a full team", players[0])


async def _is_refused(stage: Stage, name: str, what: str, bystander: Player | None = None) -> None:
    client = await stage.greeted()
    client.send(name)
    expected = f"`ko` for {what}"
    reply = await client.line(expected)
    if bystander and same_words(reply, "0"):
        # The subject's "number of slots available" can be read so, if no player is made.
        client.send(stage.words["Right"])
        await client.within(1, lambda: None)
        if not client.take(lambda line: same_words(line, "ok")):
            stage.warn(expected, "`0`")
            return
    if not same_words(reply, "ko"):
        raise Failure(expected, quoted(reply))
    await client.within(SETTLE_SECONDS, lambda: None)
    if client.closed:
        expected = "a chance to send another name, as the references give"
        stage.warn(expected, "`ko`, then a hang-up", usual_for=["epitech-french"])
    await stage.still_serves(bystander)
