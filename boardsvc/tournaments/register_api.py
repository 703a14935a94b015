"""The routes by which the operator keeps the register of players."""

import io
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any
from urllib.parse import quote as percent_encode

import multipart  # type: ignore[import-untyped]
from msgspec.structs import replace
from twisted.web import http

from boardsvc.core.host import Host
from boardsvc.core.http import Done, Exchange, Routes, json_app, typed
from boardsvc.core.http.fields import convert
from boardsvc.core.interfaces.journal import JournalFailure
from boardsvc.core.refusal import Refusal, Unavailable, quote
from boardsvc.core.text import fold
from boardsvc.core.text.names import read_name
from boardsvc.tournaments import register, shapes
from boardsvc.tournaments.api import NOT_FOUND
from boardsvc.tournaments.cards import qr_codes
from boardsvc.tournaments.class_list import Choices, Role, read_entries
from boardsvc.tournaments.entries import MAX_KEY, Entry, bad_player, read_class, read_entry
from boardsvc.tournaments.events import Event, Registered
from boardsvc.tournaments.keys import new_keys
from boardsvc.tournaments.parcels import in_parcels
from boardsvc.tournaments.player_views import matching
from boardsvc.tournaments.preview import look_at, preview_row
from boardsvc.tournaments.register import Consent, Enrolment, find_class, find_player
from boardsvc.tournaments.service import Tournaments
from boardsvc.tournaments.sheets import bad_list
from boardsvc.tournaments.state import State

PLAYERS = "/api/v1/operator/players"
ONE = f"{PLAYERS}/<int:player_id>"
CONFLICTS = (
    *("player-busy", "game-decided", "tournament-over"),
    *("name-taken", "key-taken", "address-taken"),
)
STATUSES = NOT_FOUND | dict.fromkeys(CONFLICTS, http.CONFLICT)
ROWS_A_STEP = 100
MAX_CARDS = 1_000


