"""Food, and death without it."""

from boardsvc.lab.check.catalogue import Section
from boardsvc.lab.check.verdicts import Failure, Unconfirmed, quoted
from boardsvc.lab.check.zappy_server.figures import LIFE_TICKS, MEAL_TICKS
from boardsvc.lab.check.zappy_server.player import Player
from boardsvc.lab.check.zappy_server.stage import Stage
from boardsvc.lab.check.zappy_server.stopwatch import count_ticks
from boardsvc.lab.check.zappy_server.vocabulary import same_words

section = Section("hunger", needs=["handshake.join"])

COUNTING = ["lines.joined", "timing.forward"]
EATING = ["objects.take", "sight.form"]
FIRST_FOOD = 10
SLACK = MEAL_TICKS // 2


@section.check(
    f"A player is born with {FIRST_FOOD} food, of which it may eat one at once.",
    needs=["objects.inventory"],
)
async def newborn(stage: Stage) -> None:
    player = await stage.join()
    food = await _food(player)
    if not FIRST_FOOD - 1 - player.age // MEAL_TICKS <= food <= FIRST_FOOD:
        raise Failure(f"{FIRST_FOOD - 1} or {FIRST_FOOD} food", f"{food:g}")


@section.check(
    f"A player eats one food every {MEAL_TICKS} ticks.",
    needs=["hunger.newborn", *COUNTING],
    ticks=600,
)
async def meals(stage: Stage) -> None:
    player = await stage.join()
    before = await _food(player)
    ticks = await count_ticks(player, until=lambda ticks: ticks >= 4 * MEAL_TICKS)
    eaten = before - await _food(player)
    if not ticks // MEAL_TICKS <= eaten <= player.age // MEAL_TICKS + 1:
        got = f"{eaten:g} in {player.age:.0f} ticks"
        raise Failure(f"about {player.age / MEAL_TICKS:.0f} food to be eaten", got)


@section.check(
    f"A player that takes no food is sent `dead` after {LIFE_TICKS:,} ticks, and disconnected.",
    needs=[*COUNTING, *EATING],
    ticks=1700,
)
async def starvation(stage: Stage) -> None:
    counter = await stage.join()
    await counter.eat(LIFE_TICKS + 4 * MEAL_TICKS)
    idle, stage.starves = await stage.join(), True
    connection, expected = idle.connection, f"`{stage.words['dead']}` after {LIFE_TICKS:,} ticks"
    ticks = await count_ticks(
        counter,
        until=lambda ticks: ticks > LIFE_TICKS + SLACK or connection.unread or connection.closed,
    )
    if ticks > LIFE_TICKS + SLACK:
        raise Unconfirmed(expected, f"the player was alive after {ticks:,}", attempts=2)
    line = await connection.line(expected, wanted=idle.is_reply, due_in=LIFE_TICKS / idle.freq)
    if not same_words(line, stage.words["dead"]):
        raise Failure(expected, quoted(line))
    if (lived := (connection.came_at - idle.born_at) * idle.freq) < LIFE_TICKS - SLACK:
        raise Failure(expected, f"it came after {lived:,.0f}", cause="early death")
    await connection.within(stage.patience, lambda: None)
    if not connection.closed:
        stage.warn("a dead player's connection to be closed", "it stayed open")
    await stage.still_serves()


@section.check(
    f"Each food that a player takes lets it live {MEAL_TICKS} ticks longer.",
    needs=[*EATING, "hunger.starvation"],
    ticks=1500,
)
async def food(stage: Stage) -> None:
    player = await stage.join()
    await player.eat(LIFE_TICKS + MEAL_TICKS)
    stage.starves = True
    life = LIFE_TICKS + MEAL_TICKS * player.food_taken
    connection = player.connection
    seconds = (player.ticks_to_live - SLACK) / player.freq
    if await connection.within(seconds, lambda: connection.take(player.is_reply)):
        lived = (connection.came_at - player.born_at) * player.freq
        if lived < life - SLACK:
            expected = f"a life of {life:,} ticks, with {player.food_taken} food taken"
            raise Failure(expected, f"it ended after {lived:,.0f}")


async def _food(player: Player) -> float:
    """The subjects' example, `food 345`, can be read as ticks of life."""
    count = (await player.inventory())["food"]
    return count / MEAL_TICKS if count > MEAL_TICKS else count
