"""An episode told in the protocol of a `game.toml`."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, TypeAlias

from gymnasium import Space

from .._json import dumps
from ..world import Entity, Terrain
from ._environments import Environment, Transition
from ._spaces import to_action, to_controls


@dataclass
class Scene:
    """What `describe` gives: all that a player can see now."""

    entities: Iterable[Entity]
    """The player has the id 0. In PettingZoo, each player has their place in `possible_agents`."""
    terrain: Terrain = "open"
    """It is read as an episode begins."""
    outcomes: Mapping[str, float | bool] = field(default_factory=dict)
    """How it is going, such as `won`, with the same names in every scene. Summed rewards are the `score`."""


Describe: TypeAlias = Callable[[Any, Any], Scene]


@dataclass(frozen=True)
class Players:
    """What each can press, and what they hold when they want nothing."""

    spaces: Sequence[Space[Any]]
    at_rest: Sequence[Mapping[str, Any]]

    def actions(self, request: Mapping[str, Any], players: Iterable[int]) -> dict[int, Any]:
        held = {it["actor"]: it["controls"] for it in request["inputs"]}
        return {it: to_action(self.spaces[it], {**self.at_rest[it], **held.get(it, {})}) for it in players}


def described(describe: Describe, env: Any, observation: Any) -> Scene:
    scene = describe(env, observation)
    if not isinstance(scene, Scene):
        raise TypeError(f"`describe` must give a playalike.gym.Scene, not {type(scene).__name__}")
    scene = Scene(list(scene.entities), scene.terrain, scene.outcomes)
    ids = sorted(entity.id for entity in scene.entities)
    if twice := [one for one, other in pairwise(ids) if one == other]:
        raise ValueError(f"`describe` gives two entities the id {twice[0]}")
    return scene


class Replies:
    """Writes the replies of one episode."""

    def __init__(self, describe: Describe, players: Players) -> None:
        self.describe, self.spaces = describe, players.spaces
        self.scores = [0.0] * len(self.spaces)
        self.held: list[dict[str, Any]] = [{} for _ in self.spaces]
        self.present: set[int] = set()
        self.outcome_names: set[str] = set()

    def to_reset(self, env: Any, observation: Any) -> str:
        scene, players = described(self.describe, env, observation), list(range(len(self.spaces)))
        self.outcome_names = set(scene.outcomes)
        reply = self._of(scene)
        if missing := set(players) - self.present:
            raise ValueError(f"`describe` must give player {min(missing)} as the entity with that id")
        return dumps({**reply, "players": players, "terrain": scene.terrain})

    def to_step(self, time: float, env: Any, actions: Mapping[int, Any], transition: Transition) -> str:
        changes = []
        for player in sorted(self.present & actions.keys()):
            held = to_controls(self.spaces[player], actions[player])
            changes.append(
                {"actor": player, "values": {k: v for k, v in held.items() if self.held[player].get(k) != v}}
            )
            self.held[player] = held
        for player, reward in enumerate(transition.rewards):
            self.scores[player] += reward
        reply = self._of(described(self.describe, env, transition.observation))
        return dumps({**reply, "t": time, "whole": True, "controls": changes, "over": transition.is_over})

    def _of(self, scene: Scene) -> dict[str, Any]:
        if late := scene.outcomes.keys() - self.outcome_names:
            raise ValueError(f"`describe` must give the outcome {min(late)!r} from the first scene on")
        self.present = {entity.id for entity in scene.entities}
        outcomes = [{"actor": it, "values": {"score": score, **scene.outcomes}} for it, score in enumerate(self.scores)]
        return {"set": [entity._as_change() for entity in scene.entities], "outcomes": outcomes}


class Episode:
    """Answers the requests of one match."""

    def __init__(self, make: Callable[[str], Environment], describe: Describe, players: Players) -> None:
        self.make, self.players, self.replies = make, players, Replies(describe, players)
        self.environment: Environment | None = None

    def answer(self, line: str) -> str:
        request = json.loads(line)
        if self.environment is None:
            self.environment = self.make(request["map"])
            observation = self.environment.reset(request["seed"])
            return self.replies.to_reset(self.environment.env, observation)
        taken, transition = self.environment.step(self.players.actions(request, range(len(self.players.spaces))))
        return self.replies.to_step(request["t"], self.environment.env, taken, transition)

    def close(self) -> None:
        if self.environment is not None:
            self.environment.close()
