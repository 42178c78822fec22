"""What an agent is told, and what she may answer. The dictionaries are the protocol's own JSON.

Money is in whole units of the city's currency. Drivers and days count from 1, and a zone is its
index in the brief's list. JSON writes a whole float as an int.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NotRequired, TypedDict


class Zone(TypedDict):
    name: str
    lat: float
    lon: float
    region: int
    moves: list[int]  # where the "go" options from here lead


class Brief(TypedDict):
    """All that she knows before her first turn."""

    agent: str
    first_driver: int
    last_driver: int
    seed: int
    freeze_from_day: int
    cost_per_km: float
    city: str
    currency: str
    zones: list[Zone]


Offer = TypedDict("Offer", {"from": int, "from_name": str, "pay": float, "pickup_km": float, "pickup_minutes": float})


class Option(TypedDict):
    """An action that leaves her in zone `to`, usually after so many `minutes` and with so much `net` money."""

    action: Literal["wait", "go", "take", "rest"]
    to: int
    to_name: str
    km: float
    minutes: float
    net: float
    offer: NotRequired[Offer]


class Outcome(TypedDict):
    result: Literal["waited", "lost", "moved", "rode", "cancelled"]
    request: NotRequired[int]
    fare: NotRequired[float]
    fee: NotRequired[float]
    cost: NotRequired[float]
    empty_km: NotRequired[float]
    paid_km: NotRequired[float]


class Homeward(TypedDict):
    minutes: float
    km: float
    cost: float
    fee: float


class Turn(TypedDict):
    """The market's call on one driver. `reward`, `minutes` and `last` tell what came of her previous decision."""

    driver: int
    stage: Literal["starting", "free", "offered", "ending"]
    zone: int
    zone_name: str
    home: int
    advice: NotRequired[int]
    minutes_left: float
    reward: float
    minutes: float
    last: Outcome
    homeward: NotRequired[Homeward]
    options: list[Option]  # waiting, then any moves, then any offers; on the ending turn, only rest


class Heat(TypedDict):
    """The app's heat map. Its lists are by zone."""

    clock: str
    slowdown_pct: int
    typical_pay: float
    typical_km: float
    requests: list[int]
    free: list[int]
    surge_pct: NotRequired[list[int]]


@dataclass(frozen=True, slots=True)
class Tick:
    """The turns of one moment. A busy moment comes as several ticks."""

    brief: Brief
    day: int
    date: str
    clock: str
    time: int  # seconds from dawn, which is 04:00
    turns: list[Turn]
    heats: Sequence[Heat]  # the day's maps so far, five minutes apart

    @property
    def heat(self) -> Heat:
        """The latest heat map."""
        return self.heats[-1]

    @property
    def frozen(self) -> bool:
        """Whether this is a test day, on which she should neither explore nor learn."""
        return 0 < self.brief["freeze_from_day"] <= self.day


class Choice(TypedDict, total=False):
    """An `option` by its index, or any zone to `go` to, with what the log should say of it."""

    option: int
    go: int
    probability: float
    reason: Literal["best", "tie", "exploring"]


Decision = int | Choice
"""The index of one of a turn's options, or a `Choice`."""
