"""A simulated hand at a board with a switch under each square, and the games that it plays.

    python -m tests.games.chessrobot.hand --games 1000

The hand leaves out only what no such board can tell from a move: setting a piece down for 0.3 s
where it could stop (2 s for a rook that could be castling), and disturbing a piece that one in the
air could capture. docs/chess-sensors.md lists these.
"""

import argparse
from collections import Counter
from itertools import permutations
from random import Random

import chess

from boardsvc.games.chessrobot.rules.commands import Sense
from boardsvc.games.chessrobot.rules.events import Colour, Configured, OneBoard, Staged, TakenBack
from boardsvc.games.chessrobot.rules.game import Game, apply
from boardsvc.games.chessrobot.rules.occupancy import Occupancy
from boardsvc.games.chessrobot.rules.recogniser import BoardState, Recogniser
from boardsvc.games.chessrobot.rules.turns import RULES

LIFT, PUT = False, True
MOST_PLIES = 80
STALL = 5
#: Just past each of the recogniser's waits.
REPEATS = (0.31, 2.01, 3.01)


class Bench:
    """A game, its recogniser and a clock, joined as the server joins them.

    A board that `stamps` its readings repeats them, and its network stalls before each.
    """

    def __init__(
        self, fen=chess.STARTING_FEN, person=Colour.WHITE, one_board=False, ignore=0, stamps=False
    ):
        self.stamps, self.lag = stamps, 0
        self.game = apply(apply(Game(), Staged("1", "token", 1200, person)), Configured(fen))
        if one_board:
            self.game = apply(self.game, OneBoard())
        self.person, self.ignore, self.promotion = person, ignore, None
        self.now, self.occupied = 0.0, chess.Board(fen).occupied
        self.recognised = []
        self.restart()

    def restart(self):
        self.recogniser = Recogniser(self.game, self.person)
        self.send()

    def send(self, occupancy=None):
        millis = round(1000 * self.now) + 1 if self.stamps else 0
        sense = Sense(occupancy or Occupancy(self.occupied), self.ignore, self.promotion, millis)
        self.recogniser.read(sense, self.now + self.lag)
        self.lag += STALL * self.stamps
        self.look()

    def set(self, square, full):
        self.occupied = self.occupied & ~(1 << square) | full << square
        self.send()

    def wait(self, seconds):
        end = self.now + seconds
        if self.stamps:
            for moment in (*(self.now + each for each in REPEATS if each < seconds), end):
                self.now = moment
                self.send()
        while self.verdict.expires is not None and self.now + self.verdict.expires < end:
            self.now += self.verdict.expires + 1e-6
            self.look()
        self.now = end
        self.look()

    def look(self):
        self.verdict = self.recogniser.judge(self.now + self.lag)
        if self.verdict.move:
            self.recognised.append(self.verdict.move)
            self.happen(*RULES.play(self.game, self.game.turn, self.verdict.move, None))

    def opponent_plays(self, move):
        self.happen(*RULES.play(self.game, self.game.turn, move, None))

    def happen(self, *events):
        for event in events:
            self.game = apply(self.game, event)
        self.recogniser.follow(self.game)
        self.look()


def orders(board, move):
    """Every order in which two hands can lift and put down the pieces of a move."""
    origin, target = move.from_square, move.to_square
    carries, taken = [(origin, target)], []
    if board.is_castling(move):
        carries.append((origin + 3, origin + 1) if target > origin else (origin - 4, origin - 1))
    elif board.is_capture(move):
        taken = [target if board.piece_at(target) else origin & ~7 | target & 7]
    acts = [(square, LIFT) for square in taken]
    acts += [act for start, end in carries for act in ((start, LIFT), (end, PUT))]
    before = [((start, LIFT), (end, PUT)) for start, end in carries]
    before += [((target, LIFT), (target, PUT))] if target in taken else []
    return [
        order
        for order in permutations(acts)
        if all(order.index(first) < order.index(then) for first, then in before)
    ]


