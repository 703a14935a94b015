"""Telling a world's record, story and observer what has happened, and why."""

from collections.abc import Sequence

from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.match.post_mortem import post_mortem
from boardsvc.games.zappy.match.recording import Recording
from boardsvc.games.zappy.match.setup import Setup
from boardsvc.games.zappy.match.story import Story
from boardsvc.games.zappy.rules.entities import Player
from boardsvc.games.zappy.rules.refusals import RITUAL_FAILURES


class Reporter:
    def __init__(self, setup: Setup, recording: Recording) -> None:
        self.story = Story()
        self.recording = recording
        self._observer = setup.lab.observer
        self._parser = setup.variant.parser

    def saw(self, tick: int, lines: bytes, notable: Sequence[bytes]) -> None:
        self.recording.add(tick, lines)
        if notable:
            self.story.add(tick, notable)
        if self._observer is not None:
            self._observer.saw(tick, lines)

    def refused(self, tick: int, player: Player, refusal: Refusal) -> None:
        if refusal.code in RITUAL_FAILURES:
            self._give_reason(tick, player, f"ritual {refusal.reason}")
        if self._observer is not None:
            self._observer.refused(tick, player, refusal)

    def left(self, tick: int, player: Player) -> None:
        fate = player.fate
        self._give_reason(tick, player, f"gone {fate}")
        if self._observer is not None:
            self._observer.left(tick, player, fate, post_mortem(player, self._parser))

    def explain_death(self, player: Player, cause: Refusal) -> Refusal:
        return Refusal(cause.code, f"{cause.reason}; {post_mortem(player, self._parser)}")

    def _give_reason(self, tick: int, player: Player, text: str) -> None:
        line = f"why {player.number} {text}\n".encode()
        self.recording.add(tick, line, are_reasons=True)
        self.story.add(tick, [line])
