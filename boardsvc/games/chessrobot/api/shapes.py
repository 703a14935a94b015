"""Requests and replies, for the OpenAPI document. `wire` reads requests more leniently."""

from typing import Annotated, Literal, NotRequired, Required, TypeAlias, TypedDict

from boardsvc.core.http import Fields, about, between
from boardsvc.games.chessrobot.lobby.robots import RobotState
from boardsvc.games.chessrobot.rules.commands import MAX_ELO, MIN_ELO, Opponent
from boardsvc.games.chessrobot.rules.events import Colour, Proposal
from boardsvc.games.chessrobot.rules.notation import Notation
from boardsvc.games.chessrobot.rules.recogniser import BoardState
from boardsvc.games.chessrobot.rules.review import Severity

Sn: TypeAlias = Annotated[int | str, about('A robot\'s serial number. 1 and "1" are one robot.')]
Ply: TypeAlias = Annotated[int, about("The half-moves already played. It makes a retry certain.")]
Wait: TypeAlias = Annotated[float, about("The seconds for which it may be held, up to 55.")]
Sensors: TypeAlias = Annotated[str, about("64 characters from a8 to h1, or a FEN's pieces.")]
Player: TypeAlias = Literal["WHITE", "BLACK"]
Result: TypeAlias = Literal["AI_MOVE", "CHECKMATE", "STALEMATE", "RESIGN", "WAITING"]


class ChessRequest(TypedDict, total=False):
    detail: Annotated[bool, about("Add the position, and the arm's steps, to the reply.")]


class ChessIntroduction(ChessRequest, total=False):
    sn: Required[Sn]
    key: Annotated[str, about("The robot's key, if it is not in the Authorization header.")]
    name: Annotated[str, about("A label for the person, which spectators see.")]
    player_key: Annotated[str, about("The key of a registered player.")]
    wait: Wait


class ChessStandby(ChessIntroduction, total=False):
    resume: Annotated[bool, about("Also give back a game in play.")]
    automatic: Annotated[bool, about("A program makes the moves, so give no game on Lichess.")]


class ChessStart(ChessIntroduction, total=False):
    player: Literal["white", "black", "random"]
    elo: Annotated[int, between(MIN_ELO, MAX_ELO)]
    nonce: Annotated[str, about("Random text. A retry with the same nonce gets the same game.")]
    fen: str
    notation: Notation
    clock: Annotated[str, about("Minutes, and the seconds added for a move, such as 5+3.")]
    arm_seconds: Annotated[float, about("The start of each turn at a robot, which is free.")]
    opponent: Opponent
    opponent_sn: Sn
    opponent_name: str
    lichess_user: str
    lichess_level: Annotated[int, between(1, 8)]
    rated: Annotated[bool, about("On Lichess.")]
    cancel: Annotated[bool, about("Stop looking for an opponent on Lichess.")]


class ChessTicket(ChessRequest, total=False):
    id: Annotated[int, about("Needed unless the path has it.")]
    token: Required[str]
    sn: Sn


class ChessPlay(ChessTicket, total=False):
    move: Annotated[str, about("UCI or SAN. It outranks `occupancy`.")]
    occupancy: Sensors
    ply: Ply
    notation: Notation
    wait: Wait


class ChessSense(ChessTicket, total=False):
    occupancy: Required[Sensors]
    ignore: Annotated[str, about("The squares whose sensors are dead, such as a1,h3.")]
    promotion: Literal["q", "r", "b", "n"]
    millis: Annotated[int, about("The board's own clock, in milliseconds, as it read the sensors.")]


class ChessFollow(ChessTicket, total=False):
    after: Annotated[int, about("How many events the client has had.")]
    limit: int
    wait: Wait


class ChessResign(ChessTicket, total=False):
    player: Annotated[Colour, about("At one board, if it is not the side to move.")]


class ChessAsk(ChessTicket, total=False):
    ply: Ply
    accept: Annotated[bool, about("Only accept the opponent's offer; make none.")]
    decline: Annotated[bool, about("Decline the offer, or withdraw one's own.")]


class ChessTakeback(ChessAsk, total=False):
    reopen: Annotated[bool, about("After the engine has mated, go on in a new game.")]