class RegisterRoutes:
    app = json_app(STATUSES)

    def __init__(self, service: Tournaments, host: Host) -> None:
        self._service = service
        self._state = service.state
        self._inspector = host.inspector
        self._fair_queue = host.connections.fair_queue
        self.routes = Routes((PLAYERS,), self.app, operator=True)

    @app.route(PLAYERS, methods=["GET"])
    @typed()
    async def players(self, request: Exchange, query: shapes.PlayersQuery) -> shapes.Register:
        """The registered players, how each is known, and the classes"""
        await self._service.log.catch_up()
        found = matching(self._state, query)
        return {
            "players": [*map(_listed, found[query.offset :][: query.limit])],
            "total": len(found),
            "classes": [{"name": name, "players": size} for name, size in _classes(self._state)],
        }

    @app.route(PLAYERS, methods=["POST"])
    @typed(secret=True, refuses=[404, 409])
    async def add(self, request: Exchange, body: shapes.NewPlayers) -> shapes.Enrolled:
        """Register players. A key is made for each who has neither a key nor an address"""
        listed = [body] if body.players is None else body.players
        entries = [entry_of(each, str(body.group or "")) for each in listed]
        return await self._enrol(entries, Consent(update=body.update, reassign=body.reassign))

    @app.route(f"{PLAYERS}/csv", methods=["POST"])
    @typed(body="text/csv", query=shapes.ListQuery, refuses=[409])
    async def add_class_list(self, request: Exchange) -> shapes.Enrolled:
        """The same, from a class list: CSV, pasted text or .xlsx, by itself or in a form"""
        data, choices, consent = _upload(request)
        entries: Iterable[Entry] = await self._service.desk.run(
            in_parcels, read_entries, data, choices
        )
        return await self._enrol(entries, consent)

    @app.route(f"{PLAYERS}/preview", methods=["POST"])
    @typed(body="text/csv", query=shapes.ListQuery)
    async def preview(self, request: Exchange) -> shapes.Preview:
        """What a class list would do. It registers nobody"""
        data, choices, consent = _upload(request)
        found, encodings = await self._service.desk.run(look_at, data, choices)
        await self._service.log.catch_up()
        enrolment, rows = Enrolment(self._state, consent), []
        for count, pupil in enumerate(found.pupils, 1):
            rows.append(preview_row(self._state, enrolment, pupil))
            if count % ROWS_A_STEP == 0:
                await self._fair_queue.give_way()
        return {
            "encodings": encodings,
            "top": [{"line": row.line, "cells": [*row.cells]} for row in found.top],
            "columns": [*found.columns],
            "first_line": found.first_line,
            "players": rows,
        }

    @app.route(f"{PLAYERS}/keys", methods=["POST"])
    @typed(refuses=[404, 409])
    async def make_keys(self, request: Exchange, body: shapes.KeysWanted) -> shapes.Enrolled:
        """Make keys for those of a class or a list who have none"""
        await self._service.log.catch_up()
        people = [each for each in _selected(self._state, body) if not each.level]
        wanting = [each.player for each in people if body.replace or not each.key_hash]
        return await self._give_keys(wanting)

    @app.route(f"{PLAYERS}/cards", methods=["POST"])
    @typed(secret=True)
    async def cards(self, request: Exchange, body: shapes.CardsWanted) -> shapes.Cards:
        """The link and the QR code for each of these keys. The server keeps no key to print"""
        if len(body.players) > MAX_CARDS or any(len(it.key) > MAX_KEY for it in body.players):
            raise bad_player(f"ask for at most {MAX_CARDS:,} cards, with keys that players have")
        start = f"{request.origin()}/#/me/"
        links = [start + percent_encode(each.key, safe="") for each in body.players]
        codes = await self._service.desk.run(qr_codes, links)
        return {
            "cards": [
                {
                    "name": it.name,
                    "class": it.group,
                    "key": it.key,
                    "link": link,
                    "size": size,
                    "path": path,
                }
                for it, link, (size, path) in zip(body.players, links, codes, strict=True)
            ]
        }

    @app.route(f"{PLAYERS}/erase", methods=["POST"])
    @typed(refuses=[404, 409])
    async def erase_many(self, request: Exchange, body: shapes.Selection) -> Done:
        """Erase a class, or a list of players"""
        return await self._erase(lambda state: _selected(state, body))

    @app.route(f"{ONE}/erase", methods=["POST"])
    @typed(refuses=[404, 409])
    async def erase(self, request: Exchange, player_id: int) -> Done:
        """Take a player's name out of every page, export and stored game. Its games stay"""
        return await self._erase(lambda state: [find_player(state, player_id)])

    @app.route(f"{ONE}/rename", methods=["POST"])
    @typed(refuses=[404, 409])
    async def rename(self, request: Exchange, player_id: int, body: shapes.PlayerChange) -> Done:
        """Change a player's name, in its stored games too, or its class"""
        name = None if body.name is None else read_name(str(body.name))
        group = None if body.group is None else read_class(str(body.group))
        if name == "" or (name is None and group is None):
            raise bad_player("give the player's new `name`, or its new `class`")
        await self._service.command(lambda state: register.edit(state, player_id, name, group))
        await self._amend()
        return {}

    @app.route(f"{ONE}/key", methods=["POST"])
    @typed(secret=True, refuses=[404, 409])
    async def key(self, request: Exchange, player_id: int, body: shapes.NewKey) -> shapes.Enrolled:
        """Give a player a new key, in place of its old one"""
        if not (key := str(body.key or "").strip()):
            return await self._give_keys([player_id])
        return await self._enrol([read_entry(key=key, player=player_id)], Consent())

    @app.route(f"{ONE}/forget", methods=["POST"])
    @typed(refuses=[404])
    async def forget(self, request: Exchange, player_id: int) -> Done:
        """Drop a player's key and address"""
        await self._service.command(
            lambda state: [replace(find_player(state, player_id), address=None, key_hash=None)]
        )
        return {}

    async def _give_keys(self, players: Sequence[int]) -> shapes.Enrolled:
        entries = [Entry("", player=player) for player in players]
        return await self._enrol(entries, Consent(), rekey=True)

    async def _enrol(
        self, entries: Iterable[Entry], consent: Consent, rekey: bool = False
    ) -> shapes.Enrolled:
        enrolled: list[shapes.EnrolledPlayer] = []

        async def decide(state: State) -> list[Event]:
            enrolment = Enrolment(state, consent, new_keys(state), rekey)
            enrolled.clear()
            for entry in entries:
                player = enrolment.add(entry)
                made, new = enrolment.made.get(player.player), player.player not in state.players
                key = made or entry.key
                enrolled.append({**_listed(player), "new": new, "key": key, "key_made": bool(made)})
                if len(enrolled) % ROWS_A_STEP == 0:
                    await self._fair_queue.give_way()
            return enrolment.events()

        await self._service.command(decide)
        return {"players": enrolled}

    async def _erase(self, select: Callable[[State], Sequence[Registered]]) -> Done:
        erased: list[Registered] = []

        def decide(state: State) -> list[Event]:
            erased[:] = select(state)
            return register.erase(state, erased)

        await self._service.command(decide)
        try:
            await self._amend()
        finally:  # only now, as until then a client could still be sent the name
            self._clear_inspector(erased)
        return {}

    def _clear_inspector(self, erased: Sequence[Registered]) -> None:
        """Anyone's traffic may hold a name, in any game's encoding, so all of it goes."""
        inspector, names = self._inspector, {fold(each.name) for each in erased}
        for each in erased:
            inspector.forget_player(each.player)
        for trace in list(inspector.traces.values()) if erased else ():
            inspector.charge(trace, -trace.forget(keep=0))
            if trace.player is None and fold(trace.name) in names:
                trace.name = ""

    async def _amend(self) -> None:
        try:
            await self._service.amendments.make()
        except JournalFailure:
            raise Unavailable(
                "not-rewritten",
                "the register is changed, but the journal's files still hold the old name, as a "
                "backup is reading them or the disk is full; the server will keep trying",
            ) from None


