"""Minari datasets as recordings."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from .._job import progress_bar
from ..errors import Error
from ..games import Source
from ..recordings import Path, Recordings
from ._environments import Transition
from .game import Game


def import_minari(
    dataset: Any,
    game: Game,
    *,
    played_by: Source,
    player: Callable[[Any], str] | None = None,
    replay: bool = True,
    map: str | None = None,
    keep_names: bool = False,
    key: Path | None = None,
) -> Recordings:
    """Makes a recording of each episode.

    Args:
        dataset: A `MinariDataset`, or the id of one on this machine.
        played_by: `"person"`, `"script"` or `"agent"`. Minari does not say.
        player: Given an episode, it names who played it. By default each has another player. A test on held-out
            players is fair only if this is right.
        replay: Whether to play each episode again, from its seed, so that `describe` can read the environment.
            Otherwise it gets None, and the stored observation.
        map: Which of the game's maps the episodes are on.
        keep_names: Keeps people's names, in place of pseudonyms.
        key: The secret file from which pseudonyms are made. The default is the command's.
    """
    if isinstance(dataset, str):
        import minari

        dataset = minari.load_dataset(dataset)
    sets = []
    with progress_bar("Importing", len(dataset)) as bar:
        for episode in dataset:
            (metadata,) = dataset.storage.get_episode_metadata([episode.id])
            make = partial(_StoredEpisode, game if replay else None, dataset.id, episode, metadata)
            match, name = game._match(make, map, 0), f"episode-{episode.id}"
            while not match.is_over:
                match.step({})
            who = name if player is None else str(player(episode))
            sets.append(match._recording(who, played_by, name, keep_names, key))
            bar.update()
    recordings = Recordings.join(sets)
    return recordings._anonymized() if played_by == "person" and not keep_names else recordings


class _StoredEpisode:
    """An environment that takes an episode's actions, and checks that they lead where they did."""

    def __init__(self, game: Game | None, dataset: str, episode: Any, metadata: Mapping[str, Any], map: str) -> None:
        self.dataset, self.episode, self.metadata, self.steps = dataset, episode, metadata, 0
        if game is not None and metadata.get("seed") is None:
            raise self._error("has no seed, so it cannot be played again")
        self.env = None if game is None else game._make(map).env

    def reset(self, seed: int) -> Any:
        if self.env is None:
            return _at(self.episode.observations, 0)
        return self._checked(self.env.reset(seed=self.metadata["seed"], options=self.metadata.get("options"))[0])

    def step(self, actions: Mapping[int, Any]) -> tuple[Mapping[int, Any], Transition]:
        action, reward = _at(self.episode.actions, self.steps), float(self.episode.rewards[self.steps])
        self.steps += 1
        observation = (
            _at(self.episode.observations, self.steps) if self.env is None else self._checked(self.env.step(action)[0])
        )
        return {0: action}, Transition(observation, [reward], self.steps == len(self.episode))

    def close(self) -> None:
        if self.env is not None:
            self.env.close()

    def _checked(self, observation: Any) -> Any:
        if not _is_alike(observation, _at(self.episode.observations, self.steps)):
            raise self._error(f"has another observation at step {self.steps} than the game's environment gives")
        return observation

    def _error(self, cause: str) -> Error:
        hint = "make the game from `dataset.recover_environment`, or pass replay=False and describe the observation"
        return Error([(self.dataset, None, f"episode {self.episode.id} {cause}", hint)])


def _at(series: Any, step: int) -> Any:
    if isinstance(series, dict):
        return {key: _at(part, step) for key, part in series.items()}
    return tuple(_at(part, step) for part in series) if isinstance(series, tuple) else series[step]


def _is_alike(one: Any, stored: Any) -> bool:
    if isinstance(stored, dict):
        return isinstance(one, dict) and all(key in one and _is_alike(one[key], it) for key, it in stored.items())
    if isinstance(stored, tuple):
        return isinstance(one, tuple) and len(one) == len(stored) and all(map(_is_alike, one, stored))
    if isinstance(stored, str):
        return bool(one == stored)
    return np.shape(one) == np.shape(stored) and np.allclose(one, stored, atol=1e-4)
