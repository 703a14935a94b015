"""Brings stored matches into line with what the operator has corrected, renamed or erased.

The tournament's event comes first. All here can be repeated, so a crash only puts it off.
"""

from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import suppress

import orjson
from attrs import evolve, frozen

from boardsvc.core.interfaces.rows import MatchRow, StoredEvent
from boardsvc.core.lifecycle import Phase, StopReason
from boardsvc.core.record import UnreadableMatch
from boardsvc.core.refusal import Refusal
from boardsvc.core.registry import GameRegistry
from boardsvc.core.text import fold
from boardsvc.core.text.json import encode_json
from boardsvc.tournaments import events
from boardsvc.tournaments.events import Created, Registered, Relabelled
from boardsvc.tournaments.log import EventLog
from boardsvc.tournaments.one_at_a_time import OneAtATime
from boardsvc.tournaments.results import as_ruled

NAME_FIELD, TITLE_FIELD = b'"name":', b'"title":'


@frozen
class Labels:
    """The names that are to stand in stored matches."""

    by_player: Mapping[int, str]
    #: By the folded names that erased players had, as a client may have given one as a guest.
    by_old_name: Mapping[str, str]

    def of(self, name: object, player: object) -> object:
        if not (name and isinstance(name, str)):
            return name
        if isinstance(player, int):
            return self.by_player.get(player, name)
        return self.by_old_name.get(fold(name), name)


class Amendments:
    def __init__(self, log: EventLog, registry: GameRegistry) -> None:
        self._log = log
        self._state = log.state
        self._registry = registry
        self._journal = registry.journal
        self._corrected = 0
        #: It may fail with JournalFailure.
        self.make = OneAtATime(self._make)

    @property
    def due(self) -> bool:
        return self._corrected < len(self._state.corrected) or bool(self._state.misnamed)

    async def _make(self) -> None:
        state = self._state
        while self._corrected < len(state.corrected):
            row = await self._row(state.corrected[self._corrected])
            if row is not None and (ruled := as_ruled(state, row)) != row:
                await self._journal.rewrite(rows=[ruled])
            self._corrected += 1
        if state.misnamed:
            await self._relabel()

    async def _relabel(self) -> None:
        state = self._state
        until, erased = state.version, state.erased.intersection(state.misnamed)
        names = {player: state.players[player].name for player in state.misnamed}
        outdated = {number: each async for number, each in self._outdated(erased)}
        old = {n: each for n, each in outdated.items() if isinstance(each, Registered)}
        titled = {n: each for n, each in outdated.items() if isinstance(each, Created)}
        labels = Labels(names, {fold(each.name): names[each.player] for each in old.values()})
        after = (0, 0)
        while page := await self._journal.find_events(NAME_FIELD, after):
            after = page[-1][0], page[-1][1].number
            await self._relabel_matches(page, labels)
        if erased:
            await self._retitle_matches(titled.values())
            # These go last, as a second attempt finds the old names in them.
            blank = {n: Registered(e.player, names[e.player], e.level) for n, e in old.items()}
            bodies = {number: events.encode(each) for number, each in blank.items()}
            for number, each in titled.items():
                bodies[number] = events.encode(state.tournaments[each.tournament].terms)
            await self._journal.rewrite(tournament_events=bodies)
            await self._journal.scrub()
        await self._log.commit(lambda _: [Relabelled(until)])

    async def _outdated(
        self, erased: Collection[int]
    ) -> AsyncIterator[tuple[int, Registered | Created]]:
        """The stored events that name those players, by number."""
        first, tournaments = 0, self._state.tournaments
        while erased and (page := await self._journal.tournament_events(first)):
            for number, body in enumerate(page, first):
                if NAME_FIELD not in body and TITLE_FIELD not in body:
                    continue
                with suppress(Exception):  # it is damaged, as the log has said
                    match event := events.decode(body):
                        case Registered() if event.player in erased:
                            yield number, event
                        case Created() if event != tournaments[event.tournament].terms:
                            yield number, event
            first += len(page)

    async def _retitle_matches(self, outdated: Collection[Created]) -> None:
        """A game may store its tournament's title, as chess does for the PGN."""
        retitled, after = {each.tournament for each in outdated}, (0, 0)
        while retitled and (page := await self._journal.find_events(TITLE_FIELD, after)):
            after, bodies = (page[-1][0], page[-1][1].number), []
            for match, stored in page:
                tournament, _ = self._state.begun.get(match, (None, None))
                if tournament and tournament.id in retitled:
                    with suppress(orjson.JSONDecodeError):
                        if "title" in (fields := orjson.loads(stored.body)):
                            body = encode_json({**fields, "title": tournament.terms.title})
                            bodies.append((match, evolve(stored, body=body)))
            if bodies:
                await self._journal.rewrite(events=bodies)

    async def _relabel_matches(self, page: list[tuple[int, StoredEvent]], labels: Labels) -> None:
        changed: defaultdict[int, list[StoredEvent]] = defaultdict(list)
        gone: set[int] = set()
        for match, stored in page:
            with suppress(orjson.JSONDecodeError):
                fields = orjson.loads(stored.body)
                if (relabelled := _relabelled(fields, labels)) != fields:
                    changed[match].append(evolve(stored, body=encode_json(relabelled)))
                    player = fields.get("player")
                    gone.update([match] if player is None or player in self._state.erased else [])
        rows = []
        for match in changed:
            row = await self._row(match)
            if row and row.phase is not Phase.FINISHED and match in gone:
                # Its next move would store the name again.
                with suppress(Refusal):
                    await self._registry.stop(match, StopReason.OPERATOR)
                row = await self._row(match)
            rows += [_with_labels(row, labels)] if row else []
        bodies = [(match, stored) for match, each in changed.items() for stored in each]
        if bodies:
            await self._journal.rewrite(rows=rows, events=bodies)

    async def _row(self, match: int) -> MatchRow | None:
        with suppress(UnreadableMatch):
            return await self._journal.row(match)
        return None


def _relabelled(value: object, labels: Labels) -> object:
    if isinstance(value, list):
        return [_relabelled(each, labels) for each in value]
    if not isinstance(value, dict):
        return value
    return {
        key: labels.of(each, value.get("player")) if key == "name" else _relabelled(each, labels)
        for key, each in value.items()
    }


def _with_labels(row: MatchRow, labels: Labels) -> MatchRow:
    seated = row.participants and tuple(
        evolve(each, name=str(labels.of(each.name, each.player))) for each in row.participants
    )
    return evolve(row, participants=seated)
