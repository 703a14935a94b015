"""The chess clock. It is told for how many seconds the side to move has been `waited` for.

It runs once every person has made a first move, as until then a robot may not have the game.
In a tournament it also runs for a first move, once that entrant is certain to have the game.
"""

from boardsvc.core.lifecycle import Phase
from boardsvc.core.text.json import JSONObject
from boardsvc.games.chessrobot.rules.events import Collected, Colour, Ended, Ending, Event, Timed
from boardsvc.games.chessrobot.rules.game import Game


def is_running(game: Game) -> bool:
    if game.terms.setup.control is None or game.paused:
        return False
    if game.phase is Phase.WAITING:
        return game.terms.collected.get(game.turn, False)
    return game.phase is Phase.PLAYING


def flag_can_fall(game: Game) -> bool:
    """Lichess keeps the time of its own games. Ours only shows it."""
    return is_running(game) and not game.terms.lichess


def seconds_to_flag(game: Game, waited: float) -> float:
    """Of a clock that is running."""
    return _stored(game, game.timed)[game.turn] + _allowance(game) - waited


def reading(game: Game, waited: float) -> JSONObject | None:
    """`delay` is what remains of the arm's allowance, before the `running` side's time counts."""
    if game.terms.setup.control is None:
        return None
    times, running = _times(game, waited), is_running(game)
    return {
        **{side.value: round(seconds, 3) for side, seconds in times.items()},
        "running": game.turn if running else None,
        "delay": round(max(_allowance(game) - waited, 0), 3) if running else 0,
    }


def times_at(game: Game, timed: Timed | None) -> JSONObject:
    return {side.value: seconds for side, seconds in _stored(game, timed).items()}


def press(game: Game, waited: float, now: float, engine_took: float | None = None) -> Timed:
    """The side to move has moved, and perhaps the engine has replied. It never loses on time."""
    times, control = _times(game, waited), game.terms.setup.control
    if control and is_running(game):
        times[game.turn] += control.increment
        if engine_took is not None:
            engine = game.turn.other
            times[engine] = max(times[engine] - engine_took, 0) + control.increment
    return _timed(times, now)


def interrupt(game: Game, waited: float, now: float) -> Timed:
    """The turn ends with no move. The time that it took stays spent."""
    return _timed(_times(game, waited), now)


def collect(game: Game, side: Colour, certain: bool, now: float) -> list[Event]:
    """Note that an entrant has its game. Its first turn begins when that is `certain`, and once."""
    is_news = game.terms.collected.get(side) not in (True, certain)
    is_awaited = game.phase is Phase.WAITING and game.turn is side
    if not (game.terms.in_tournament and is_awaited and is_news):
        return []
    starts = certain and game.terms.setup.control is not None
    return [*([interrupt(game, 0, now)] if starts else []), Collected(side, certain)]


def fall_of_flag(game: Game, waited: float, now: float) -> list[Event]:
    if not flag_can_fall(game) or seconds_to_flag(game, waited) > 0:
        return []
    return [interrupt(game, waited, now), Ended(Ending.TIME, game.winner_over(game.turn))]


def _times(game: Game, waited: float) -> dict[Colour, float]:
    times = _stored(game, game.timed)
    if is_running(game):
        times[game.turn] = max(times[game.turn] - max(waited - _allowance(game), 0), 0)
    return times


def _stored(game: Game, timed: Timed | None) -> dict[Colour, float]:
    if timed is not None:
        return {Colour.WHITE: timed.white, Colour.BLACK: timed.black}
    control = game.terms.setup.control
    return dict.fromkeys(Colour, control.base if control else 0.0)


def _allowance(game: Game) -> float:
    control, at_robot = game.terms.setup.control, game.turn in game.terms.robots
    return control.arm if control and (at_robot or game.terms.one_board) else 0.0


def _timed(times: dict[Colour, float], now: float) -> Timed:
    return Timed(round(times[Colour.WHITE], 3), round(times[Colour.BLACK], 3), now)