def entry_of(listed: shapes.PlayerFields | str, group: str = "") -> Entry:
    if isinstance(listed, str):
        return read_entry(listed, group=group)
    name, key = ("" if each is None else str(each) for each in (listed.name, listed.key))
    group = str(listed.group or group)
    return read_entry(name, listed.address or "", key, listed.bot or "", group, listed.id)


def _selected(state: State, selection: shapes.Selection) -> list[Registered]:
    if (selection.players is None) == (selection.group is None):
        raise bad_player("give either a `class`, or the ids of `players`")
    if selection.players is None:
        return find_class(state, read_class(str(selection.group)))
    return [find_player(state, each) for each in dict.fromkeys(selection.players)]


def _classes(state: State) -> list[tuple[str, int]]:
    """Each with its size. Spellings that differ only in case are one class."""
    spelled, sizes = {}, Counter[str]()
    for group, size in Counter([each.group for each in state.listed()]).items():
        spelled[fold(group)] = group
        sizes[fold(group)] += size
    return [(spelled[each], sizes[each]) for each in sorted(sizes) if spelled[each]]


def _listed(player: Registered) -> shapes.ListedPlayer:
    return {
        "id": player.player,
        "name": player.name,
        "class": player.group,
        "bot": player.level,
        "address": player.address,
        "has_key": player.key_hash is not None,
    }


def _upload(request: Exchange) -> tuple[bytes, Choices, Consent]:
    """What goes with the file is in the query or, beside a file in a form, in other fields."""
    data = request.body
    given = {name.decode(errors="replace"): it[-1] for name, it in (request.args or {}).items()}
    header = (request.getHeader(b"Content-Type") or b"").decode("latin-1")
    media, options = multipart.parse_options_header(header)
    if media == "multipart/form-data":
        parts = _parts(data, options.get("boundary", ""))
        files = [part for part in parts if part.filename or part.name == "file"]
        if len(files) != 1:
            raise bad_list("the form must have one file, as `curl -F file=@class.csv` sends")
        data, given = files[0].raw, given | {it.name: it.raw for it in parts if it not in files}
    texts = {name: value.decode(errors="replace") for name, value in given.items() if value}
    query = convert(texts, shapes.ListQuery)
    choices = Choices(
        encoding=query.encoding,
        columns=_columns(query.columns),
        first_line=query.first_line,
        group=read_class(query.group),
    )
    return data, choices, Consent(update=query.update, reassign=query.reassign)


def _parts(body: bytes, boundary: str) -> list[Any]:
    try:
        size = len(body) + 1  # so that no part is spooled to a file
        parser = multipart.MultipartParser(
            io.BytesIO(body), boundary, spool_limit=size, memory_limit=size
        )
        return list(parser.parts())
    except multipart.MultipartError as error:
        raise bad_list(f"its form is malformed: {error}") from None


def _columns(text: str) -> list[Role]:
    try:
        return [Role(fold(each.strip()) or Role.UNUSED) for each in text.split(",") if text]
    except ValueError:
        reason = f"`columns` must be a list of {', '.join(Role)}, not {quote(text)}"
        raise Refusal("bad-parameter", reason) from None
