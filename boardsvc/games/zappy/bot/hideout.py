"""The defence against players who hunt by sound: rituals at a secret place, in silence.

The caller calls as usual, but only until each peer has come close enough to align its map with the
caller's. Then all walk to a place that only the team's key reveals, and say nothing until they
part. The hunter is left where the last word was spoken.
"""

from random import Random

from boardsvc.games.zappy.bot.body import Body, Steps
from boardsvc.games.zappy.bot.offering import eat_from, offer, players_on, stones_lacking
from boardsvc.games.zappy.bot.plan import FOOD_RESERVE
from boardsvc.games.zappy.bot.reckoning import QUARTER_TURNS
from boardsvc.games.zappy.bot.reports import Activity
from boardsvc.games.zappy.bot.team import Mate, Team
from boardsvc.games.zappy.rules.elevation import TOP_LEVEL

_MAX_STEPS_AWAY = 10  # along each axis


class Hideout:
    def __init__(self, body: Body, team: Team, rng: Random) -> None:
        self._body = body
        self._team = team
        self._rng = rng

    def invite(self) -> Steps[None]:
        """Call once. Peers cannot tell which way our map lies until they hear us move."""
        body, team = self._body, self._team
        yield from team.report(Activity.INVITING)
        if any(mate.bearing is None and team.is_current(mate) for mate in self._unready()):
            yield from body.walk(1, 0)
        else:
            yield from eat_from(body, (yield from body.look())[0])

    def all_ready(self) -> bool:
        return self._party() >= self._team.quorum()

    def lead_there(self, patience: int) -> Steps[None]:
        party, start = self._party(), self._team.spoke_at
        yield from self._team.report(Activity.LEAVING)
        yield from self._rise_at(self._place_from(start), party, patience, casting=True)

    def follow_there(self, caller: Mate, patience: int) -> Steps[None]:
        assert caller.report.last_spoke_at is not None
        place = self._team.alignment.ours(self._place_from(caller.report.last_spoke_at))
        yield from self._rise_at(place, self._team.quorum(), patience, casting=False)

    def _unready(self) -> list[Mate]:
        return [mate for mate in self._team.peers() if mate.report.activity is not Activity.READY]

    def _party(self) -> int:
        return 1 + len(self._team.peers()) - len(self._unready())

    def _place_from(self, start: complex) -> complex:
        """On the caller's map. Every teammate works out the same one."""
        rng = self._team.shared_random(start)
        furthest = min(self._body.torus.shorter_side // 2, _MAX_STEPS_AWAY)
        way = complex(rng.randint(furthest // 2, furthest), rng.randint(furthest // 2, furthest))
        return start + way * rng.choice(QUARTER_TURNS)

    def _rise_at(self, place: complex, party: int, patience: int, *, casting: bool) -> Steps[None]:
        body = self._body
        deadline, level = body.age + patience, body.level
        while body.age < deadline and body.level < TOP_LEVEL and body.food >= FOOD_RESERVE - 1:
            yield from body.walk_to(place)
            here = (yield from body.look())[0]
            if body.level != level:
                deadline, level = body.age + patience, body.level
            elif not body.is_at(place):
                continue
            elif players_on(here) < party:
                yield from eat_from(body, here)
            elif stones_lacking(body, here):
                yield from offer(body, here, self._rng)
            elif casting:
                yield from body.cast()
            yield from body.check_inventory()
