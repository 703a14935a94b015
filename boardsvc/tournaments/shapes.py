"""What the routes of players and tournaments take and give."""

from typing import Annotated, Literal, NotRequired, TypeAlias, TypedDict

from msgspec import field

from boardsvc.core.http import Fields, about, between
from boardsvc.core.interfaces.rows import MAX_MATCH_ID
from boardsvc.core.strategy import BotLevel
from boardsvc.tournaments.class_list import Role
from boardsvc.tournaments.plans import MAX_ENTRANTS, MAX_GAMES_EACH
from boardsvc.tournaments.register import MAX_PLAYERS
from boardsvc.tournaments.standings import Format

Count: TypeAlias = Annotated[int, between(0, MAX_MATCH_ID)]
GameState: TypeAlias = Literal["waiting", "playing", "played", "forfeit", "corrected"]

# `class` is no name for an attribute, so this is written as a call.
InClass = TypedDict("InClass", {"class": Annotated[str, about("Empty if it has none.")]})


class TournamentQuery(Fields):
    since: Annotated[
        Count | None, about("A `version`. If it is the latest, the tables are left out.")
    ] = None
    changes: Annotated[
        bool, about("Whether `pairings` may be only those that have changed `since`.")
    ] = False


class TournamentSummary(TypedDict):
    id: int
    title: str
    kind: str
    format: Format
    rounds: int
    games: Annotated[int, about("Of each pairing.")]
    seats: list[str]
    entrants: int
    state: Literal["playing", "paused", "finished"]
    round: Annotated[int, about("The last that has been paired.")]
    closed: Annotated[bool, about("Whether the operator ended it early.")]


class TournamentList(TypedDict):
    tournaments: list[TournamentSummary]
    kinds: Annotated[list[str], about("The games that can hold one.")]


class StandingRow(TypedDict):
    player: int
    name: str
    rank: int
    played: int
    points: float
    wins: Annotated[int, about("With forfeits, and byes in games for two.")]
    draws: int
    losses: int
    byes: int
    head_to_head: float
    buchholz: float
    sonneborn_berger: float
    withdrawn: bool


class PairingRow(TypedDict):
    game: int
    round: int
    players: Annotated[list[str], about("By seat.")]
    state: GameState
    absent: list[str]
    scores: list[float] | None
    match: int | None


class Bye(TypedDict):
    round: int
    player: str


class TournamentInFull(TournamentSummary):
    version: int
    awaited: Annotated[list[str], about("Those who have a game to play, and are not here.")]
    standings: NotRequired[list[StandingRow]]
    pairings: NotRequired[list[PairingRow]]
    kept: NotRequired[
        Annotated[int, about("If `pairings` has only the changes: how many there are in all.")]
    ]
    byes: NotRequired[list[Bye]]
    relaxed: NotRequired[
        Annotated[list[int], about("The rounds for which FIDE's rules left no pairing.")]
    ]


class PlayersQuery(Fields):
    search: Annotated[str, about("Part of a name.")] = ""
    group: str | None = field(name="class", default=None)
    sort: Annotated[str, about("A game's kind: the strongest at it come first.")] = ""
    offset: Count = 0
    limit: Annotated[int, between(1, MAX_PLAYERS)] = MAX_PLAYERS


class RatingRow(TypedDict):
    kind: str
    rating: float
    uncertainty: float
    games: int


class RatedPlayer(InClass):
    id: int
    name: str
    bot: BotLevel | None
    ratings: list[RatingRow]


class RatedLevel(TypedDict):
    level: BotLevel
    ratings: list[RatingRow]


class ClassSize(TypedDict):
    name: str
    players: int


class PlayerList(TypedDict):
    players: list[RatedPlayer]
    total: Annotated[int, about("Of those who fit the query.")]
    bots: list[RatedLevel]
    rated: Annotated[list[str], about("The games at which somebody has a rating.")]


class ResultsQuery(Fields):
    offset: Annotated[Count, about("How many of the newest results to leave out.")] = 0


class ResultRow(TypedDict):
    match: int | None
    kind: str
    tournament: int | None
    round: int | None
    opponents: list[str]
    score: Annotated[float | None, about("Null if it was broken off.")]
    how: Literal["played", "forfeit", "corrected", "bye"]


class PlayerInFull(RatedPlayer):
    games: Annotated[list[ResultRow], about("Newest first.")]
    more: bool


class Proof(Fields):
    player_key: str | int | None = None


class NextGame(TypedDict):
    id: int
    title: str
    kind: str
    paused: bool
    match: Annotated[int | None, about("The one that it has been given.")]
    round: int
    opponents: Annotated[list[str], about("Empty until its next game has been paired.")]
    seat: str | None
    bye: Annotated[bool, about("Whether it sits this round out.")]
    here: Annotated[bool, about("Whether a client of its own is waiting or playing.")]


