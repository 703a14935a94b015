"""What must hold, whatever has happened."""

import csv
import io
from collections import Counter

from tests.simulation.cast import PLAYERS

#: Seconds for a turn, and for coming back.
TURN = 10
#: The world is looked at once a second, and a bot takes a moment.
SLACK = 2
#: A chess game has a clock of a minute, and gains a turn's time with each move.
CHESS_CLOCK = 60
NAMES = {player.name for player in PLAYERS}


def after_each_change(world):
    nobody_has_anothers_seat(world)
    nobody_holds_a_game_up(world)
    for match in world.ledger.matches.values():
        an_absent_friend_is_waited_for_once(world, match)
        if match.phase == "finished" and match.id not in world.judged:
            world.judged.add(match.id)
            if match.id in world.counted and not match.stopped:
                nobody_scores_by_being_away(world, match)
                nobody_loses_by_the_servers_fault(world, match)


def after_each_step(world):
    nobody_has_anothers_secret(world)
    what_was_acknowledged_is_stored_once(world)
    if not (world.is_slow or world.is_full):
        for tournament in list(world.tournaments):
            all_accounts_agree(world, tournament)


# Who


def nobody_has_anothers_secret(world):
    for token, (first, *others) in world.ledger.tokens.items():
        for client in others:
            assert _may_be_the_same(first, client), f"{client.person} got {first.person}'s token"
        for client in world.clients:
            if not _may_be_the_same(first, client):
                assert token.encode() not in client.heard, f"{client.person} heard a token"
    for client in world.clients:
        for player in PLAYERS:
            assert not player.key or player.key.encode() not in client.heard


def _may_be_the_same(one, other):
    if one.person == other.person:
        return True
    is_casual = one.place is not None and one.place[0] not in one.world.counted
    # Outside a tournament, only its address tells a robot from another with the same `sn`.
    if one.kind == "chess" and (one.claim is None or is_casual):
        return one.person.address == other.person.address
    # At a registered address, a stranger cannot be told from the player, until a key is used.
    return one.claim is not None and one.claim == other.claim and one.key_sent is None


def nobody_has_anothers_seat(world):
    for client in world.connected:
        match = client.place and world.ledger.matches.get(client.place[0])
        if not match or match.phase != "playing" or world.is_slow:
            continue
        name = match.seats[client.place[1]]["name"]
        if match.id in world.counted and client.started:
            assert client.claim and client.claim.name == name, f"{client.person} sits as {name}"
        holder = world.ledger.holders.get(client.place)
        if holder is not None and holder is not client and holder.person != client.person:
            taken = f"{client.person} took {holder.person}'s seat in match {match.id}"
            is_proven = client.key_sent is not None and client.claim is not None
            was_impostor = holder.claim is None or holder.claim.name != name
            if not (name in NAMES and (is_proven or was_impostor)):
                assert _may_be_the_same(holder, client), taken
                has_token = client.token_sent is not None and client.token_sent == holder.token
                # No connection holds a chess seat: one address and `sn` make one robot.
                is_one_robot = client.kind == "chess" and client.room == holder.room
                assert holder.left or has_token or is_one_robot, f"{taken}, while it was connected"
        world.ledger.holders[client.place] = client


# What is stored


def what_was_acknowledged_is_stored_once(world):
    ledger = world.ledger
    for (match_id, seat), acknowledged in ledger.acknowledged.items():
        stored = iter(move for mover, move in ledger.matches[match_id].moves if mover == seat)
        assert all(move in stored for move in acknowledged), f"match {match_id} lost a move"
    for match in ledger.matches.values():
        if match.kind != "okey" and (match.kind != "nim" or match.id in world.counted):
            for seat, count in Counter(seat for seat, _ in match.moves).items():
                if not match.seats[seat]["bot"]:
                    sent = ledger.sent[match.id, seat]
                    assert count <= sent, f"{seat} sent {sent} moves in match {match.id}: {count}"


# Absence and time


def _people(match):
    return {seat: each for seat, each in match.seats.items() if not each["bot"]}


def _away(world, match, seat):
    since = max(world.ledger.last_present.get((match.id, seat), 0), world.restarted_at)
    return world.now - since


def nobody_scores_by_being_away(world, match):
    if match.kind == "chess":  # it has no connections, and so only its clock
        return
    allowed = SLACK if match.kind == "okey" else TURN + SLACK
    for seat, each in _people(match).items():
        if each["score"]:
            away = _away(world, match, seat)
            assert away <= allowed, f"{each['name']} scored in match {match.id}, {away} s away"


