"""The games' outcomes summed up: as JSON, and the same as text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean, median_low

from boardsvc.cli.arena.intervals import wilson
from boardsvc.cli.arena.plan import Ending, Outcome
from boardsvc.core.jsontext import JSONObject
from boardsvc.games.zappy.rules.elevation import TOP_LEVEL

COMMONEST = 5
LEVELS = range(2, TOP_LEVEL + 1)


def summarise(outcomes: Sequence[Outcome]) -> JSONObject:
    outcomes = sorted(outcomes, key=lambda outcome: outcome.number)
    return {
        "teams": [_team(name, outcomes) for name in outcomes[0].teams],
        "games": [_game(outcome) for outcome in outcomes],
    }


def _game(outcome: Outcome) -> JSONObject:
    game: JSONObject = {
        "match": outcome.row.id,
        "seed": outcome.seed,
        "ending": outcome.ending,
        "winner": outcome.winner,
        "ticks": outcome.ticks,
        "repeatable": outcome.not_repeatable_because is None,
    }
    if outcome.not_repeatable_because is not None:
        game["not_repeatable_because"] = outcome.not_repeatable_because
    if outcome.speedup is not None:
        game |= {"speedup": outcome.speedup, "held_back": _held_back(outcome)}
    return game


def _held_back(outcome: Outcome) -> list[JSONObject]:
    players: list[JSONObject] = [
        {"player": number, "team": team, "share": share}
        for team, tally in outcome.teams.items()
        for number, share in tally.held_back_by.items()
    ]
    return sorted(players, key=lambda player: -player["share"])


def _team(name: str, outcomes: Sequence[Outcome]) -> JSONObject:
    tallies = [outcome.teams[name] for outcome in outcomes]
    wins = sum(outcome.winner == name for outcome in outcomes)
    ticks = {n: [tally.reached[n] for tally in tallies if n in tally.reached] for n in LEVELS}
    held_back = [tally.held_back for tally in tallies if tally.held_back is not None]
    refusals = sum((tally.refusals for tally in tallies), Counter[str]())
    reasons = {code: text for tally in reversed(tallies) for code, text in tally.reasons.items()}
    return {
        "name": name,
        "wins": wins,
        "interval": [round(abs(end), 4) for end in wilson(wins, len(outcomes))],
        "levels": [
            {"level": level, "games": len(each), "median_tick": median_low(each) if each else None}
            for level, each in ticks.items()
        ],
        "players": sum(tally.players for tally in tallies),
        "starved": sum(tally.starved for tally in tallies),
        "disconnected": sum(max(0, tally.gone - tally.starved) for tally in tallies),
        "crashes": sum(tally.crashes for tally in tallies),
        "held_back": round(fmean(held_back), 3) if held_back else None,
        "crash": next((tally.last_crash for tally in tallies if tally.last_crash), None),
        "refusals": [
            {"code": code, "count": count, "reason": reasons[code]}
            for code, count in refusals.most_common(COMMONEST)
        ],
    }


def as_text(summary: JSONObject, logs: Path | None) -> str:
    return "\n".join(_lines(summary["teams"], summary["games"], logs))


def _lines(teams: list[JSONObject], games: list[JSONObject], logs: Path | None) -> Iterator[str]:
    endings = Counter(game["ending"] for game in games)
    repeatable = sum(game["repeatable"] for game in games)
    yield (
        f"Games: {len(games)} ({endings[Ending.WON]} won, {endings[Ending.CAPPED]} capped, "
        f"{endings[Ending.DIED_OUT]} died out; {repeatable} repeatable)\n"
    )
    labels = ["", "wins", "95% interval", *(f"level {level}" for level in LEVELS)]
    counted = ["players", "starved", "disconnected", "crashes"]
    columns = [[*labels, *counted, "held time back"], *(_column(team, counted) for team in teams)]
    widths = [max(map(len, column)) for column in columns]
    for row in zip(*columns, strict=True):
        if any(row[1:]):
            yield "   ".join(map(str.ljust, row, widths)).rstrip()
    yield "\nA level shows the median tick of a team's first rise to it, and in how many games."
    for team in teams:
        if team["refusals"]:
            yield f"\nCommonest refusals of {team['name']}:"
        for refusal in team["refusals"]:
            yield f"{refusal['count']:>9,}  {refusal['code']}: {refusal['reason']}"
        if team["crash"]:
            yield f"\nA client of {team['name']} ended with {team['crash']}"
    yield from _about_the_clock(games)
    if logs is not None:
        yield f"\nWhat the clients printed is in {logs / 'ID.log'}."
    first, last = games[0]["match"], games[-1]["match"]
    yield f"\nTo watch one: boardsvc replay ID, with an ID from {first} to {last}."


def _about_the_clock(games: list[JSONObject]) -> Iterator[str]:
    if speedups := [game["speedup"] for game in games if "speedup" in game]:
        yield f"\nTurbo ran {median_low(speedups):.1f} times as fast as the real clock."
    idle = [(player, game["match"]) for game in games for player in game.get("held_back", ())]
    if idle:
        yield "It waits for players with no command under way. These held it back the longest:"
    for player, match in sorted(idle, key=lambda each: -each[0]["share"])[:COMMONEST]:
        name = f"player {player['player']} of {player['team']}"
        yield f"{player['share']:>9.0%}  {name}, in match {match}"
    if game := next((game for game in games if not game["repeatable"]), None):
        yield f"\nMatch {game['match']} is not repeatable: {game['not_repeatable_because']}."


def _column(team: JSONObject, counted: list[str]) -> list[str]:
    low, high = team["interval"]
    levels = (
        f"{level['median_tick']:,} in {level['games']}" if level["games"] else "never"
        for level in team["levels"]
    )
    held_back = "" if team["held_back"] is None else f"{team['held_back']:.0%}"
    counts = (f"{team[key]:,}" for key in counted)
    return [
        team["name"],
        str(team["wins"]),
        f"{low:.0%} to {high:.0%}",
        *levels,
        *counts,
        held_back,
    ]
