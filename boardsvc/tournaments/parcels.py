"""A long list that a worker sends, without the reactor having to unpack it all at once."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Generic, TypeVar

T = TypeVar("T")

ITEMS_A_PARCEL = 100


class Parcels(Generic[T]):
    """Each parcel is unpickled only when a loop gets to it."""

    def __init__(self, items: Iterable[T]) -> None:
        rest = iter(items)
        self._parcels: list[bytes] = []
        while parcel := list(islice(rest, ITEMS_A_PARCEL)):
            self._parcels.append(pickle.dumps(parcel))

    def __iter__(self) -> Iterator[T]:
        for parcel in self._parcels:
            yield from pickle.loads(parcel)


def in_parcels(function: Callable[..., Iterable[T]], *arguments: object) -> Parcels[T]:
    return Parcels(function(*arguments))
