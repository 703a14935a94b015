"""Every target, by its name on the command line."""

from tests.fuzz import files, turns, web, zappy

TARGETS = {
    "arduino": turns.ARDUINO,
    "zappy-ai": zappy.AI,
    "zappy-gui": zappy.GUI,
    "okey": turns.OKEY,
    "chess": web.CHESS,
    "http": web.HTTP,
    "scenario": files.SCENARIOS,
    "config": files.CONFIG,
}
