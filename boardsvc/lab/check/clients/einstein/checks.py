"""What an EinStein board must do."""

from functools import partial

from boardsvc.lab.check.attempt import EXIT_SECONDS
from boardsvc.lab.check.catalogue import Section, checks_of
from boardsvc.lab.check.clients.einstein.board import BLUE, GOAL, OTHER, RED, Board, Tokens, steps
from boardsvc.lab.check.clients.stage import GAP, Stage
from boardsvc.lab.check.clients.subject import Suite
from boardsvc.lab.check.verdicts import HungUp

LONG_WAIT = 12.0  # seconds; past the 1, 5 and 10 after which network libraries give up
# For red. Blue's are the same with the board turned half round.
EDGES = (0, 1, 2, 3, 5, 10, 15, 4, 9, 14, 20, 21, 22)
BESIDE_THE_GOAL = (19, 23)

FIRST_MOVE = ["start.first-move"]
start = Section("start")
games = Section("games", needs=FIRST_MOVE)
edges = Section("edges", needs=FIRST_MOVE)
dead = Section("dead", needs=FIRST_MOVE)
reading = Section("reading", needs=FIRST_MOVE)
turns = Section("turns", needs=FIRST_MOVE)
endings = Section("endings", needs=FIRST_MOVE)


@start.check("The board connects to the server, which speaks first.")
async def connects(stage: Stage) -> None:
    await Board.seated(stage, RED)


@start.check("After `update` and `move,N,` the board answers `move,N,CELL,`.")
async def first_move(stage: Stage) -> None:
    await (await Board.seated(stage, RED)).turn(die=5)


async def _whole_game(colour: str, stage: Stage) -> None:
    await (await Board.seated(stage, colour)).play()


async def _on_each_edge(colour: str, stage: Stage) -> None:
    board = await Board.seated(stage, colour)
    for cell in EDGES:
        await _ask_on(board, cell, tempted=False)
        await _ask_on(board, cell, tempted=True)
    for number, cell in enumerate(BESIDE_THE_GOAL):
        if number:  # the move before has won its game
            await board.end("win,")
            board = await Board.seated(stage, colour)
        await _ask_on(board, cell, tempted=True)


async def _ask_on(board: Board, cell: int, *, tempted: bool) -> None:
    """If it is `tempted`, its own pieces stand on the legal cells, and prey on wrapped ones."""
    legal = [each for each in steps(0, cell) if each != GOAL[RED]]
    wrapped = [each for each in (cell + 1, cell + 6) if each < GOAL[RED] and each not in legal]
    own, others = ([cell, *legal], wrapped) if tempted else ([cell], [])
    free = [each for each in (7, 12, 8, 11, 13, 6, 16, 17, 18) if each not in (*own, *others)]
    own, others = [*own, *free[:3]][:4], [*others, *free[3:]][:2]
    _set_up(board, {**dict(enumerate(own)), **dict(enumerate(others, 6))})
    await board.turn(die=1 if board.colour == RED else 6)
    if not board.winner:
        await board.say(board.connection, board.update)


async def _with_dead_pieces(colour: str, stage: Stage) -> None:
    board = await Board.seated(stage, colour)
    cells = {0: 0, 1: 1, 2: 2, 3: 5, 4: 6, 5: 10, 6: 14, 7: 18, 8: 19, 9: 22, 10: 23, 11: 24}
    for own, others in ((2, 11), (0, 6), (5, 8), (3, 9), (1, 10)):
        del cells[own], cells[others]
        _set_up(board, cells)
        await board.turn(die=own + 1 if colour == RED else 6 - own)
        await board.say(board.connection, board.update)


def _set_up(board: Board, for_red: dict[int, int]) -> None:
    turned = {11 - piece: GOAL[RED] - cell for piece, cell in for_red.items()}
    board.set_up(for_red if board.colour == RED else turned)


_WAYS = {
    RED: "Red has pieces 0 to 5, and steps right, down or both.",
    BLUE: "The second board of a pair is blue. It gets no `wait,`, has pieces 6 to 11, and steps "
    "left, up or both.",
}
for _colour, _way in _WAYS.items():
    _game = [f"games.{_colour}"]
    games.check(_way, name=_colour)(partial(_whole_game, _colour))
    edges.check(
        "Nothing wraps round an edge or leaves the board. A piece on the last row or column has "
        "one step, and must take it even onto a piece of its own side.",
        name=_colour,
        needs=_game,
    )(partial(_on_each_edge, _colour))
    dead.check(
        "A dead piece's cell is `-1`. If the die picks it, the prompt names a living one.",
        name=_colour,
        needs=_game,
    )(partial(_with_dead_pieces, _colour))


@reading.check(
    "TCP and serial lines cut an instruction anywhere. Keep the bytes until their comma comes.",
    needs=["games.red"],
)
async def split(stage: Stage) -> None:
    await (await Board.seated(stage, RED, in_pieces=True)).play(turns=2)


@reading.check("One read may hold several instructions, and each counts.", needs=["games.red"])
async def joined(stage: Stage) -> None:
    board = await Board.seated(stage, RED)
    held: list[str] = []

    async def say_with_the_prompt(connection: Tokens, *instructions: str) -> None:
        held.extend(instructions)
        if held[-1].startswith("move"):
            await stage.say(connection, "".join(held))
            held.clear()

    board.say = say_with_the_prompt
    await board.play(turns=3)


@turns.check(
    "After `wait,` an opponent may be minutes away. The board keeps its connection, and is silent."
)
async def long_wait(stage: Stage) -> None:
    board = await Board.seated(stage, RED)
    stage.transcript.add(f"(nothing is sent for {LONG_WAIT:.0f} s)")
    await board.connection.within(LONG_WAIT, lambda: None)
    if board.connection.closed:
        raise HungUp("the board to wait for an opponent", board.connection.ending)
    await board.turn()


@turns.check("An `update` alone is no prompt: both boards get it after every move.")
async def not_its_own(stage: Stage) -> None:
    board = await Board.seated(stage, RED)
    await board.turn()
    await board.opponents_turn()
    await stage.pause(EXIT_SECONDS)
    board.require_silence("while it is the opponent's turn")


@turns.check(
    "A move that was damaged on its way gets the same `update` and `move` again. The board "
    "answers again, from the position in that `update`."
)
async def repeated_prompt(stage: Stage) -> None:
    board = await Board.seated(stage, RED)
    for _ in range(3):
        await board.ask(die=5)
        await stage.pause(GAP)


async def _ending(word: str, stage: Stage) -> None:
    board = await Board.seated(stage, RED)
    await board.play(turns=1)
    if word != "abort,":
        piece, colour = (0, RED) if word == "win," else (11, BLUE)
        board.set_up({1: 7, 10: 17, piece: GOAL[colour]})
    await board.end(word)
    if not stage.fresh:
        board = await Board.seated(stage, OTHER[board.colour])
    elif again := await stage.next_arrival(EXIT_SECONDS):
        board = Board(stage, again, OTHER[board.colour])
    else:
        await stage.require_calm(f"`{word}`")
        return
    await board.play(turns=2)


for _word, _when in {
    "win,": "The board has won",
    "lose,": "The board has lost",
    "abort,": "The opponent has left",
}.items():
    endings.check(
        f"{_when} at `{_word}`, and the server hangs up. If the board connects again, its next "
        "game begins afresh, perhaps in the other colour.",
        name=_word.rstrip(","),
        needs=["games.red", "games.blue"],
    )(partial(_ending, _word))


SUITE = Suite(
    checks=checks_of(start, games, edges, dead, reading, turns, endings),
    foundations=("start.connects", *FIRST_MOVE),
)
