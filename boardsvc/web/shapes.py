"""What the server's own routes take and give."""

from typing import Annotated, Any, Literal, NotRequired, TypeAlias, TypedDict

from msgspec import Meta

from boardsvc.core.flags import MAX_SECONDS
from boardsvc.core.http import Fields, about, between
from boardsvc.core.interfaces.rows import MAX_MATCH_ID
from boardsvc.core.lifecycle import Phase, StopReason

MAX_PAGE = 500
MAX_URL = 200  # a larger QR code takes long enough to hold games up

Count: TypeAlias = Annotated[int, between(0, MAX_MATCH_ID)]
Date: TypeAlias = Annotated[str, Meta(extra_json_schema={"format": "date-time"})]


class Health(TypedDict):
    status: Literal["ok"]


class MatchParticipant(TypedDict):
    seat: str
    name: str
    bot: bool
    score: Annotated[
        Annotated[float, between(0, 1)] | None, about("Null until the end, and in a stopped match.")
    ]


class MatchSummary(TypedDict):
    id: int
    kind: str
    state: Phase
    started: Date
    updated: Date
    events: int
    headline: str
    winner: str | None
    stopped: StopReason | None
    participants: list[MatchParticipant]


class MatchInFull(MatchSummary):
    recorded: bool
    takes_bots: Annotated[bool, about("Whether the operator may seat bots.")]
    view: Annotated[
        dict[str, Any] | None,
        about("Each game has its own. Null for a Zappy world that is not running here."),
    ]


class MatchesQuery(Fields):
    kind: Annotated[str | None, about("Only this game's.")] = None
    state: Phase | None = None
    name: Annotated[str | None, about("Only with a participant whose name holds this.")] = None
    before: Annotated[Count | None, about("Only those with a lower id.")] = None
    limit: Annotated[int, between(1, MAX_PAGE)] = 50


class MatchPage(TypedDict):
    matches: list[MatchSummary]


class EventsQuery(Fields):
    after: Annotated[Count | None, about("Only those after this number.")] = None
    views: Annotated[bool, about("Add to each event the `view` that it left.")] = False
    limit: Annotated[
        Annotated[int, between(1, MAX_MATCH_ID)] | None, about("A feed ignores it.")
    ] = None


class MatchEvent(TypedDict):
    """Its other fields depend on its game and its type."""

    number: int
    at: Date
    type: str


class EventPage(TypedDict):
    events: list[MatchEvent]
    more: NotRequired[Annotated[bool, about("With `limit`: whether events follow these.")]]


class InstalledGame(TypedDict):
    kind: str
    title: str
    served: bool
    transport: Literal["tcp", "http"]
    port: int | None
    note: str
    bot: str | None
    viewer: bool
    plain: Annotated[bool, about("Whether `/ws/{kind}/plain` serves it.")]


class Lobby(TypedDict):
    games: list[InstalledGame]
    demo: bool
    bots_after: float | None
    saving: bool
    closed: Annotated[str | None, about("Why this client's lists are empty, if they must be.")]
    waiting: list[MatchSummary]
    playing: list[MatchSummary]
    finished: list[MatchSummary]


class Addresses(TypedDict):
    addresses: Annotated[
        dict[str, list[str]],
        about("By game, and for `http`: its port's LAN addresses. The internet gets none."),
    ]
    origin: Annotated[
        str | None, about("For a page at localhost: where other devices find this port.")
    ]
    reachable: Annotated[bool, about("Whether another device can reach this port at all.")]
    command: Annotated[str, about("What runs `boardsvc`: on this machine, its whole path.")]
    open_command: Annotated[str, about("What prints the operator's link.")]


class QRQuery(Fields):
    url: Annotated[str, Meta(max_length=MAX_URL)]


class QRCode(TypedDict):
    rows: Annotated[list[str], about("A 1 for each dark module. The border is left out.")]


class ClientChoice(Fields):
    kind: Annotated[
        str, about("Only these games' clients, with commas between; `http` is all others.")
    ] = ""
    console: Annotated[bool, about("The console's own connections too.")] = False


class ClientsQuery(ClientChoice):
    present: Annotated[bool, about("Only those connected, or heard within two minutes.")] = False
    search: Annotated[
        str, about("Only those whose id, game, address, name, role or codes hold these words.")
    ] = ""


class TailQuery(ClientChoice):
    client: Annotated[Count | None, about("Only this one, from its oldest note.")] = None


class InspectedClient(TypedDict):
    id: int
    kind: str
    client: str
    address: Annotated[str, about("Its IP address, with no port.")]
    name: Annotated[str, about("What its game calls it, if anything.")]
    role: str
    console: bool
    connected: bool
    started: Date
    active: Date
    refusals: int
    warnings: int
    waiting: Annotated[str, about("The bytes that wait for a terminator, escaped.")]
    waiting_size: int


class ClientNote(TypedDict):
    client: int
    number: int
    at: Date
    type: Literal["received", "understood", "sent", "refused", "warning"]
    text: str
    code: NotRequired[str]
    size: NotRequired[int]
    cut: NotRequired[bool]


class ClientInFull(InspectedClient):
    notes: list[ClientNote]


class ClientList(TypedDict):
    clients: list[InspectedClient]
    total: int
    since: Annotated[Date, about("When the server started. The ids begin again then.")]


class Bots(Fields):
    count: Annotated[Literal[1] | None, about("Seat only one. By default, fill every seat.")] = None


class NewBan(Fields, forbid_unknown_fields=True):
    address: str
    seconds: Annotated[float, between(1, MAX_SECONDS)]


class BannedAddress(TypedDict):
    address: str
    until: Date


class BanList(TypedDict):
    bans: list[BannedAddress]
