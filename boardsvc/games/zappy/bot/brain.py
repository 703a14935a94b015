"""One player's mind: the AI wire's replies in, commands out, and no other way to the world."""

from collections.abc import Callable
from random import Random

from boardsvc.core.strategy import BotLevel
from boardsvc.games.zappy.bot import plan
from boardsvc.games.zappy.bot.body import Body, Steps
from boardsvc.games.zappy.bot.forage import forage
from boardsvc.games.zappy.bot.meeting import Meeting
from boardsvc.games.zappy.bot.offering import pile_on
from boardsvc.games.zappy.bot.reports import Activity, ReportCodec
from boardsvc.games.zappy.bot.team import Team
from boardsvc.games.zappy.rules.commands import Command, Fork
from boardsvc.games.zappy.rules.elevation import TOP_LEVEL
from boardsvc.games.zappy.rules.resources import PER_HUNDRED_TILES, Resource
from boardsvc.games.zappy.wire.replies import Heard, Reply

MAX_TEAM = 24  # a team so large recruits no more

# In ticks.
_RECRUIT_AFTER = 300  # until then, the missing may just not have been heard yet
_LIE_LOW = 150  # after a meeting has broken up
_TICKS_A_TILE = 20  # when following a call

_SPARE_FOOD = 10
_SPARE_STONES = 2
_RARITY = [10 / PER_HUNDRED_TILES[resource] for resource in Resource]


class Brain:
    """Give it every reply from the map's size on, and after each batch ask for `next_command`.

    It calls `recruit` when one more client should join its team, with a brain of its own.
    """

    def __init__(
        self,
        key: bytes,
        rng: Random,
        recruit: Callable[[], object],
        level: BotLevel = BotLevel.HARD,
    ) -> None:
        #: For a person to read.
        self.doing = ""
        self._rng = rng
        self._recruit = recruit
        self._goal = plan.GOALS[level]
        self._body = Body()
        self._team = Team(self._body, ReportCodec(key, rng))
        self._meeting = Meeting(self._body, self._team, rng, self._goal)
        self._life: Steps[None] | None = None
        self._journey_ticks = 0
        self._next_call = 0
        self._next_recruiting = _RECRUIT_AFTER
        self._eggs_laid = 0

    @property
    def level(self) -> int:
        return self._body.level

    def hear(self, reply: Reply) -> None:
        if isinstance(reply, Heard):
            self._team.hear(reply.direction, reply.text)
        else:
            self._body.sense(reply)

    def next_command(self) -> Command | None:
        """None while the last is unanswered."""
        body = self._body
        if not body.is_free:
            return None
        if self._life is None:
            self._life = self._live()
            command = next(self._life)
        else:
            command = self._life.send(body.reply)
        body.begin(command)
        return command

    def _live(self) -> Steps[None]:
        body, team = self._body, self._team
        self._journey_ticks = _TICKS_A_TILE * (body.torus.width + body.torus.height) // 2
        patience = 2 * self._journey_ticks + 300
        while True:
            yield from body.check_inventory()
            yield from team.keep_in_touch(Activity.ROAMING)
            yield from self._fill_ranks()
            if self._goal <= body.level < TOP_LEVEL:
                self.doing = "only eating, having reached its goal"
                yield from self._just_eat()
            elif body.level == 1:
                self.doing = "looking for food, and a linemate to rise with"
                yield from self._rise_alone()
            elif self._meeting.call():
                self.doing = "following a teammate's call to a ritual"
                yield from self._meeting.attend(patience)
            elif self._should_call():
                self.doing = "calling its teammates to a ritual"
                yield from self._meeting.lead(patience)
                self._next_call = body.age + _LIE_LOW
            else:
                self.doing = "gathering food and stones"
                yield from self._forage()

    def _rise_alone(self) -> Steps[None]:
        """The first level takes only a linemate, and trebles what a player sees."""
        body = self._body
        if body.food > plan.FOOD_RESERVE:
            here = (yield from body.look())[0]
            if pile_on(here)[Resource.LINEMATE] and body.level == 1:
                if not (yield from body.cast()):
                    yield from body.walk(1, self._rng.choice((-1, 1)))
                return
            if body.inventory[Resource.LINEMATE]:
                yield from body.set_down(Resource.LINEMATE)
                return
        yield from self._forage()

    def _should_call(self) -> bool:
        body, team = self._body, self._team
        return (
            body.level < self._goal
            and body.age >= self._next_call
            and team.has_food(plan.food_to_top(body.level, self._journey_ticks))
            and team.caller() is None
            and team.must_rise()
            and max(team.stones_lacking()[1:]) <= 0
        )

    def _just_eat(self) -> Steps[None]:
        """A team that has reached its goal leaves the stones, and most food, to the others."""
        wanted = [2 * _SPARE_FOOD - self._body.food]
        yield from forage(self._body, wanted, [1], self._rng)

    def _forage(self) -> Steps[None]:
        body = self._body
        hunger = plan.food_to_top(body.level, self._journey_ticks) - body.food
        lacking = self._team.stones_lacking()[1:]
        wanted = [hunger + _SPARE_FOOD, *[count + _SPARE_STONES for count in lacking]]
        worth = [
            20 if body.food <= plan.FOOD_RESERVE + 1 else 1 if hunger > 0 else 0.2,
            *[
                rarity * (1.5 if count > 0 else 0.2)
                for count, rarity in zip(lacking, _RARITY[1:], strict=False)
            ],
        ]
        yield from forage(body, wanted, worth, self._rng)

    def _fill_ranks(self) -> Steps[None]:
        """Lay an egg for each missing player, and have those hatched that no client comes for."""
        body, team = self._body, self._team
        levels = team.levels()
        missing = team.is_recruiter() and len(levels) < MAX_TEAM and plan.players_missing(levels)
        if not missing:
            self._next_recruiting, self._eggs_laid = body.age + _RECRUIT_AFTER, 0
        elif body.age >= self._next_recruiting and body.food > plan.FOOD_RESERVE:
            if self._eggs_laid:
                free_slots = yield from body.count_free_slots()
                for _ in range(min(missing, self._eggs_laid, free_slots)):
                    self._recruit()
                self._eggs_laid = 0
            else:
                self.doing = "laying eggs, as a team needs six players"
                for _ in range(missing):
                    yield Fork()
                self._eggs_laid = missing
            self._next_recruiting = body.age + _RECRUIT_AFTER