def nobody_loses_by_the_servers_fault(world, match):
    if match.ended_on_a_move or match.kind == "okey":
        return
    for seat, each in _people(match).items():
        place, lost = (match.id, seat), f"{each['name']} lost match {match.id}"
        if each["score"] == 0 and place not in world.ledger.gave_up:
            assert place in world.ledger.shown, f"{lost}, whose start it never got"
            present = world.ledger.last_present.get(place, 0)
            quiet = world.now - min(match.last_move_at, present)
            assert quiet >= TURN - SLACK, f"{lost} after {quiet} s"


def nobody_holds_a_game_up(world):
    for match in world.ledger.matches.values():
        if match.phase == "playing" and match.id in world.counted:
            waited = world.now - max(match.last_move_at, world.restarted_at, world.down_at)
            banked = CHESS_CLOCK + TURN * len(match.moves) if match.kind == "chess" else 0
            assert waited <= banked + 2 * TURN + SLACK, f"match {match.id} has waited {waited} s"


def an_absent_friend_is_waited_for_once(world, match):
    waits, match.waits = match.waits, []
    if match.id in world.counted or not world.server.journal.writable:
        return
    for seat, waited in waits:
        place = match.id, seat
        present = world.ledger.last_present.get(place, 0)
        others = [world.ledger.last_present.get((match.id, each), 0) for each in match.seats]
        if waited >= TURN - SLACK and max(others) == world.now and match.phase == "playing":
            last = world.ledger.last_waited_for.get(place)
            is_again = last is not None and max(present, world.restarted_at) < last - TURN
            is_again = is_again and world.ledger.all_gone.get(match.id, 0) < last
            assert not is_again, f"match {match.id} waited for seat {seat} again"
            world.ledger.last_waited_for[place] = world.now


# Accounts


def all_accounts_agree(world, tournament):
    server, path = world.server, f"/api/v1/tournaments/{tournament}"
    page = server.get(path)
    if world.agreed.get(tournament) == page:
        return
    world.agreed[tournament] = page
    world.wait(1)  # for a correction to be written into the match
    page = server.get(path)
    decided = [game for game in page["pairings"] if game["scores"]]
    points = Counter()
    for game in decided:
        for name, score in zip(game["players"], game["scores"], strict=True):
            points[name] += score
        match = world.ledger.matches.get(game["match"])
        if game["state"] != "forfeit" and match and match.phase == "finished" and not match.stopped:
            _match_agrees(world, game)
    _no_shows_score_nothing(world, page)
    if page["format"] == "round-robin":
        assert {row["name"]: row["points"] for row in page["standings"] if row["points"]} == +points

    exported = _csv(server, f"{path}/standings.csv")
    assert [(row["name"], float(row["points"])) for row in exported] == [
        (row["name"], row["points"]) for row in page["standings"]
    ]
    for row, game in zip(_csv(server, f"{path}/games.csv"), page["pairings"], strict=True):
        scores = [float(row[f"{seat} score"]) for seat in page["seats"] if row[f"{seat} score"]]
        assert scores == (game["scores"] or []), (row, game)

    for row in page["standings"]:
        own = server.get(f"/api/v1/players/{row['player']}")["games"]
        shown = sorted(e["score"] for e in own if e["tournament"] == tournament and _scored(e))
        played = [game for game in decided if row["name"] in game["players"]]
        scores = sorted(game["scores"][game["players"].index(row["name"])] for game in played)
        assert shown == scores, f"{row['name']}'s page has {shown}, and the tournament {scores}"


def _no_shows_score_nothing(world, page):
    withdrawn = {row["name"] for row in page["standings"] if row["withdrawn"]}
    came = {each.claim.name for each in world.clients if each.claim}
    for game in page["pairings"]:
        if game["state"] == "forfeit" and withdrawn.issuperset(game["players"]):
            for name, score in zip(game["players"], game["scores"], strict=True):
                assert name in came or not score, f"a no-show scored: {game}"


def _scored(entry):
    return entry["score"] is not None and entry["opponents"]


def _match_agrees(world, game):
    seats = world.server.get(f"/api/v1/matches/{game['match']}")["participants"]
    for name, score, seat in zip(game["players"], game["scores"], seats, strict=True):
        if name not in game["absent"]:
            assert (seat["name"], seat["score"]) == (name, score), (game, seats)
    if world.ledger.matches[game["match"]].kind == "chess":
        pgn = world.server.request("GET", f"/api/v1/matches/{game['match']}/export").body.decode()
        result = "-".join("1/2" if each == 0.5 else f"{each:g}" for each in game["scores"])
        assert f'[Result "{result}"]' in pgn, (game, pgn)


def _csv(server, path):
    text = server.request("GET", path).body.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))
