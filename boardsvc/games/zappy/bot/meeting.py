"""The players of one level come together on a tile, and hold ritual after ritual."""

from random import Random

from boardsvc.games.zappy.bot.body import Body, Steps
from boardsvc.games.zappy.bot.forage import forage
from boardsvc.games.zappy.bot.hideout import Hideout
from boardsvc.games.zappy.bot.offering import eat_from, offer, players_on, stones_lacking
from boardsvc.games.zappy.bot.plan import FOOD_RESERVE
from boardsvc.games.zappy.bot.reports import Activity
from boardsvc.games.zappy.bot.team import Mate, Team
from boardsvc.games.zappy.rules.elevation import TOP_LEVEL

# In ticks.
_WAIT_FOR_STONES = 200
_WAIT_FOR_REPORTS = 70
_CALL_EXPIRES_AFTER = 400
_CONFIRM_EVERY = 28

_MAX_STRIDE = 8
_SETBACKS_BEFORE_HIDING = 2  # one may be chance

_CALLS = (Activity.CALLING, Activity.OFFERING, Activity.INVITING, Activity.LEAVING)


class Meeting:
    def __init__(self, body: Body, team: Team, rng: Random, goal: int) -> None:
        self._body = body
        self._team = team
        self._rng = rng
        self._goal = goal
        self._hideout = Hideout(body, team, rng)
        self._setbacks = 0  # pushes and spoiled rituals, in the meetings that we have called

    def lead(self, patience: int) -> Steps[None]:
        """Call our peers here and raise them, until something is lacking or goes wrong."""
        if not self._is_hunted():
            yield from self._lead_aloud(patience)
        if self._is_hunted():
            yield from self._lead_into_hiding(patience)
        yield from self._team.report(Activity.ROAMING)

    def _is_hunted(self) -> bool:
        """A team that does not play to win never hides."""
        return self._goal == TOP_LEVEL and self._setbacks >= _SETBACKS_BEFORE_HIDING

    def _lead_into_hiding(self, patience: int) -> Steps[None]:
        body, hideout = self._body, self._hideout
        deadline, level = body.age + patience, body.level
        while body.age < deadline and self._may_lead():
            yield from hideout.invite()
            if hideout.all_ready():
                yield from hideout.lead_there(patience)
                break
            yield from body.check_inventory()
        if body.level == level:  # in a tiny world, or on an odd server, hiding may never work
            self._setbacks = 0

    def _lead_aloud(self, patience: int) -> Steps[None]:
        body, team = self._body, self._team
        deadline = body.age + patience
        while body.age < deadline and self._may_lead() and not self._is_hunted():
            pushes = body.pushes
            yield from team.report(Activity.OFFERING if self._all_here() else Activity.CALLING)
            here = (yield from body.look())[0]
            if body.level != team.reported_level:  # a stranger has cast for us
                yield from self._compare_levels()
            elif not self._all_here():
                yield from eat_from(body, here)
            elif stones_lacking(body, here) or players_on(here) < team.quorum():
                deadline = min(deadline, body.age + _WAIT_FOR_STONES)
                yield from offer(body, here, self._rng)
            elif (yield from body.cast()):
                deadline = body.age + patience
                yield from self._compare_levels()
            else:
                break  # whoever spoiled it is still about
            yield from body.check_inventory()
            self._setbacks += body.pushes - pushes
        self._setbacks += team.activity is Activity.OFFERING

    def attend(self, patience: int) -> Steps[None]:
        """Follow the call to its source and stay there, for as long as it lasts."""
        body, team = self._body, self._team
        last_bearing, straight = None, 0
        while caller := self.call():
            if caller.report.activity is Activity.LEAVING:
                yield from self._hideout.follow_there(caller, patience)
                break
            if caller.report.activity is Activity.INVITING and team.alignment.is_known:
                # Its reports draw a hunter away from the caller.
                yield from team.keep_in_touch(Activity.READY, every=_CONFIRM_EVERY)
                yield from forage(body, [1], [1], self._rng)
            elif not team.is_current(caller):
                yield from team.keep_in_touch(team.activity)
                yield from eat_from(body, (yield from body.look())[0])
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
            and caller.report.activity in _CALLS
            and (caller.report.activity is not Activity.LEAVING or self._team.is_ready())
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
        body = self._body
        yield from self._team.keep_in_touch(Activity.STAYING, every=_CONFIRM_EVERY)
        here = (yield from body.look())[0]
        # Stones set down early could be stolen, or let a stranger raise only some of us.
        if caller.report.activity is Activity.OFFERING and caller.report.level == body.level:
            yield from offer(body, here, self._rng)
        else:
            yield from eat_from(body, here)

    def _compare_levels(self) -> Steps[None]:
        """After a ritual, decide nothing until the others have said how it went for them."""
        body, team = self._body, self._team
        former, deadline = team.reported_level, body.age + _WAIT_FOR_REPORTS
        yield from team.report(
            Activity.CALLING if team.activity is Activity.OFFERING else team.activity
        )
        while body.age < deadline and not all(map(team.is_current, team.at_level(former))):
            yield from body.look()
