"""One Okey bot against three others: its share of the decided games, and its time a turn.

The easy level is the greedy player: it keeps the most melded tiles, and never throws an okey.
"""

import argparse
import statistics
import sys
import time
from collections import Counter
from random import Random

from boardsvc.core.strategy import BotLevel
from boardsvc.games.okey.bot.brain import choose
from boardsvc.games.okey.rules.events import Won
from boardsvc.games.okey.rules.seat_view import view_for
from boardsvc.games.okey.rules.seats import SEATS
from boardsvc.games.okey.rules.table import Table, after, apply
from boardsvc.games.okey.rules.turns import play, shuffle_and_deal
from boardsvc.lab.arena.intervals import wilson

TARGET_SHARE = 0.42
TARGET_MS = 20


def play_turn(table, level):
    seat = table.turn
    while table.turn == seat:
        table = after(table, play(table, seat, choose(view_for(table, seat), (), level, 0)))
    return table


def play_game(rng, seat, level, against, turn_ms):
    """The winning seat, or None. The processor time of each of `seat`'s turns goes in `turn_ms`."""
    table = apply(Table(), shuffle_and_deal(rng))
    while table.ending is None:
        measured = table.deal.turn == seat
        started = time.process_time()
        table = play_turn(table, level if measured else against)
        if measured:
            turn_ms.append(1000 * (time.process_time() - started))
    return table.ending.seat if isinstance(table.ending, Won) else None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--level", type=BotLevel, choices=list(BotLevel), default="hard")
    parser.add_argument("--against", type=BotLevel, choices=list(BotLevel), default="easy")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    rng, results, turn_ms = Random(options.seed), Counter(), []
    for game in range(options.games):
        seat = SEATS[game % len(SEATS)]
        winner = play_game(rng, seat, options.level, options.against, turn_ms)
        results["undecided" if winner is None else "won" if winner == seat else "lost"] += 1

    decided = results["won"] + results["lost"]
    if not decided:
        return "no game was decided; play more"
    share, (low, high) = results["won"] / decided, wilson(results["won"], decided)
    mean_ms = statistics.mean(turn_ms)
    print(f"{options.level} against three {options.against}, {options.games} games")
    print(f"won {results['won']} of {decided} decided: {share:.1%} (95%: {low:.1%} to {high:.1%})")
    print(
        f"a turn: mean {mean_ms:.1f} ms, "
        f"99th percentile {statistics.quantiles(turn_ms, n=100)[-1]:.1f} ms, "
        f"longest {max(turn_ms):.1f} ms"
    )
    if (options.level, options.against) == ("hard", "easy") and (
        share < TARGET_SHARE or mean_ms >= TARGET_MS
    ):
        return f"missed the target of {TARGET_SHARE:.0%} in under {TARGET_MS} ms a turn"
    return None


if __name__ == "__main__":
    sys.exit(main())
