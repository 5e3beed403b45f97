"""A model in an environment's own loop."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from .. import _native
from ..model import AnyModel, as_list, as_model
from ._environments import Transition
from ._episode import Replies
from .game import Game


class Policy:
    """Agents that choose an environment's actions, such as a human-like partner or opponent for a learner.

        observation, _ = env.reset()
        policy.reset()
        action = policy(env, observation)

    Call it once for each step, and take the action that it gives. For PettingZoo it gives a dictionary, to merge
    with the other players' actions.

    Args:
        players: For PettingZoo, the names of those that it plays. The default is all.
        seed: Each episode draws new personas, and the same seed gives the same ones.
        map: The name of the map that it is played on, if the game has several.
    """

    def __init__(
        self,
        game: Game,
        model: AnyModel,
        *,
        players: Iterable[str] | None = None,
        seed: int = 1,
        map: str | None = None,
    ) -> None:
        self._game, self._model, self._seed, self._map = game, as_model(model), seed, map
        names = game._player_names or []
        wanted = names if players is None else as_list(players)
        if unknown := [name for name in wanted if name not in names]:
            raise ValueError(f"the environment has no player {unknown[0]!r}; it has {names}")
        self._players = [names.index(name) for name in wanted] if names else [0]
        self._episode: tuple[_native.Policy, Replies] | None = None
        self._time, self._actions = 0.0, dict[int, Any]()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_episode": None}

    def reset(self, seed: int | None = None) -> None:
        """Makes the next call the first of a new episode."""
        self._episode = None
        if seed is not None:
            self._seed = seed

    def __call__(self, env: Any, observation: Any) -> Any:
        game = self._game
        if self._episode is None:
            replies = Replies(game._describe, game._players)
            begun = replies.to_reset(env, observation)
            native = _native.Policy(game._native, self._model._native, self._players, self._map, self._seed, begun)
            self._episode, self._seed = (native, replies), (self._seed + 0x9E3779B9) % 2**64
        else:
            native, replies = self._episode
            native.observe(replies.to_step(self._time, env, self._actions, Transition(observation, [], False)))
        request = json.loads(native.decide())
        self._time, self._actions = request["t"], game._players.actions(request, self._players)
        if game._player_names is None:
            return self._actions[0]
        named = {game._player_names[player]: action for player, action in self._actions.items()}
        return {name: action for name, action in named.items() if name in env.agents}