ChessSetup = TypedDict(
    "ChessSetup",
    {
        "fen": Annotated[str, about("The position wanted; by default the usual start.")],
        "from": Annotated[str, about("The present position, in place of `id` and `token`.")],
        "id": int,
        "token": str,
    },
    total=False,
)


class DetailQuery(Fields):
    detail: bool = False


class PgnQuery(Fields):
    review: bool = False


class SensorsQuery(Fields):
    after: Annotated[int, about("The last `n` that the client has had.")] = 0
    wait: Annotated[float, between(0, 55)] = 0


class RobotsQuery(Fields):
    after: Annotated[str, about("The last `sn` of the page before.")] = ""
    limit: Annotated[int, between(1, 1000)] = 500


ChessStep = TypedDict(
    "ChessStep",
    {
        "op": Required[Literal["remove", "move", "place"]],
        "square": str,
        "piece": Annotated[str, about("As in FEN, capitals are White's.")],
        "from": str,
        "to": str,
    },
    total=False,
)


class ChessTimes(TypedDict):
    white: float
    black: float
    running: NotRequired[Colour | None]
    delay: NotRequired[Annotated[float, about("What remains of `arm_seconds` in this turn.")]]


class ChessDetail(TypedDict, total=False):
    fen: str
    ply: int
    san: Annotated[str | None, about("The robot's move.")]
    check: bool
    reason: Annotated[str | None, about("How the game ended, or why the request was refused.")]
    steps: list[ChessStep]
    clock: ChessTimes


class ChessGame(ChessDetail):
    id: int
    token: str
    elo: int
    player: Player


class ChessStagedGame(ChessGame):
    move: str | None


class ChessNoGame(TypedDict):
    """`X-Boardsvc-Reason` says why, if it is not simply that none has been started."""


class ChessStartedGame(ChessGame, total=False):
    link: str
    opponent_token: str


class ChessNotAvailable(TypedDict):
    error: Literal["Robot not available"]
    reason: NotRequired[str]


class ChessAnswer(ChessDetail):
    result: Result
    move: str | None
    played: NotRequired[Annotated[str, about("The move that `occupancy` showed.")]]


class ChessIllegal(ChessDetail, total=False):
    """`X-Boardsvc-Reason` says why."""

    illegal: Required[bool]
    candidates: list[str]
    differs: list[str]
    takeback: Annotated[bool, about("The pieces are back. Whether a takeback is made or offered.")]


class ChessRuling(ChessDetail):
    result: Literal["STALEMATE", "PAUSED", "RESUMED", "OFFERED", "DECLINED"]
    move: None


class ChessTakenBack(ChessDetail, total=False):
    result: Literal["OFFERED", "DECLINED"]
    id: Annotated[int, about("Of a reopened game.")]
    token: str


class ChessHint(ChessDetail):
    move: str


class ChessSteps(TypedDict):
    steps: list[ChessStep]


class ChessSensed(ChessDetail):
    state: BoardState
    differs: Annotated[list[str], about("The squares to light.")]


class ChessSensorBoard(ChessSensed):
    player: Player
    occupancy: str
    kind: Literal["switches", "colours", "pieces"]
    ignore: list[str]


class ChessSensors(TypedDict):
    n: int
    boards: list[ChessSensorBoard]


class ChessEvent(TypedDict, total=False):
    n: Required[int]
    type: Required[Literal["move", "takeback", "offer", "decline", "pause", "resume", "end"]]
    fen: Required[str]
    ply: Required[int]
    steps: Required[list[ChessStep]]
    player: Player
    move: str
    san: str
    offer: Proposal
    by_hand: bool
    result: Result
    reason: str
    winner: Player | None
    clock: ChessTimes


class ChessEvents(ChessDetail):
    events: list[ChessEvent]


class ChessMistake(TypedDict):
    ply: int
    player: Player
    severity: Severity
    move: str
    san: str
    better: str
    better_san: str


class ChessReview(TypedDict):
    evaluations: Annotated[list[int], about("Centipawns for White, from the start.")]
    mistakes: list[ChessMistake]


class ChessRobot(TypedDict):
    sn: str
    state: RobotState
    seen: str
    game: int | None
    simulated: bool
    address: Annotated[str | None, about("That to which its `sn` is bound by a recent standby.")]
    lichess: Annotated[bool, about("Whether the server has a Lichess token for it.")]


class ChessRobots(TypedDict):
    robots: list[ChessRobot]