class Identity(TypedDict):
    id: int
    name: str
    tournaments: Annotated[list[NextGame], about("Those that may still have a game for it.")]


class RefusalRow(TypedDict):
    at: str
    kind: str
    warning: bool
    code: str
    reason: str


class OwnPage(PlayerInFull):
    tournaments: list[NextGame]
    refusals: Annotated[list[RefusalRow], about("Its clients', newest first.")]


class Consenting(Fields, kw_only=True):
    update: Annotated[
        bool, about("A name that is registered is that player, whose key and class it may change.")
    ] = False
    reassign: Annotated[bool, about("Take a key or an address from whoever has it.")] = False


class PlayerFields(Fields, kw_only=True):
    name: str | int | None = None
    address: str | None = None
    key: str | int | None = None
    bot: Annotated[str | None, about("easy, normal or hard.")] = None
    group: str | int | None = field(name="class", default=None)
    id: Annotated[int | None, about("The registered player that it is, in place of a name.")] = None


class NewPlayer(PlayerFields, kw_only=True):
    update: bool = False
    reassign: bool = False


class NewPlayers(NewPlayer, kw_only=True):
    """One player, or a list of them, for whom `class` is the default."""

    players: list[PlayerFields | str] | None = None


class ListQuery(Consenting, kw_only=True):
    group: str = field(name="class", default="")
    encoding: Annotated[str | None, about("Such as windows-1252, if it is not Unicode.")] = None
    columns: Annotated[str, about("What each holds, such as name,surname,-,key.")] = ""
    first_line: Annotated[int, between(1, 1_000_000)] | None = field(
        name="first-line", default=None
    )


class ListedPlayer(InClass):
    id: int
    name: str
    bot: BotLevel | None
    address: str | None
    has_key: bool


class EnrolledPlayer(ListedPlayer):
    new: bool
    key: Annotated[str | None, about("If it was given or made just now. Only its hash is kept.")]
    key_made: bool


class Enrolled(TypedDict):
    players: list[EnrolledPlayer]


class Register(TypedDict):
    players: list[ListedPlayer]
    total: int
    classes: list[ClassSize]


class PreviewRow(InClass):
    line: int
    name: str
    address: str | None
    key: str | None
    bot: BotLevel | None
    status: Literal["new", "namesake", "known", "refused"]
    code: str
    problem: str


class Line(TypedDict):
    line: int
    cells: list[str]


class CodePage(TypedDict):
    encoding: str
    title: str
    names: Annotated[list[str], about("Some that tell it from the others.")]


class Preview(TypedDict):
    encodings: Annotated[list[CodePage], about("To choose from, if the list is not Unicode.")]
    top: list[Line]
    columns: list[Role]
    first_line: int
    players: list[PreviewRow]


class PlayerChange(Fields):
    name: str | int | None = None
    group: str | int | None = field(name="class", default=None)


class NewKey(Fields):
    key: Annotated[str | int | None, about("One is made if this is left out.")] = None


class Selection(Fields):
    group: str | int | None = field(name="class", default=None)
    players: Annotated[list[int] | None, about("Their ids, in place of a class.")] = None


class KeysWanted(Selection):
    replace: Annotated[bool, about("Also for those who have one.")] = False


class CardWanted(Fields):
    name: str
    key: str
    group: str = field(name="class", default="")


class CardsWanted(Fields):
    players: list[CardWanted]


class Card(InClass):
    name: str
    key: str
    link: str
    size: Annotated[int, about("Of its QR code, in modules.")]
    path: Annotated[str, about("That code's dark modules, as an SVG path.")]


class Cards(TypedDict):
    cards: list[Card]


class Terms(Fields, kw_only=True):
    kind: str = ""
    format: Format | None = None
    rounds: Annotated[Annotated[int, between(0, MAX_ENTRANTS)] | None, about("Of a Swiss.")] = None
    games: Annotated[
        Annotated[int, between(0, MAX_GAMES_EACH)] | None, about("Of each pairing; 1 by default.")
    ] = None


class NewTournament(Terms, kw_only=True):
    players: Annotated[list[PlayerFields | str], about("In the order of seeding.")]
    title: str | int | None = None
    update: bool = False
    reassign: bool = False


class SizeQuery(Terms, kw_only=True):
    entrants: Count


class Size(TypedDict):
    games: int
    games_each: Annotated[int, about("The most that one player has.")]
    rounds: NotRequired[int]


class SizeAndAdvice(Size):
    swiss: Annotated[Size | None, about("In place of a round robin that is long.")]


class Begun(TypedDict):
    id: int


class Who(Fields):
    player: Annotated[str | int, about("Its name.")]


class Scores(Fields):
    scores: Annotated[list[float], about("1, 0.5 or 0 for each seat.")]
