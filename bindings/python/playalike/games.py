"""Games to play, and a match that you step yourself."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeAlias

from . import _job, _native
from ._json import dumps
from .model import AnyModel, as_list, as_model
from .recordings import Path, Recordings
from .world import World

Source: TypeAlias = Literal["person", "script", "agent"]
"""Who was at the controls. Reports call the last two synthetic."""


class PythonGame:
    """A game whose rules are in Python, such as a `playalike.gym.Game`."""

    def __init__(self, native: _native.Game) -> None:
        self._native = native


AnyGame: TypeAlias = PythonGame | Path
"""`"kitchen"`, `"flowers"`, `"quest"`, the path of a `game.toml`, or a `playalike.gym.Game`."""


def as_game(given: AnyGame, world: Path | None = None) -> _native.Game:
    if isinstance(given, PythonGame):
        return given._native
    if not isinstance(given, str | os.PathLike):
        raise TypeError("a game is a name, a path or a playalike.gym.Game, which can wrap an environment")
    return _native.Game.named(given, world)


class Match:
    """A match in which you work the controls, a step at a time. It is recorded as it goes.

    Args:
        game: What to play.
        map: Where. The default is its first.
        seed: The same seed and controls give the same match.
        players: How many of its players are yours.
        others: A model whose agents play the rest.
    """

    def __init__(
        self,
        game: AnyGame,
        *,
        map: str | None = None,
        seed: int = 1,
        players: int = 1,
        others: AnyModel | None = None,
    ) -> None:
        model = None if others is None else as_model(others)._native
        self._native = _native.Match(as_game(game), map, seed, players, model)
        self._state = json.loads(self._native.describe())

    def step(self, *controls: Mapping[str, Any]) -> None:
        """Plays a tick. Give each of your players' keys and axes, as in `match.step({"move_x": 1})`."""
        self._native.step(dumps(controls))
        self._state = json.loads(self._native.describe())

    @property
    def world(self) -> World:
        """A copy of the world as it is now."""
        return World._of(self._native.world())

    @property
    def players(self) -> list[int]:
        """The entities that are yours."""
        return list(self._state["players"])

    @property
    def time(self) -> float:
        """The seconds that have been played."""
        return float(self._state["time"])

    @property
    def is_over(self) -> bool:
        """Whether it has ended by the game's rules."""
        return bool(self._state["is_over"])

    @property
    def has_ended(self) -> bool:
        """Whether it is over, or has reached the game's time limit."""
        return bool(self._state["has_ended"])

    @property
    def outcomes(self) -> list[dict[str, float]]:
        """For each player or team, such as its `score` so far."""
        return [dict(side) for side in self._state["outcomes"]]

    def recording(
        self,
        players: Iterable[str],
        *,
        played_by: Source,
        name: str = "match",
        keep_names: bool = False,
        key: Path | None = None,
    ) -> Recordings:
        """The match so far, given a name for each of your players.

        As in `import_logs`, people get pseudonyms, and text that identifies them is left out.
        """
        recordings = self._recording(players, played_by, name, keep_names, key)
        return recordings._anonymized() if played_by == "person" and not keep_names else recordings

    def _recording(
        self, players: Iterable[str], played_by: Source, name: str, keep_names: bool, key: Path | None
    ) -> Recordings:
        naming = {
            "name": name,
            "players": as_list(players),
            "played_by": played_by,
            "keep_names": keep_names,
            "key": key,
        }
        return Recordings(_job.run(lambda job: self._native.recording(job, dumps(naming)), on_one_thread=True))
