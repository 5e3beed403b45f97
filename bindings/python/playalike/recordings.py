"""Recorded matches."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _job, _native, _tables
from .agents import Action
from .results import Summary
from .world import World

if TYPE_CHECKING:
    import pyarrow as pa

Path: TypeAlias = str | os.PathLike[str]


class Tables(dict[str, "pa.Table"]):
    """Recordings as Arrow tables, by name. `import_logs` reads them back, and with `keep_names` exactly."""

    mapping: bytes
    """The `mapping.toml` by which it does so."""


@dataclass(frozen=True)
class Moment:
    """One tick of a recording."""

    time: float
    world: World
    """As it was before the tick's actions."""
    controls: dict[int, dict[str, Any]]
    """What each player holds, by entity."""
    actions: list[Action]


class Recordings:
    """Matches of one game. `import_logs` and `run` make them, and `+` joins two sets."""

    summary: Summary | None
    """What the job that made them found."""

    def __init__(self, native: _native.Recordings, summary: Summary | None = None) -> None:
        self._native, self.summary = native, summary

    @staticmethod
    def open(*paths: Path, skip_bad: bool = False) -> Recordings:
        """Opens these files, and the recordings directly in these folders.

        Args:
            skip_bad: Leaves out those that cannot be read, with a warning for each.
        """
        return Recordings(_job.run(lambda job: _native.Recordings.open(job, paths, skip_bad)))

    @staticmethod
    def join(sets: Iterable[Recordings]) -> Recordings:
        """All of several sets, in memory."""
        natives = [recordings._native for recordings in sets]
        return Recordings(_job.run(lambda job: _native.Recordings.joined(job, natives)))

    def _anonymized(self) -> Recordings:
        return Recordings(_job.run(self._native.without_personal_text))

    def __add__(self, other: Recordings) -> Recordings:
        return Recordings.join([self, other])

    @cached_property
    def _matches(self) -> list[dict[str, Any]]:
        return list(json.loads(self._native.describe()))

    def __len__(self) -> int:
        return len(self._matches)

    def __repr__(self) -> str:
        if self.summary is not None:
            return repr(self.summary)
        return f"<{len(self)} recordings of {len(self.groups)} groups of players>"

    @property
    def groups(self) -> list[str]:
        """The names of those who stay together when data is split for a test: a team, or a player alone."""
        return sorted({it.get("group", it["name"]) for match in self._matches for it in match["players"]})

    def of_groups(self, groups: Iterable[str]) -> Recordings:
        """Only the play of these groups."""
        wanted = {groups} if isinstance(groups, str) else set(groups)
        if unknown := wanted - set(self.groups):
            raise KeyError(f"the recordings have no group {min(unknown)!r}")
        return Recordings(self._native.of_groups(wanted))

    def save(self, folder: Path) -> None:
        """Writes a file for each match. No file in the folder is overwritten."""
        _job.run(lambda job: self._native.save(job, folder))

    def matches(self) -> pa.Table:
        """A row for each match, in the order that `replay` counts them."""
        rows = ({**it, "players": [player["name"] for player in it["players"]]} for it in self._matches)
        return _tables.from_rows(rows, ["name", "game", "map", "players", "ticks", "actions", "seconds"])

    def outcomes(self) -> pa.Table:
        """A row for each player of each match, with a column for each outcome, such as `won` or `score`."""
        rows = json.loads(_job.run(self._native.outcomes))
        columns = ["match", "map", "player", "group", "source"]
        for row in rows:
            for name, value in row.pop("outcomes").items():
                row[f"outcome_{name}" if name in columns else name] = float(value)
        return _tables.from_rows(rows, columns)

    def tables(self) -> Tables:
        """Everything in them: `states`, `actions`, `controls`, `events`, `terrain`, `players` and `matches`."""
        files, tables = dict(_job.run(self._native.export)), Tables()
        tables.mapping = files.pop("mapping.toml")
        tables.update({name.removesuffix(".parquet"): _tables.from_parquet(it) for name, it in files.items()})
        return tables

    def replay(self, index: int) -> Iterator[Moment]:
        """Each tick of one match."""
        place = range(len(self))[index]
        replay = _job.run(lambda job: self._native.replay(job, place))
        for world, happenings in iter(replay.advance, None):
            tick = json.loads(happenings)
            controls = {int(entity): held for entity, held in tick["controls"].items()}
            yield Moment(tick["t"], World._of(world), controls, [Action._of(it["actor"], it) for it in tick["actions"]])


AnyRecordings: TypeAlias = Recordings | Path | Iterable[Recordings | Path]
"""Recordings, the path of a file or folder of them, or a list of either."""


def as_recordings(given: AnyRecordings) -> Recordings:
    if isinstance(given, Recordings):
        return given
    if _tables.is_table(given) or isinstance(given, dict):
        raise TypeError("tables are not yet recordings; give them to playalike.import_logs first")
    parts = [given] if isinstance(given, str | os.PathLike) else list(given)
    sets = [part for part in parts if isinstance(part, Recordings)]
    if paths := [part for part in parts if not isinstance(part, Recordings)]:
        sets.append(Recordings.open(*paths))
    return sets[0] if len(sets) == 1 else Recordings.join(sets)
