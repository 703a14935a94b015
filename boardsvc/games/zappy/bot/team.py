"""A player's picture of its team, made of the reports that it has believed."""

from random import Random

from attrs import frozen

from boardsvc.games.zappy.bot import plan
from boardsvc.games.zappy.bot.body import Body, Steps
from boardsvc.games.zappy.bot.reckoning import Alignment
from boardsvc.games.zappy.bot.reports import Activity, Report, ReportCodec
from boardsvc.games.zappy.rules.commands import Broadcast
from boardsvc.games.zappy.rules.elevation import PLAYERS_TO_WIN
from boardsvc.games.zappy.rules.resources import Pile

REPORT_EVERY = 100  # ticks
PRESUMED_DEAD_AFTER = 900  # a teammate may be silent through two rituals


@frozen
class Mate:
    """A teammate's last report, and how it was heard."""

    name: bytes
    report: Report
    bearing: int | None
    age: int  # the hearer's, at the time
    interruptions: int  # likewise
    place: complex  # likewise


class Team:
    def __init__(self, body: Body, codec: ReportCodec) -> None:
        self._body = body
        self._codec = codec
        self._mates: dict[bytes, Mate] = {}
        self.activity = Activity.ROAMING
        self.reported_level = body.level
        self.reported_at = -REPORT_EVERY
        #: Of the caller's map, since it began to invite.
        self.alignment = Alignment(body.torus)
        self._inviter: bytes | None = None

    def hear(self, direction: int, text: bytes) -> None:
        if opened := self._codec.open(text):
            name, report = opened
            body = self._body
            bearing = body.bearing_of(direction)
            before = self._mates.get(name)
            mate = Mate(name, report, bearing, body.age, body.interruptions, body.place)
            self._mates[name] = mate
            if report.last_spoke_at is not None and mate is self.caller():
                self._align(before, report.last_spoke_at)

    def _align(self, before: Mate | None, spoken_at: complex) -> None:
        if before and before.name == self._inviter and before.report.activity is Activity.INVITING:
            self.alignment.observe(spoken_at, before.place, before.bearing)
        else:
            self.alignment = Alignment(self._body.torus)
            self._inviter = before.name if before else None

    def report(self, activity: Activity) -> Steps[None]:
        body = self._body
        self.activity, self.reported_level, self.reported_at = activity, body.level, body.age
        oldest = body.age - PRESUMED_DEAD_AFTER
        self._mates = {name: mate for name, mate in self._mates.items() if mate.age > oldest}
        place = self.spoke_at if activity in (Activity.INVITING, Activity.LEAVING) else None
        report = Report(body.level, activity, tuple(body.inventory), place)
        yield Broadcast(self._codec.seal(report))

    @property
    def spoke_at(self) -> complex:
        """Where our last report went out, as the next one would give it."""
        place, lap = self._body.spoke_at, self._body.torus.lap
        return complex(place.real % lap, place.imag % lap)

    def shared_random(self, place: complex) -> Random:
        return self._codec.shared_random(b"%d %d" % (place.real, place.imag))

    def keep_in_touch(self, activity: Activity, every: int = REPORT_EVERY) -> Steps[None]:
        """Report if there is news, or if it is time to."""
        is_news = activity is not self.activity or self._body.level != self.reported_level
        if is_news or self._body.age >= self.reported_at + every:
            yield from self.report(activity)

    def is_current(self, mate: Mate) -> bool:
        """Whether we still stand as we did when we heard it."""
        return mate.interruptions == self._body.interruptions

    def is_ready(self) -> bool:
        """Whether we have promised to go to the caller's hideout, and can find it."""
        return self.activity is Activity.READY and self.alignment.is_known

    def levels(self) -> list[int]:
        return [self._body.level, *[mate.report.level for mate in self._mates.values()]]

    def at_level(self, level: int) -> list[Mate]:
        return [mate for mate in self._mates.values() if mate.report.level == level]

    def peers(self) -> list[Mate]:
        return self.at_level(self._body.level)

    def must_rise(self) -> bool:
        """Whether it is the turn of our level."""
        return plan.next_to_rise(self.levels()) == self._body.level

    def caller(self) -> Mate | None:
        """Who calls the meetings of our level: the first by name. None if we do."""
        first = min(self.peers(), key=lambda mate: mate.name, default=None)
        return first if first and first.name < self._codec.name else None

    def is_recruiter(self) -> bool:
        return all(self._codec.name < name for name in self._mates)

    def quorum(self) -> int:
        """More than a ritual needs, since whoever misses one may never catch up."""
        return min(1 + len(self.peers()), PLAYERS_TO_WIN)

    def has_food(self, each: int) -> bool:
        """Whether we have so much, and so have enough peers for a quorum."""
        fed = sum(mate.report.inventory[0] >= each for mate in self.peers())
        return self._body.food >= each and 1 + fed >= self.quorum()

    def stones_lacking(self) -> Pile:
        """What we and our peers have yet to find; negative for a surplus. Its food is not used."""
        level = self._body.level
        peers = self.at_level(1) + self.at_level(2) if level <= 2 else self.peers()
        inventories = [mate.report.inventory for mate in peers]
        held = map(sum, zip(self._body.inventory, *inventories, strict=False))
        return tuple(need - has for need, has in zip(plan.stones_to_top(level), held, strict=False))
