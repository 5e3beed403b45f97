"""What an environment's actions do. Each is a `[[key]]` of a `game.toml`."""

from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Walk:
    """It moves the player in a direction, in degrees: 0 is along x, and 90 along y."""

    walk: float


@dataclass(frozen=True)
class Turn:
    """It turns the player by so many degrees, from x towards y."""

    turn: float


@dataclass(frozen=True)
class Forward:
    """It moves the player the way that they face."""

    forward: bool = True


@dataclass(frozen=True)
class Verb:
    """It does this to the entity that the player faces on a grid, or to the nearest within reach."""

    verb: str


Key: TypeAlias = Walk | Turn | Forward | Verb
