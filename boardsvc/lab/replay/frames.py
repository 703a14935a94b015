"""A record as frames to be played."""

from collections.abc import Iterable

from attrs import frozen

from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.record import CUT_NOTICE, Began, Continued, Cut, Event, Streamed, Won
from boardsvc.games.zappy.wire import gui


@frozen
class RecordedWorld:
    began: Began
    freq: int
    #: Ticks, each with lines of the `table` dialect. The first is `msz` and `sgt`.
    frames: list[tuple[int, bytes]]

    @classmethod
    def of(cls, events: Iterable[Event]) -> "RecordedWorld":
        """Raises a Refusal if the record is too short to show anything."""
        began, frames, cut, last_word = None, [], False, gui.smg("the recording ends here")
        for event in events:
            match event:
                case Began():
                    began = event
                case Streamed():
                    frames += [(tick, text.encode("latin-1")) for tick, text in event.frames]
                case Cut(tick):
                    frames.append((tick, CUT_NOTICE))
                    cut = True
                case Won(team=team):
                    last_word = gui.seg(team) if cut else b""
                case Continued(match=sequel):
                    last_word = gui.smg(f"this world goes on in match {sequel}")
        if began is None or not frames:
            raise Refusal("empty-record", "nothing of this world was recorded")
        if last_word:
            frames.append((frames[-1][0], last_word))
        return cls(began, int(frames[0][1].split()[-1]), frames)
