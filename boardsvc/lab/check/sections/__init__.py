"""Every check, one module for each part of the subject, in the order of the report."""

from boardsvc.lab.check.sections import (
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
CHECKS = [check for module in _SECTIONS for check in module.section.checks]