class Hand:
    def __init__(self, seed):
        self.random = random = Random(seed)
        self.one_board = random.random() < 0.4
        person = random.choice(list(Colour))
        self.bench = Bench(person=person, one_board=self.one_board, stamps=bool(seed % 2))
        self.board = chess.Board()
        self.meant = []
        self.in_a_row = 0
        self.counts = Counter(games=1)

    def chance(self, name, odds):
        happens = self.random.random() < odds
        self.counts[name] += happens
        return happens

    def play_game(self):
        hurried = None
        while hurried or (len(self.board.move_stack) < MOST_PLIES and not self.is_over()):
            own = self.one_board or self.bench.game.turn is self.bench.person
            hurried = self.own_move(hurried) if own else self.opponents_move()
        self.rest()
        return self.counts

    def is_over(self):
        return self.board.is_game_over()

    def choose(self):
        """At random, but with more of the moves that are hard to sense."""
        board, moves = self.board, list(self.board.legal_moves)

        def weight(move):
            if board.is_castling(move) or board.is_en_passant(move):
                return 60
            if board.move_stack and move.to_square == board.peek().to_square:
                return 12
            piece = board.piece_type_at(move.from_square)
            keeps_castling = board.has_castling_rights(board.turn) and piece in (4, 6)
            return 0.2 if keeps_castling else 3 if board.is_capture(move) or piece == 1 else 1

        return self.random.choices(moves, [weight(move) for move in moves])[0]

    def own_move(self, hurried):
        """If `hurried`, it is that move, whose piece may be in the air already."""
        board, random = self.board, self.random
        if not hurried:
            self.fidget()
        move = hurried or self.choose()
        self.meant.append(move)
        self.counts["moves"] += 1
        self.counts["captures"] += board.is_capture(move)
        self.counts["castlings"] += board.is_castling(move)
        self.counts["en passant"] += board.is_en_passant(move)
        self.counts["promotions"] += bool(move.promotion)
        if move.promotion:  # a button on the board, which is for this move alone
            self.rest() if self.in_a_row and not hurried else None
            self.bench.promotion = move.promotion
        self.in_a_row += 1
        may_hurry = self.one_board and self.in_a_row < 3 and not move.promotion
        answer = self.make(move, random.choice(orders(board, move)), may_hurry)
        if not answer:
            self.rest()
            if not self.is_over() and self.chance("takebacks", 0.01):
                self.take_back()
        return answer

    def opponents_move(self):
        move = self.choose()
        self.bench.opponent_plays(move)
        self.bench.wait(self.random.uniform(0, 5))
        assert self.bench.verdict.state is BoardState.OPPONENT, self.bench.verdict
        answer = self.make(move, self.random.choice(orders(self.board, move)), may_hurry=True)
        if not answer:
            self.rest()
        return answer

    def make(self, move, order, may_hurry):
        """Gives the answer, if that begins before this move has settled."""
        board, bench, random = self.board, self.bench, self.random
        before = board.copy(stack=False)
        board.push(move)
        answer = None
        if may_hurry and not self.is_over() and self.chance("early answers", 0.2):
            answer = self.choose()
            answer = None if answer.promotion else answer
        for number, (square, full) in enumerate(order, 1):
            if full and square == move.to_square and self.chance("slides", 0.3):
                self.slide(before, move)
            if answer and number == len(order) and self.chance("overlaps", 0.4):
                bench.set(answer.from_square, LIFT)
                bench.wait(random.uniform(0.06, 0.25))
            if bool(bench.occupied >> square & 1) != full:
                bench.set(square, full)
                if self.chance("bounces", 0.05):
                    for state in (not full, full):
                        bench.wait(0.005)
                        bench.set(square, state)
            if number < len(order):
                self.hesitate(before, move, hurried=bool(answer))
        if answer:
            bench.wait(random.uniform(0.06, 0.25))
        return answer

    def slide(self, board, move):
        for square in sorted(
            chess.SquareSet(chess.between(move.from_square, move.to_square) & ~self.bench.occupied),
            key=lambda square: chess.square_distance(move.from_square, square),
        ):
            for state in PUT, LIFT:
                self.bench.set(square, state)
                self.bench.wait(self.random.uniform(0.02, 0.25))

    def hesitate(self, board, move, hurried):
        """Between two acts of one move."""
        bench, random = self.bench, self.random
        rook_is_down = board.is_castling(move) and bench.occupied >> move.from_square & 1
        if rook_is_down or hurried or not self.chance("hesitations", 0.25):
            bench.wait(random.uniform(0.06, 1.5))
            return
        bench.wait(random.uniform(0.2, 10))
        if self.chance("flickers", 0.4):
            self.flicker(random.randrange(64))
        if len(bench.recognised) + 1 == len(self.meant) and self.chance("knocks", 0.3):
            in_air = board.occupied & ~bench.occupied
            attacked = chess.SquareSet(1 << move.to_square)
            for square in chess.SquareSet(in_air):
                attacked |= board.attacks(square) | board.attackers(
                    not board.color_at(square), square
                )
            if safe := list(chess.SquareSet(bench.occupied & board.occupied) - attacked):
                self.knock(random.choice(safe))
        bench.wait(random.uniform(0.2, 20))

    def fidget(self):
        """At rest, before a move."""
        bench, random = self.bench, self.random
        while self.chance("lifts and returns", 0.2):
            self.knock(random.choice(list(self.board.legal_moves)).from_square, longest=60)
        if self.chance("knocks", 0.15):
            self.knock(random.choice(list(chess.SquareSet(bench.occupied))))
        if self.chance("flickers", 0.15):
            self.flicker(random.randrange(64))
        if self.chance("restarts", 0.02):
            bench.restart()
        if self.chance("repeated readings", 0.2):
            bench.send()

    def knock(self, square, longest=5):
        self.bench.set(square, LIFT)
        self.bench.wait(self.random.uniform(0.06, longest))
        self.bench.set(square, PUT)
        self.bench.wait(self.random.uniform(0.06, 1))

    def flicker(self, square):
        full = bool(self.bench.occupied >> square & 1)
        for _ in range(self.random.randint(1, 3)):
            self.bench.set(square, not full)
            self.bench.wait(self.random.uniform(0.001, 0.045))
            self.bench.set(square, full)
            self.bench.wait(self.random.uniform(0.001, 0.4))

    def take_back(self):
        """The pieces go back one at a time, slowly, and in any order."""
        bench = self.bench
        self.board.pop()
        bench.happen(TakenBack(bench.game.ply - 1, self.board.fen()))
        squares = list(chess.SquareSet(bench.occupied ^ self.board.occupied))
        for square in self.random.sample(squares, len(squares)):
            bench.wait(self.random.uniform(0.1, 4))
            bench.set(square, bool(self.board.piece_at(square)))
        self.rest()

    def rest(self):
        """Every finished move must have been seen by now, and no other."""
        bench = self.bench
        bench.wait(2.1)
        bench.promotion, self.in_a_row = None, 0
        assert bench.recognised == self.meant, (
            self.board.fen(),
            bench.recognised[-3:],
            self.meant[-3:],
        )
        assert bench.verdict.state is BoardState.READY, (self.board.fen(), bench.verdict)


def play_games(seeds):
    counts = Counter()
    for seed in seeds:
        try:
            counts += Hand(seed).play_game()
        except AssertionError as failure:
            raise AssertionError(f"game {seed}: {failure}") from None
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Play games with a simulated hand.")
    parser.add_argument("--games", type=int, default=1000)
    for name, count in play_games(range(parser.parse_args().games)).items():
        print(f"{count:8,} {name}")
