"""Gymnasium's and PettingZoo's interfaces as one. Players are numbered from 0, in the order of `possible_agents`."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from gymnasium import Space


class Transition(NamedTuple):
    observation: Any
    rewards: Sequence[float]
    is_over: bool


class Environment(Protocol):
    env: Any
    """The user's own, which `describe` is given."""

    def reset(self, seed: int) -> Any: ...

    def step(self, actions: Mapping[int, Any]) -> tuple[Mapping[int, Any], Transition]:
        """Also gives the actions that were taken."""

    def close(self) -> None: ...


class Single:
    def __init__(self, env: Any) -> None:
        self.env = env
        self.names: list[Any] | None = None
        self.spaces: list[Space[Any]] = [env.action_space]

    def reset(self, seed: int) -> Any:
        return self.env.reset(seed=seed)[0]

    def step(self, actions: Mapping[int, Any]) -> tuple[Mapping[int, Any], Transition]:
        observation, reward, terminated, truncated, _ = self.env.step(actions[0])
        return actions, Transition(observation, [float(reward)], bool(terminated or truncated))

    def close(self) -> None:
        self.env.close()


class Parallel:
    def __init__(self, env: Any) -> None:
        if hasattr(env, "agent_iter"):
            from pettingzoo.utils.conversions import aec_to_parallel

            if not env.metadata.get("is_parallelizable"):
                raise TypeError("its players take turns, and only an environment in which all act at once is a game")
            env = aec_to_parallel(env)
        self.env = env
        self.names: list[Any] = list(env.possible_agents)
        self.spaces: list[Space[Any]] = [env.action_space(name) for name in self.names]

    def reset(self, seed: int) -> Any:
        return self.env.reset(seed=seed)[0]

    def step(self, actions: Mapping[int, Any]) -> tuple[Mapping[int, Any], Transition]:
        taken = {player: action for player, action in actions.items() if self.names[player] in self.env.agents}
        observations, rewards, *_ = self.env.step({self.names[player]: it for player, it in taken.items()})
        return taken, Transition(
            observations, [float(rewards.get(name, 0)) for name in self.names], not self.env.agents
        )

    def close(self) -> None:
        self.env.close()


def adapted(env: Any) -> Single | Parallel:
    return Parallel(env) if hasattr(env, "possible_agents") else Single(env)
