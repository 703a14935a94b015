"""`twistd boardsvc` and two boards behind bad modems."""

from itertools import cycle

from tests.games.einstein.boards import answer
from tests.support.blocking import ServerCase


def damaged(move):
    """Tries that arrive broken, each of which must bring the prompt back."""
    return [f"+++{move}", move.replace(",", ",x", 1), move[: move.index(",", 5) + 1]]


class HabitTests(ServerCase):
    def prompt(self, board):
        """The position and the piece, or the verdict."""
        while (word := board.until(",")) in ("wait", "update"):
            if word == "update":
                cells = [int(board.until(",")) for _ in range(12)]
        return (cells, int(board.until(","))) if word == "move" else word

    def test_whole_game_in_which_only_the_moves_that_were_meant_are_played(self):
        self.serve()
        red = self.connect("einstein")
        red.until("wait,")
        boards, meant = cycle([red, self.connect("einstein")]), []
        while not isinstance(asked := self.prompt(board := next(boards)), str):
            move = answer(*asked).decode()
            for broken in damaged(move) if len(meant) == 1 else ():
                board.send(broken)
                self.assertEqual(self.prompt(board), asked)
            board.send(f"AT+CIPSEND={len(move)}\r\n{move.upper()}\r\n\0")
            meant.append(move)
        self.assertEqual(asked, "lose")
        events = self.http(f"api/v1/matches/{self.match_of('einstein')}/events")["events"]
        moved = [f"move,{each['piece']},{each['cell']}," for each in events if "piece" in each]
        self.assertEqual(moved, meant)
