"""The games' outcomes summed up: as JSON, and the same as text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean, median_low

from boardsvc.core.text import escaped
from boardsvc.core.text.json import JSONObject
from boardsvc.core.text.table import aligned
from boardsvc.games.zappy.rules.elevation import TOP_LEVEL
from boardsvc.lab.arena import round_robin
from boardsvc.lab.arena.hindsight import PLAYERS
from boardsvc.lab.arena.intervals import wilson
from boardsvc.lab.arena.plan import Ending, Outcome
from boardsvc.lab.common.process import Exit

COMMONEST = 5
TEAMS_ACROSS = 5
GAMES_LISTED = 100
LEVELS = range(2, TOP_LEVEL + 1)


def summarise(names: Sequence[str], outcomes: Sequence[Outcome], *, ranked: bool) -> JSONObject:
    outcomes = sorted(outcomes, key=lambda outcome: outcome.number)
    played = {name: [each for each in outcomes if name in each.teams] for name in names}
    summary: JSONObject = {
        "teams": [_team(name, own) for name, own in played.items() if own],
        "games": [_game(outcome) for outcome in outcomes],
    }
    if ranked:
        summary["standings"] = round_robin.ranked(names, outcomes)
        for game, outcome in zip(summary["games"], outcomes, strict=True):
            game["scores"] = round_robin.scores(outcome)
    return summary


def _game(outcome: Outcome) -> JSONObject:
    game: JSONObject = {
        "match": outcome.matches[0],
        "seed": outcome.seed,
        "teams": list(outcome.teams),
        "levels": {
            name: max(tally.reached, default=1 if tally.players else 0)
            for name, tally in outcome.teams.items()
        },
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
    crash = next((tally.last_crash for tally in tallies if tally.last_crash), None)
    lacks = Counter(tally.lack for tally in tallies if tally.lack)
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
        "crash": crash and _briefly(crash),
        "last_words": list(crash.last_lines) if crash else [],
        "ticks": dict(sum((tally.ticks for tally in tallies), Counter[str]()).most_common()),
        "food_taken": sum(tally.food_taken for tally in tallies),
        "food_eaten": sum(tally.food_eaten for tally in tallies),
        "lacked": [
            {"level": lack.level, "games": games, "missing": dict(lack.missing)}
            for lack, games in lacks.most_common(COMMONEST)
        ],
        "absence": next((tally.absence for tally in tallies if tally.absence), None),
        "refusals": [
            {"code": code, "count": count, "reason": reasons[code]}
            for code, count in refusals.most_common(COMMONEST)
        ],
    }


def _briefly(exit: Exit) -> str:
    how = f"signal {exit.signal}" if exit.signal else f"status {exit.status}"
    return f"{how}: {exit.last_words}" if exit.last_words else how


def as_text(summary: JSONObject, logs: Path | None) -> str:
    return "\n".join(_lines(summary, logs))


def _lines(summary: JSONObject, logs: Path | None) -> Iterator[str]:
    teams, games, standings = summary["teams"], summary["games"], summary.get("standings")
    endings = Counter(game["ending"] for game in games)
    repeatable = sum(game["repeatable"] for game in games)
    forfeited = f", {endings[Ending.FORFEIT]} forfeited" if endings[Ending.FORFEIT] else ""
    yield (
        f"Games: {len(games)} ({endings[Ending.WON]} won, {endings[Ending.CAPPED]} capped, "
        f"{endings[Ending.DIED_OUT]} died out{forfeited}; {repeatable} repeatable)"
    )
    for first in range(0, len(teams), TEAMS_ACROSS):
        yield ""
        # A round robin's standings have its wins.
        yield from _side_by_side(teams[first : first + TEAMS_ACROSS], with_wins=not standings)
    yield "\nA level shows the median tick of a team's first rise to it, and in how many games."
    for team in teams:
        yield f"\nTeam {escaped(team['name'])}"
        yield from (f"  {line}" for line in _hindsight(team))
    yield ""
    yield from _who_played_whom(games)
    yield from _about_the_clock(games)
    if logs is not None:
        yield f"\nWhat the clients printed is in {logs / 'ID.log'}."
    first, last = games[0]["match"], games[-1]["match"]
    yield f"\nTo watch one: boardsvc replay ID, with an ID from {first} to {last}."
    if standings:  # last, where a terminal leaves them in view
        yield ""
        yield from _standings(standings)


def _hindsight(team: JSONObject) -> Iterator[str]:
    if team["absence"]:
        yield f"It did not join: {team['absence']}"
    if total := sum(team["ticks"].values()):
        shares = (
            f"{what} {ticks / total:.0%}"
            for what, ticks in team["ticks"].items()
            if ticks >= total / 200
        )
        yield f"Time: {', '.join(shares)}"
        yield f"Food: {team['food_taken']:,} taken, {team['food_eaten']:,} eaten"
    for lack in team["lacked"]:
        level, games = lack["level"], f"{lack['games']} game{'s' * (lack['games'] > 1)}"
        peers = f"of level {level - 1}"
        missing = [
            f"{count} more player{'s' * (count > 1)} {peers}"
            if what == PLAYERS
            else f"{count} {what}"
            for what, count in lack["missing"].items()
        ]
        nothing = "only a ritual: it had the players, and they had held the stones"
        yield f"For level {level} it lacked {', '.join(missing) or nothing} (in {games})"
    for refusal in team["refusals"]:
        times = "once" if refusal["count"] == 1 else f"{refusal['count']:,} times"
        yield f"Refused {times}, {refusal['code']}: {refusal['reason']}"
    if team["crash"]:
        said = ". Its last words:" * bool(team["last_words"])
        yield f"A client ended with {team['crash'].partition(':')[0]}{said}"
        yield from (f"  | {line}" for line in team["last_words"])


def _who_played_whom(games: list[JSONObject]) -> Iterator[str]:
    def row(game: JSONObject) -> list[object]:
        teams = " v ".join(
            f"{team} ({level or 'absent'})" for team, level in game["levels"].items()
        )
        scores = "-".join(f"{score:g}" for score in game.get("scores", {}).values())
        ending = f"won by {game['winner']}" if game["winner"] else game["ending"]
        return [
            game["match"],
            game["seed"],
            f"{game['ticks']:,}",
            f"{ending} {scores}".rstrip(),
            teams,
        ]

    header = ["match", "seed", "ticks", "ending", "teams, and their highest levels"]
    yield from aligned([header, *map(row, games[:GAMES_LISTED])])
    if more := games[GAMES_LISTED:]:
        yield f"and {len(more):,} more, which --json lists"


def _standings(standings: list[JSONObject]) -> list[str]:
    keys = ["played", "points", "wins", "draws", "losses"]
    rows = ([row["rank"], row["name"], *(row[key] for key in keys)] for row in standings)
    return aligned([["rank", "team", *keys], *rows])


def _side_by_side(teams: list[JSONObject], *, with_wins: bool) -> list[str]:
    cells = [_cells(team, with_wins=with_wins) for team in teams]
    labels = [label for label in cells[0] if any(each[label] for each in cells)]
    return aligned([label, *(each[label] for each in cells)] for label in labels)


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


def _cells(team: JSONObject, *, with_wins: bool) -> dict[str, str]:
    """A team's column, by the label of each row."""
    cells = {"": team["name"]}
    if with_wins:
        low, high = team["interval"]
        cells |= {"wins": str(team["wins"]), "95% interval": f"{low:.0%} to {high:.0%}"}
    for level in team["levels"]:
        tick, games = level["median_tick"], level["games"]
        cells[f"level {level['level']}"] = f"{tick:,} in {games}" if games else "never"
    cells |= {key: f"{team[key]:,}" for key in ("players", "starved", "disconnected", "crashes")}
    cells["held time back"] = "" if team["held_back"] is None else f"{team['held_back']:.0%}"
    return cells
