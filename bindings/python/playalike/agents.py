"""Agents in your own game loop."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from . import _native
from ._json import dumps
from .world import Point, World

Outcome: TypeAlias = Literal["done", "running", "failed"]
"""How an agent's last intent went: its action if it had one, and otherwise its walk."""


@dataclass(frozen=True)
class Action:
    """Something that a player does other than moving."""

    actor: int
    verb: str
    target: int | None
    point: Point | None
    args: dict[str, Any]

    @staticmethod
    def _of(actor: int, action: Mapping[str, Any]) -> Action:
        return Action(actor, action["verb"], action.get("target"), action.get("point"), action.get("args", {}))


@dataclass(frozen=True)
class Intent:
    """What an agent asks of the game."""

    action: Action | None
    """To start now, in place of any that is under way."""
    keeps_acting: bool
    """Whether to go on with the action that is under way. Otherwise it is broken off."""
    toward: Point | None
    """A point to walk to, by the game's routes or by `World.step_toward`."""
    along: float | None
    """A direction to walk in, in degrees, whatever lies there."""
    aside: bool
    """Whether to get out of others' way."""
    routine: str | None
    """One of the game's own routines, to run for this tick."""
    controls: dict[str, Any]
    """The keys and axes to hold."""

    @staticmethod
    def _of(message: Mapping[str, Any]) -> Intent:
        action, toward = message.get("action"), message.get("toward")
        return Intent(
            action=action and Action._of(message["actor"], action),
            keeps_acting=message.get("keeps_acting", False),
            toward=toward and tuple(toward["point"]),
            along=message.get("along"),
            aside=message.get("aside", False),
            routine=message.get("routine"),
            controls=message["controls"],
        )


class Agent:
    """One character that a model plays. `Model.agent` makes one."""

    def __init__(self, native: _native.Agent) -> None:
        self._native = native

    @property
    def entity(self) -> int:
        """The id of the entity that it plays."""
        return self._native.entity()

    @property
    def player(self) -> str | None:
        """The player whose persona it has."""
        return self._native.player()

    def tick(self, world: World, elapsed: float, outcome: Outcome = "done") -> Intent:
        """Decides what to do, given the seconds since its last tick and how its last intent went."""
        return Intent._of(json.loads(self._native.tick(world._native, elapsed, outcome)))

    def pressed(self, controls: Mapping[str, Any]) -> None:
        """Tells it which keys the game pressed for it, as it carried out an intent."""
        self._native.pressed(dumps(controls))

    def partner(self, entity: int, seed: int) -> Agent:
        """A new agent with the persona of someone who played beside this one's."""
        return Agent(self._native.partner(entity, seed))

    def save(self) -> bytes:
        """Its whole state, for `Model.restore`."""
        return self._native.save()


class Crowd:
    """Many agents that one call ticks. The results are the same on any number of threads.

    Args:
        agents: Its first members.
        threads: How many tick them.
        spreads_decisions: Whether agents take turns, each deciding at its model's own rate. Otherwise all
            decide on every tick, as suits a game of turns.
    """

    def __init__(self, agents: Iterable[Agent] = (), *, threads: int = 1, spreads_decisions: bool = True) -> None:
        self._native = _native.Crowd(threads, spreads_decisions)
        for agent in agents:
            self.add(agent)

    def __len__(self) -> int:
        return self._native.size()

    def __iter__(self) -> Iterator[int]:
        """The entities that its agents play."""
        return iter(self._native.entities())

    def __getitem__(self, entity: int) -> Agent:
        """A copy of the agent that plays an entity, such as to save."""
        agent = self._native.get(entity)
        if agent is None:
            raise KeyError(entity)
        return Agent(agent)

    def add(self, agent: Agent) -> None:
        """Adds a copy of an agent, in place of any that plays its entity."""
        self._native.add(agent._native)

    def remove(self, entity: int) -> Agent | None:
        """Takes out the agent that plays an entity."""
        agent = self._native.remove(entity)
        return None if agent is None else Agent(agent)

    def tick(self, world: World, elapsed: float) -> dict[int, Intent]:
        """The new intents of those whose turn has come, by entity. The others go on with their last."""
        messages = json.loads(self._native.tick(world._native, elapsed))
        return {message["actor"]: Intent._of(message) for message in messages}

    def report(self, entity: int, outcome: Outcome) -> None:
        """Tells an agent how its intent is going. Without a report, a new action or a walk counts as done."""
        self._native.report(entity, outcome)

    def outcome(self, entity: int) -> Outcome:
        """What an agent is to hear at its next decision. Save this beside the agent, and report it after loading."""
        return self._native.outcome(entity)

    def pressed(self, entity: int, controls: Mapping[str, Any]) -> None:
        """As `Agent.pressed`."""
        self._native.pressed(entity, dumps(controls))
