"""The world as an agent sees it."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from . import _native
from ._json import dumps

Point: TypeAlias = Sequence[float]
"""`(x, y)` or `(x, y, z)`. On a grid, x is the column and y the row."""
Terrain: TypeAlias = str | Mapping[str, Any]
"""As in a recording: `"open"`, `{"grid": ["###", "#.#"]}`, `{"walls": [...]}` or `{"mesh": {...}}`."""


@dataclass(init=False)
class Entity:
    """A player, an enemy, an item, or anything else that can be a target.

    `facing` is in degrees: 0 looks along x, and 90 along y. An attribute is a number, a flag, a text,
    a point, `{"entity": id}` or None.

        Entity(7, "door", (3, 4), locked=True)
    """

    id: int
    kind: str
    position: Point
    facing: float
    attributes: dict[str, Any]

    def __init__(self, id: int, kind: str, position: Point, facing: float = 0.0, **attributes: Any) -> None:
        self.id, self.kind, self.position, self.facing = id, kind, position, facing
        self.attributes = attributes

    def _as_change(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "kind": self.kind,
            "pos": self.position,
            "facing": self.facing,
            "attrs": self.attributes,
        }

    @staticmethod
    def _of(change: Mapping[str, Any]) -> Entity:
        entity = Entity(change["id"], change["kind"], tuple(change["pos"]), change.get("facing", 0.0))
        entity.attributes = change.get("attrs", {})
        return entity


class Route(NamedTuple):
    """A shortest route."""

    next: Point
    """Where it first bends, or else ends."""
    length: float
    """On a grid, its number of keys."""


class World:
    """A map and the entities on it. Keep it up to date, with the kinds and attributes that your recordings use.

    Args:
        terrain: The shape of the ground.
        reach: How near a player must be to act on a target. A grid ignores it.
        map: Its name in your recordings.
    """

    def __init__(self, terrain: Terrain = "open", *, reach: float = 1.0, map: str = "map") -> None:
        self._native = _native.World(map, dumps(terrain), reach)

    @staticmethod
    def _of(native: _native.World) -> World:
        world = World.__new__(World)
        world._native = native
        return world

    @property
    def map(self) -> str:
        """The map's name."""
        return self._native.map()

    def put(self, *entities: Entity) -> None:
        """Adds these, each in place of any with its id."""
        self._native.put(dumps([entity._as_change() for entity in entities]))

    def remove(self, id: int) -> None:
        """Takes an entity out, if it is there."""
        self._native.remove(id)

    def move_all(self, ids: Iterable[int], positions: Iterable[Point], facings: Iterable[float] | None = None) -> None:
        """Moves many entities, given lists or NumPy arrays. It passes over ids that are not in the world."""
        ids = list(ids)
        turns = [None] * len(ids) if facings is None else facings
        self._native.move_all(dumps(list(zip(ids, positions, turns, strict=True))))

    def set_all(self, name: str, ids: Iterable[int], values: Iterable[Any]) -> None:
        """Sets one attribute of many entities."""
        self._native.set_all(name, dumps(list(zip(ids, values, strict=True))))

    def __getitem__(self, id: int) -> Entity:
        """A copy of an entity. To change it, `put` it back."""
        change = json.loads(self._native.entity(id))
        if change is None:
            raise KeyError(id)
        return Entity._of(change)

    def __iter__(self) -> Iterator[int]:
        """The entities' ids."""
        return (entity.id for entity in self.entities())

    def __contains__(self, id: int) -> bool:
        return json.loads(self._native.entity(id)) is not None

    def entities(self, kind: str | None = None) -> list[Entity]:
        """Copies of them all, or of those of one kind."""
        return [Entity._of(change) for change in json.loads(self._native.entities(kind))]

    def route(self, id: int, to: Point) -> Route | None:
        """The shortest route from an entity to a point, if there is any."""
        route = json.loads(self._native.route(id, dumps(to)))
        return None if route is None else Route(tuple(route[0]), route[1])

    def step_toward(self, id: int, to: Point, distance: float) -> None:
        """Walks an entity so far along its route, for a game without routes of its own."""
        self._native.step_toward(id, dumps(to), distance)
