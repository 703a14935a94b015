"""What a game in turns is served with. The rules of who, absence and time are kept in here."""

from boardsvc.core.commands.receipt import Receipt
from boardsvc.core.host.players import Player
from boardsvc.core.rooms.absence import Forfeit
from boardsvc.core.rooms.client import Arrival, Client
from boardsvc.core.rooms.connection import RoomConnection
from boardsvc.core.rooms.house_rules import Venue
from boardsvc.core.rooms.lobby import NO_PAIRING, Rooms
from boardsvc.core.rooms.match import Leaving, TurnMatch

__all__ = [
    "NO_PAIRING",
    "Arrival",
    "Client",
    "Forfeit",
    "Leaving",
    "Player",
    "Receipt",
    "RoomConnection",
    "Rooms",
    "TurnMatch",
    "Venue",
]
