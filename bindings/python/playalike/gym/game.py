"""An environment as a game."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from difflib import get_close_matches
from functools import partial
from math import inf, isclose
from typing import Any, TypeAlias

import gymnasium

from .. import _native
from .._job import progress_bar
from ..games import Match, PythonGame, Source
from ..model import as_list
from ..recordings import Recordings
from ._environments import Environment, Parallel, Single, Transition, adapted
from ._episode import Describe, Episode, Players, described
from ._keys import Key
from ._spaces import ROOT, to_action, to_controls, word

Maker: TypeAlias = str | Callable[[], Any]


class Game(PythonGame):
    """A Gymnasium or PettingZoo environment that `run`, `calibrate` and a `Policy` can play.

    Args:
        env: A Gymnasium id, or a function that makes a new environment. For several maps, a dictionary of those.
        describe: Given the environment and its observation, it gives the `Scene`.
        keys: What actions do, as in `{0: Turn(-90), 2: Forward(), 3: Verb("pickup")}`. With them, recordings hold
            walks and verbs, from which a tree can be induced. Without them they hold controls, and get contexts.
            Where the space is no `Discrete`, name a control and its value: `{("action_0", 1): Walk(0)}`.
        touches: The kinds of entity that players go to and need no key for, such as a goal or a coin.
        idle: The action for a player who wants nothing. The default is zero.
        name: What its recordings call the game. The default is the environment's.
        interval: The seconds that one step stands for.
        speed: A player's top speed, in units a second. Only a grid needs none.
        reach: How near a player must be to act on a target. Only a grid needs none.
        time_limit: The seconds after which an episode is cut off, if it has not ended.
        team: Whether its players are one group, with the same outcomes.
    """

    def __init__(
        self,
        env: Maker | Mapping[str, Maker],
        describe: Describe,
        *,
        keys: Mapping[Any, Key] | None = None,
        touches: Iterable[str] = (),
        idle: Any = None,
        name: str | None = None,
        interval: float = 0.1,
        speed: float | None = None,
        reach: float | None = None,
        time_limit: float = 300,
        team: bool = False,
    ) -> None:
        if not (env and 0 < interval < inf and 0 < time_limit < inf):
            raise ValueError("a game needs an environment, and a positive, finite `interval` and `time_limit`")
        self._recorded = 0
        first = _made(next(iter(env.values())) if isinstance(env, Mapping) else env)
        try:
            observation = first.reset(0)
            scene = described(describe, first.env, observation)
        finally:
            first.close()
        self.name = name or _name_of(first.env)
        self._makers = dict(env) if isinstance(env, Mapping) else {self.name: env}
        self._describe, self._player_names = describe, first.names
        if idle is not None and not all(space.contains(idle) for space in first.spaces):
            raise ValueError(f"`idle` is {idle!r}, which is not in the action space {first.spaces[0]}")
        _check_kinds(as_list(touches), {entity.kind for entity in scene.entities})
        at_rest = [to_controls(it, to_action(it, {}) if idle is None else idle) for it in first.spaces]
        self._players = Players(first.spaces, at_rest)
        if isinstance(scene.terrain, Mapping) and "grid" in scene.terrain:
            speed, reach = speed or 1 / interval, reach or 1
        elif speed is None or reach is None:
            raise ValueError("give the players' `speed` and `reach`, since the terrain is no grid")
        controls = {name: value for held in at_rest for name, value in held.items()}
        settings = {
            "name": self.name,
            "maps": list(self._makers),
            "interval": float(interval),
            "speed": float(speed),
            "reach": float(reach),
            "time_limit": float(time_limit),
            "players": len(first.spaces),
            "controls": list(controls),
            "outcomes": list(dict.fromkeys(["score", *scene.outcomes, "duration"])),
            "touches": as_list(touches),
            "key": [_written(it, key, self._players, has_idle=idle is not None) for it, key in (keys or {}).items()],
            **({"team": {"name": "team", "member": "player"}} if team else {}),
        }
        self._settings = "".join(f"{key} = {_toml(value)}\n" for key, value in settings.items())
        super().__init__(self._hosting(self._make))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_native"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._native = self._hosting(self._make)

    def _make(self, map: str) -> Single | Parallel:
        return _made(self._makers[map])

    def _hosting(self, make: Callable[[str], Environment]) -> _native.Game:
        return _native.Game.hosted(self.name, self._settings, partial(Episode, make, self._describe, self._players))

    def _match(self, make: Callable[[str], Environment], map: str | None, seed: int) -> Match:
        return Match(PythonGame(self._hosting(make)), map=map, seed=seed, players=len(self._players.spaces))

    def record(
        self,
        act: Callable[[Any, Any], Any],
        *,
        player: str,
        played_by: Source,
        episodes: int = 1,
        seed: int | None = None,
        map: str | None = None,
    ) -> Recordings:
        """Records episodes of a person's or a script's play.

        Args:
            act: Given the environment and its observation, it gives what the environment's `step` takes.
            player: Who plays. A person gets a pseudonym. Several players are numbered, and are each a group.
            seed: The same seed gives the same episodes. By default each call takes the next, from 1.
        """
        self._recorded += 1
        seed = self._recorded if seed is None else seed
        count, sets = len(self._players.spaces), []
        names = [player] if count == 1 else [f"{player} {place + 1}" for place in range(count)]
        with progress_bar("Recording", episodes) as bar:
            for number in range(episodes):
                # The environment's seed is the top 31 bits.
                own = (seed * 1_000_003 + number) % 2**31 << 33
                match = self._match(lambda map: _Acted(self._make(map), act), map, own)
                while not match.has_ended:
                    match.step(*[{}] * count)
                sets.append(match._recording(names, played_by, f"seed{seed}-{number + 1}", False, None))
                bar.update()
        recordings = Recordings.join(sets)
        return recordings._anonymized() if played_by == "person" else recordings


class _Acted:
    """An environment that takes its actions from a function."""

    def __init__(self, inner: Single | Parallel, act: Callable[[Any, Any], Any]) -> None:
        self.inner, self.env, self.act = inner, inner.env, act

    def reset(self, seed: int) -> Any:
        self.observation = self.inner.reset(seed)
        return self.observation

    def step(self, actions: Mapping[int, Any]) -> tuple[Mapping[int, Any], Transition]:
        chosen, names = self.act(self.env, self.observation), self.inner.names
        own = {0: chosen} if names is None else {names.index(name): it for name, it in chosen.items()}
        taken, transition = self.inner.step({**actions, **own})
        self.observation = transition.observation
        return taken, transition

    def close(self) -> None:
        self.inner.close()


def _made(maker: Maker) -> Single | Parallel:
    if not (isinstance(maker, str) or callable(maker)):
        raise TypeError("each match needs an environment of its own, so give its id or a function that makes one")
    return adapted(gymnasium.make(maker) if isinstance(maker, str) else maker())


def _name_of(env: Any) -> str:
    spec = getattr(env, "spec", None)
    return str(spec.id if spec else env.metadata.get("name", type(env.unwrapped).__name__))


def _check_kinds(touched: list[str], kinds: set[str]) -> None:
    """A kind that the first scene lacks may come later, unless it looks like a slip."""
    for kind in sorted(set(touched) - kinds):
        if similar := get_close_matches(kind, kinds, cutoff=0.8):
            raise ValueError(f"`touches` has {kind!r}, which is in no first scene; did you mean {similar[0]!r}?")


def _written(action: Any, key: Key, players: Players, *, has_idle: bool) -> dict[str, Any]:
    control, value = action if isinstance(action, tuple) else (ROOT, action)
    if not isinstance(key, Key):
        raise TypeError(f"a key is a Walk, Turn, Forward or Verb, not {key!r}")
    owners = [(space, held) for space, held in zip(players.spaces, players.at_rest, strict=True) if control in held]
    if not owners:
        raise ValueError(f"`keys` names the control {control!r}, and the controls are {list(players.at_rest[0])}")
    space, at_rest = owners[0]
    value = word(value) if isinstance(at_rest[control], str) else type(at_rest[control])(value)
    possible = to_controls(space, to_action(space, {control: value}))[control]
    if possible != value and (isinstance(value, str) or not isclose(possible, value, rel_tol=1e-6)):
        raise ValueError(f"`keys` has {action!r}, which is not in the action space {space}")
    if value == at_rest[control] and not has_idle:
        raise ValueError(f"zero is {key}, so give `idle`: the action that does nothing, or else least")
    return {"control": control, "value": possible, **asdict(key)}


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_toml(it)}" for key, it in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)
