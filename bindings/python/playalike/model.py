"""A behavior with what it has learned."""

from __future__ import annotations

import html
import json
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _job, _native, _tables
from ._json import dumps
from .agents import Agent
from .recordings import Path
from .results import Summary, page_as_html

if TYPE_CHECKING:
    import pyarrow as pa


class Model:
    """A behavior tree or contexts, as written or with what they have learned. It never changes.

    A notebook shows its report. It can be pickled, such as for the processes of a vectorized environment.
    """

    summary: Summary | None
    """What the job that made it found."""

    def __init__(self, native: _native.Model, summary: Summary | None = None) -> None:
        self._native, self.summary = native, summary

    @staticmethod
    def open(path: Path) -> Model:
        """Opens a model's folder. A tree's or contexts' file opens as a model that plays as written."""
        return Model(_job.run(lambda job: _native.Model.open(job, path)))

    @staticmethod
    def from_files(files: Mapping[str, str | bytes]) -> Model:
        """The same from memory, as in `Model.from_files({"tree.xml": text})`."""
        named = [(name, it.encode() if isinstance(it, str) else it) for name, it in files.items()]
        return Model(_native.Model.from_files(named, None))

    def save(self, folder: Path) -> None:
        """Writes it with its dials, for the command, a game or `Model.open`. It replaces only an earlier model.

        Other dials that were saved there are set aside, as `playalike tune --reset` does.
        """
        _job.run(lambda job: self._native.save(job, folder))

    def __reduce__(self) -> tuple[Any, ...]:
        if not self.files:
            return Model.open, (self._description["path"],)
        return _unpickled, (self._native.files(), dumps(self.dials), self.summary)

    @cached_property
    def _description(self) -> dict[str, Any]:
        return dict(json.loads(self._native.describe()))

    @cached_property
    def files(self) -> Mapping[str, bytes]:
        """What its folder holds, without the dials. A behavior that was opened from its file has none."""
        return dict(self._native.files())

    @property
    def report(self) -> str | None:
        """What it learned, as one HTML page."""
        return self.files["report.html"].decode() if "report.html" in self.files else None

    @property
    def players(self) -> list[str]:
        """Those whose personas it has."""
        return list(self._description["players"])

    @property
    def held_out(self) -> list[str]:
        """The groups that were set aside as it learned, or as it was induced."""
        origin = self._description["trained_on"] or (self.summary and self.summary.details) or {}
        return list(origin.get("held_out", []))

    @property
    def modifiers(self) -> list[str]:
        """The names that `tuned` takes in `off`, `pin` and `times`."""
        return [habit["modifier"] for habit in self._description["habits"]]

    @property
    def tendencies(self) -> list[str]:
        """Its networks' tendencies and biases, which `tuned` takes in `times`."""
        return list(self._description["control_dials"])

    @property
    def dials(self) -> dict[str, Any]:
        """A copy of the dials that it plays by."""
        return dict(json.loads(self._native.describe())["dials"])

    def tuned(
        self,
        *,
        humanness: float | None = None,
        skill: float | None = None,
        like: str | None = None,
        movement: bool | None = None,
        off: Iterable[str] = (),
        pin: Mapping[str, float] | None = None,
        times: Mapping[str, float] | None = None,
        free: Iterable[str] = (),
    ) -> Model:
        """The same model with these dials over its own.

        Args:
            humanness: From 0, the tree as written, to 1, all that it has learned.
            skill: From 0, the weakest players that it learned from, to 1, the best.
            like: One of its `players`, whom every agent then imitates.
            movement: False takes the game's routes in place of the learned movement.
            off: Modifiers to switch off.
            pin: For a modifier, a fixed probability, rate a second or pause in seconds.
            times: For a modifier or a tendency, a factor on its odds, where 1 is as learned.
            free: Dials to undo: `"humanness"`, `"skill"`, `"like"`, or a modifier's or tendency's name.
        """
        options = {
            "humanness": humanness,
            "skill": skill,
            "like": like,
            "no_movement": movement is False,
            "off": as_list(off),
            "pin": list((pin or {}).items()),
            "times": list((times or {}).items()),
            "free": as_list(free) + (["movement"] if movement else []),
        }
        return Model(self._native.tuned(dumps(options)))

    def habits(self) -> pa.Table:
        """A row for each modifier: how often it could step in, and how often players made it."""
        habits = self._description["habits"]
        rows = ({**it, "rate": it["interventions"] / max(it["decision_points"], 1)} for it in habits)
        return _tables.from_rows(rows, ["modifier", "form", "decision_points", "interventions", "rate"])

    def samples(self) -> pa.Table:
        """A row for each decision point that its modifiers learned from, with a column for each feature."""
        return self._samples(False, ["sample", "map", "player", "modifier", "t", "intervened", "after", "chosen"])

    def candidates(self) -> pa.Table:
        """A row for each target that a `sample` could have chosen, with the target's own features."""
        return self._samples(True, ["sample", "entity", "chosen"])

    def _samples(self, by_candidate: bool, columns: list[str]) -> pa.Table:
        samples = self.files.get("samples.jsonl.gz", b"")
        learned = json.loads(self.files["model.json"])["modifiers"] if samples else []
        names = [" in ".join([it["id"], *reversed(it["calls"])]) for it in learned]
        return _tables.from_rows(_tables.sample_rows(samples, names, by_candidate=by_candidate), columns)

    def agent(self, entity: int, seed: int) -> Agent:
        """A new agent that plays an entity. Give each its own seed, by which it draws a persona."""
        return Agent(self._native.agent(entity, seed))

    def restore(self, saved: bytes) -> Agent:
        """The agent that `Agent.save` saved, which goes on exactly as that one would have."""
        return Agent(self._native.restore(saved))

    def __repr__(self) -> str:
        if self.summary is not None:
            return repr(self.summary)
        data = self._description["trained_on"]
        return "<a behavior as written>" if data is None else f"<a model of {data['game']!r}>"

    def _repr_html_(self) -> str:
        if self.report is not None:
            return page_as_html(self.report)
        text = (self.files.get("tree.xml") or self.files.get("contexts.toml", b"")).decode()
        summary, source = html.escape(repr(self)), html.escape(text.split("<TreeNodesModel")[0])
        return f'<pre>{summary}</pre><pre style="max-height: 36em; overflow: auto">{source}</pre>'


AnyModel: TypeAlias = Model | Path
"""A model, or the path of its folder or of a behavior's file."""


def as_model(given: AnyModel) -> Model:
    return given if isinstance(given, Model) else Model.open(given)


def as_list(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _unpickled(files: list[tuple[str, bytes]], dials: str, summary: Summary | None) -> Model:
    return Model(_native.Model.from_files(files, dials), summary)
