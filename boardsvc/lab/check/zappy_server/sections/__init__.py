"""Every check, one module for each part of the subject, in the order of the report."""

from boardsvc.lab.check.catalogue import checks_of
from boardsvc.lab.check.zappy_server.sections import (
    arguments,
    clients,
    eggs,
    eject,
    events,
    gui,
    handshake,
    hunger,
    lines,
    movement,
    objects,
    resources,
    rituals,
    sight,
    sound,
    timing,
)

_SECTIONS = (
    arguments,
    handshake,
    lines,
    gui,
    movement,
    sight,
    objects,
    timing,
    hunger,
    resources,
    sound,
    eject,
    eggs,
    rituals,
    events,
    clients,
)
CHECKS = checks_of(*(module.section for module in _SECTIONS))
