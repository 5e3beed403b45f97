"""Flower Hunter as a Gymnasium environment."""

import math
from collections import deque
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

import playalike

HERO, SECONDS, LEVELS = 0, 120, ["level-1", "level-2", "level-3"]
ACTIONS = [
    {"move_x": x, "move_y": y, "swing": swing} for swing in (False, True) for y in (-1, 0, 1) for x in (-1, 0, 1)
]
AT_REST = 4
Observation = NDArray[np.float32]


def action_of(controls: Mapping[str, Any]) -> int:
    return ACTIONS.index({**ACTIONS[AT_REST], **controls})


class Observer:
    """Turns one run's worlds into vectors. It has the routes and the memory of keys that Playalike's agents have."""

    SIZE = 3 + 3 + 2 + 3 + 3 * len(ACTIONS) + 4 * 4 + 4 * 5 + 8

    def __init__(self) -> None:
        self.recent = deque([AT_REST] * 3, maxlen=3)
        self.since = [0, 0, 0]

    def note(self, action: int) -> None:
        """Counts the frames since the keys changed, since the last move, and since the last swing."""
        happened = [action % 9 != self.recent[-1] % 9, action % 9 != AT_REST, action >= 9]
        self.since = [0 if it else frames + 1 for it, frames in zip(happened, self.since, strict=True)]
        self.recent.append(action)

    def observe(self, world: playalike.World) -> Observation:
        hero = world[HERO]
        (x, y), facing = hero.position[:2], math.radians(hero.facing)
        seen = [float(world.map == level) for level in LEVELS] + [x / 1000, y / 1000, hero.attributes["health"] / 100]
        seen += [math.cos(facing), math.sin(facing), *(1 / (1 + frames / 5) for frames in self.since)]
        seen += [float(action == it) for action in self.recent for it in range(len(ACTIONS))]

        def toward(point: Any, length: float, scale: float) -> list[float]:
            angle = math.atan2(point[1] - y, point[0] - x)
            return [1, math.cos(angle), math.sin(angle), 1 / (1 + length / scale)]

        ghosts = sorted((math.dist(hero.position, it.position), it.position) for it in world.entities("ghost"))[:4]
        seen += [number for distance, point in ghosts for number in toward(point, distance, 50)]
        seen += [0] * 4 * (4 - len(ghosts))
        for kind in ("flower", "waypoint", "coin", "cake"):
            near = sorted(world.entities(kind), key=lambda it: math.dist(hero.position, it.position))[:3]
            routes = [route for it in near if (route := world.route(HERO, it.position))]
            best = min(routes, key=lambda route: route.length, default=None)
            seen += [*toward(best.next, best.length, 100), best.length / 1000] if best else [0] * 5
        for keys in ACTIONS[:AT_REST] + ACTIONS[AT_REST + 1 : 9]:
            ahead = (x + 10 * keys["move_x"], y + 10 * keys["move_y"])
            route = world.route(HERO, (x + 40 * keys["move_x"], y + 40 * keys["move_y"]))
            seen.append(float(route is not None and route.length < 4.1 * math.dist((x, y), ahead)))
        return np.array(seen, np.float32)


class FlowersEnv(gymnasium.Env[Observation, Any]):
    """The reward is 1 for a win. `match` has the run, to record."""

    def __init__(self, level: str = LEVELS[0]) -> None:
        self.level = level
        self.observation_space = gymnasium.spaces.Box(-10, 10, (Observer.SIZE,), np.float32)
        self.action_space = gymnasium.spaces.Discrete(len(ACTIONS))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self.match, self.observer = playalike.Match("flowers", map=self.level), Observer()
        return self.observer.observe(self.match.world), {}

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        self.match.step(ACTIONS[action])
        self.observer.note(action)
        observation, won = self.observer.observe(self.match.world), self.match.outcomes[0]["won"]
        return observation, won, self.match.is_over, self.match.time >= SECONDS, {}
