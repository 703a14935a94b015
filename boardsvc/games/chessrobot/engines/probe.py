"""Trying a UCI engine once before the server starts, so that a faulty one stops it there."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache

import chess
import chess.engine

from boardsvc.core.flags import StartupError
from boardsvc.core.system.commands import join_command
from boardsvc.games.chessrobot.engines.process import START_SECONDS
from boardsvc.games.chessrobot.engines.uci import Program
from boardsvc.games.chessrobot.options import ENGINE, ENGINE_OPTIONS

_STRENGTH_OPTIONS = {"UCI_Elo", "UCI_LimitStrength"}


def probe(command: Sequence[str], options: Mapping[str, str], nodes: int | None) -> Program:
    """This blocks, as the reactor is not running yet."""
    settings, elo_range = _try_out(tuple(command), tuple(options.items()))
    return Program(tuple(command), settings, None if nodes else elo_range, nodes)


@cache
def _try_out(
    command: tuple[str, ...], options: tuple[tuple[str, str], ...]
) -> tuple[dict[str, str], tuple[int, int] | None]:
    def fault(text: str) -> StartupError:
        return StartupError(f"{ENGINE}: {join_command(command)} {text}")

    advice = "; it must speak UCI, which GNU Chess does as `gnuchess --uci`"
    try:
        engine = chess.engine.SimpleEngine.popen_uci(list(command), timeout=START_SECONDS)
    except TimeoutError:
        raise fault(f"did not answer `uci` in {START_SECONDS:g} s{advice}") from None
    except OSError as error:
        raise fault(f"cannot be run: {error.strerror}") from None
    except chess.engine.EngineError:
        raise fault(f"exited instead of answering `uci`{advice}") from None
    try:
        settings = dict(_setting(engine.options, name, value) for name, value in options)
        managed = {name for name in settings if engine.options[name].is_managed()}
        engine.configure({name: settings[name] for name in settings.keys() - managed})
        if not engine.play(chess.Board(), chess.engine.Limit(time=0.05, depth=1)).move:
            raise fault("found no move in the opening position")
        elo = engine.options.get("UCI_Elo")
    except (TimeoutError, chess.engine.EngineError) as error:
        raise fault(f"could not play a first move: {str(error) or 'it took too long'}") from None
    finally:
        with suppress(TimeoutError, chess.engine.EngineError):
            engine.quit()
        engine.close()
        engine.returncode.result(START_SECONDS)
    if elo is None or elo.min is None or elo.max is None or settings.keys() & _STRENGTH_OPTIONS:
        return settings, None
    return settings, (elo.min, elo.max)


def _setting(known: Mapping[str, chess.engine.Option], name: str, value: str) -> tuple[str, str]:
    """As the engine spells it."""
    if name not in known:
        names = ", ".join(known) or "none"
        raise StartupError(f"{ENGINE_OPTIONS}: the engine has no option {name!r}; it has {names}")
    option = known[name]
    if option.type == "check":
        value = value.lower()
        if value not in ("true", "false"):
            raise StartupError(f"{ENGINE_OPTIONS}: {option.name} must be true or false")
    try:
        option.parse(value)
    except chess.engine.EngineError as error:
        raise StartupError(f"{ENGINE_OPTIONS}: {error}") from None
    return option.name, value
