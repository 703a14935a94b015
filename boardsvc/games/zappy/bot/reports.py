"""What teammates tell each other, and why a player believes it.

A report bears a tag made with the team's key, so nobody else can write one. Anybody can repeat
one, from anywhere, but everyone alive hears the original first, so a number that counts up
gives the copy away. That leaves reports from before the hearer's birth, even from other worlds.
So a sender is believed only from the first report that quotes the hearer's own random name.
"""

import hmac
from enum import IntEnum
from hashlib import blake2s
from random import Random

from attrs import frozen

from boardsvc.games.zappy.rules.resources import Pile, Resource

MAX_SENDERS = 1024  # that one player keeps count of, dead ones too
MAX_QUOTED = 8  # names in each of a report's two lists

_NAME_BYTES = 5
_TAG_BYTES = 8
_MAX_TEXT = 512


def team_key(secret: bytes, team: str) -> bytes:
    """Teams that share a secret still cannot speak for each other."""
    return hmac.digest(secret, team.encode(), "sha256")


class Activity(IntEnum):
    ROAMING = 0
    CALLING = 1  # come to me
    OFFERING = 2  # all are here: set the stones down
    STAYING = 3  # I am with the caller, and will say so before I move
    # Of a meeting at a hideout.
    INVITING = 4  # come to me, until you can read my map
    READY = 5  # I can read the caller's map
    LEAVING = 6  # go to the hideout, and say no more


@frozen
class Report:
    level: int
    activity: Activity
    inventory: Pile
    #: Of a caller who invites or leaves: where its report before this one went out, on its map.
    #: Neither part is negative.
    last_spoke_at: complex | None = None


class ReportCodec:
    """Its texts have no spaces, which some servers refuse."""

    def __init__(self, key: bytes, rng: Random) -> None:
        self.name = rng.randbytes(_NAME_BYTES).hex().encode()
        self._key = key
        self._rng = rng
        self._sent = 0
        self._believed: dict[bytes, int] = {}  # the number of each one's last report
        self._doubted: dict[bytes, None] = {}  # to be asked to quote our name
        self._asking: dict[bytes, None] = {}  # have asked us to quote theirs

    def seal(self, report: Report) -> bytes:
        self._sent += 1
        numbers = [self._sent, report.level, report.activity, *report.inventory]
        if (place := report.last_spoke_at) is not None:
            numbers += [round(place.real), round(place.imag)]
        fields = (
            self.name,
            b"-".join([b"%d" % number for number in numbers]),
            self._quote(self._doubted),
            self._quote(self._asking),
        )
        message = b".".join(fields)
        return b"%s.%s" % (message, self._tag(message))

    def open(self, text: bytes) -> tuple[bytes, Report] | None:
        """The sender and its report, if a teammate has said this just now."""
        if len(text) > _MAX_TEXT:
            return None
        message, _, tag = text.rpartition(b".")
        if not hmac.compare_digest(tag, self._tag(message)):
            return None
        try:
            sender, numbers, asked, answered = message.split(b".")
            number, level, activity, *rest = map(int, numbers.split(b"-"))
            inventory, place = tuple(rest[: len(Resource)]), rest[len(Resource) :]
            report = Report(
                level, Activity(activity), inventory, complex(*place) if place else None
            )
        except (ValueError, TypeError, OverflowError):  # from a version that speaks differently
            return None
        if sender == self.name or number <= self._believed.get(sender, 0):
            return None
        if sender not in self._believed and not self._admits(sender, asked + b"-" + answered):
            return None
        self._believed[sender] = number
        if self.name in asked:
            self._asking[sender] = None
        return sender, report

    def shared_random(self, topic: bytes) -> Random:
        """The same numbers for every teammate, which no stranger can foresee."""
        return Random(hmac.digest(self._key, topic, "sha256"))

    def _admits(self, sender: bytes, quoted: bytes) -> bool:
        if self.name in quoted:
            self._doubted.pop(sender, None)
            return len(self._believed) < MAX_SENDERS
        if len(self._doubted) < MAX_SENDERS:
            self._doubted[sender] = None
        return False

    def _quote(self, names: dict[bytes, None]) -> bytes:
        """At random, so that replays of the dead cannot crowd out the living for long."""
        chosen = list(names)
        names.clear()
        if len(chosen) > MAX_QUOTED:
            chosen = self._rng.sample(chosen, MAX_QUOTED)
        return b"-".join(chosen)

    def _tag(self, message: bytes) -> bytes:
        return blake2s(message, key=self._key, digest_size=_TAG_BYTES).hexdigest().encode()
