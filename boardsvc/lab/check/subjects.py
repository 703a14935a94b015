"""Everything that can be checked, by the name that a user gives it."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

from boardsvc.lab.check.catalogue import Check
from boardsvc.lab.check.clients import targets
from boardsvc.lab.check.clients.stage import Setup
from boardsvc.lab.check.clients.subject import (
    PATIENCE,
    PATIENCE_WITH_A_DEVICE,
    ClientUnderTest,
    Suite,
)
from boardsvc.lab.check.runner import Subject
from boardsvc.lab.check.zappy_server import servers, stage
from boardsvc.lab.check.zappy_server.sections import CHECKS as SERVER_CHECKS
from boardsvc.lab.check.zappy_server.subject import ZappyServer
from boardsvc.lab.check.zappy_server.target import World
from boardsvc.lab.common.command import Command
from boardsvc.lab.common.teams import PLACEHOLDERS

SERVER = "zappy"
CLIENTS = {
    "einstein": "an EinStein board",
    "zappy-ai": "a Zappy AI",
    "zappy-gui": "a Zappy GUI",
    "robot": "a chess robot",
    "okey": "an Okey client",
}
SUBJECTS = {SERVER: "a Zappy server", **CLIENTS}


def suite_of(client: str) -> Suite:
    """Imported only now, as a robot's brings the whole server with it."""
    package = client.replace("-", "_")
    suite: Suite = import_module(f"boardsvc.lab.check.clients.{package}.checks").SUITE
    return suite


def checks_for(name: str) -> Sequence[Check]:
    return SERVER_CHECKS if name == SERVER else suite_of(name).checks


def completed(name: str, command: Command) -> Command:
    """With the arguments that its kind of program takes. Raises ValueError("must ...")."""
    if name == SERVER:
        if command.placeholders:
            command.require_placeholders(servers.PLACEHOLDERS)
        return command
    command = command.or_with(suite_of(name).arguments)
    command.require_placeholders(PLACEHOLDERS)
    return command


def started(
    name: str, command: Command, reactor: Any, like: str | None, patience: float | None = None
) -> Subject:
    """The subject of a `completed` command. Raises MissingProgram."""
    if name == SERVER:
        return ZappyServer(stage.Setup(servers.ServerProgram(reactor, command), reactor, like))
    setup = Setup(targets.ClientProgram(reactor, command), reactor, patience or PATIENCE, like)
    return ClientUnderTest(suite_of(name), setup)


def running_server(
    address: tuple[str, int], teams: Sequence[str], reactor: Any, like: str | None
) -> Subject:
    target = servers.RunningServer(reactor, *address)
    return ZappyServer(stage.Setup(target, reactor, like, world=World(teams=tuple(teams))))


def on_a_device(
    name: str, target: targets.Target, reactor: Any, like: str | None, patience: float | None
) -> Subject:
    setup = Setup(target, reactor, patience or PATIENCE_WITH_A_DEVICE, like)
    return ClientUnderTest(suite_of(name), setup)


def usual_jobs(name: str) -> int:
    """More than the cores, as a check mostly waits; but a GUI draws all the while."""
    return {SERVER: 8, "zappy-gui": 2}.get(name, 4)
