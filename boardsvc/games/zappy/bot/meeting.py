"""The players of one level come together on a tile, and hold ritual after ritual."""

from random import Random

from boardsvc.games.zappy.bot.body import Body, Steps, pile_on
from boardsvc.games.zappy.bot.plan import FOOD_RESERVE
from boardsvc.games.zappy.bot.reports import Activity
from boardsvc.games.zappy.bot.team import Mate, Team
from boardsvc.games.zappy.rules.elevation import NEEDS
from boardsvc.games.zappy.rules.resources import Resource

# In ticks.
_WAIT_FOR_STONES = 200
_WAIT_FOR_REPORTS = 70
_CALL_EXPIRES_AFTER = 400
_CONFIRM_EVERY = 28

_MAX_STRIDE = 8


class Meeting:
    def __init__(self, body: Body, team: Team, rng: Random, goal: int) -> None:
        self._body = body
        self._team = team
        self._rng = rng
        self._goal = goal

    def lead(self, patience: int) -> Steps[None]:
        """Call our peers here and raise them, until something is lacking or goes wrong."""
        body, team = self._body, self._team
        deadline = body.age + patience
        while body.age < deadline and self._may_lead():
            yield from team.report(Activity.OFFERING if self._all_here() else Activity.CALLING)
            here = (yield from body.look())[0]
            if body.level != team.reported_level:  # a stranger has cast for us
                yield from self._compare_levels()
            elif not self._all_here():
                yield from self._eat_from(here)
            elif self._lacking(here) or here.count(b"player") < team.quorum():
                deadline = min(deadline, body.age + _WAIT_FOR_STONES)
                yield from self._offer(here)
            elif (yield from body.cast()):
                deadline = body.age + patience
                yield from self._compare_levels()
            else:
                break  # whoever spoiled it is still about
            yield from body.check_inventory()
        yield from team.report(Activity.ROAMING)

    def attend(self) -> Steps[None]:
        """Follow the call to its source and stay there, for as long as it lasts."""
        body, team = self._body, self._team
        last_bearing, straight = None, 0
        while caller := self.call():
            if not team.is_current(caller):
                yield from team.keep_in_touch(team.activity)
                yield from self._eat_from((yield from body.look())[0])
            elif caller.bearing is None:
                yield from self._stay(caller)
            else:
                # The longer a bearing has held, the further off the caller is likely to be.
                straight = straight + 1 if caller.bearing == last_bearing else 0
                last_bearing = caller.bearing
                yield from team.keep_in_touch(Activity.ROAMING)
                yield from body.walk_towards(caller.bearing, min(1 + straight // 6, _MAX_STRIDE))
            yield from body.check_inventory()
            if body.level != team.reported_level:
                yield from self._compare_levels()
        yield from team.keep_in_touch(Activity.ROAMING)

    def call(self) -> Mate | None:
        """Whoever is calling us, if we can afford to come."""
        body, caller = self._body, self._team.caller()
        if (
            caller is not None
            and caller.report.activity in (Activity.CALLING, Activity.OFFERING)
            and body.age < caller.age + _CALL_EXPIRES_AFTER
            and body.food >= FOOD_RESERVE - 1  # so that the caller gives up first
            and body.level < self._goal
        ):
            return caller
        return None

    def _may_lead(self) -> bool:
        team = self._team
        return (
            self._body.level < self._goal
            and team.caller() is None
            and team.must_rise()
            and team.has_food(FOOD_RESERVE)
        )

    def _all_here(self) -> bool:
        """By their own word, since a `Look` cannot tell a teammate from a stranger."""
        team = self._team
        staying = sum(
            mate.report.activity is Activity.STAYING
            and mate.bearing is None
            and team.is_current(mate)
            for mate in team.peers()
        )
        return 1 + staying >= team.quorum()

    def _stay(self, caller: Mate) -> Steps[None]:
        yield from self._team.keep_in_touch(Activity.STAYING, every=_CONFIRM_EVERY)
        here = (yield from self._body.look())[0]
        # Stones set down early could be stolen, or let a stranger raise only some of us.
        if caller.report.activity is Activity.OFFERING and caller.report.level == self._body.level:
            yield from self._offer(here)
        else:
            yield from self._eat_from(here)

    def _lacking(self, tile: bytes) -> list[int]:
        needs, lying = NEEDS[self._body.level].stones, pile_on(tile)
        return [stone for stone, count in enumerate(needs) if lying[stone] < count]

    def _offer(self, tile: bytes) -> Steps[None]:
        if ours := [stone for stone in self._lacking(tile) if self._body.inventory[stone]]:
            yield from self._body.set_down(self._rng.choice(ours))

    def _eat_from(self, tile: bytes) -> Steps[None]:
        if b"food" in tile:
            yield from self._body.take(Resource.FOOD)

    def _compare_levels(self) -> Steps[None]:
        """After a ritual, decide nothing until the others have said how it went for them."""
        body, team = self._body, self._team
        former, deadline = team.reported_level, body.age + _WAIT_FOR_REPORTS
        yield from team.report(
            Activity.CALLING if team.activity is Activity.OFFERING else team.activity
        )
        while body.age < deadline and not all(map(team.is_current, team.at_level(former))):
            yield from body.look()
