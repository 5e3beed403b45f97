"""From a Minari dataset of MiniGrid's DoorKey to agents that play it. `minigrid_players.py` makes the dataset."""

from typing import Any

import minigrid

import playalike
from playalike import Entity
from playalike.gym import Forward, Game, Scene, Turn, Verb, import_minari


def describe(env: Any, observation: Any) -> Scene:
    world = env.unwrapped
    entities = [Entity(0, "player", world.agent_pos, 90 * world.agent_dir, has_key=bool(world.carrying))]
    rows = [["."] * world.width for _ in range(world.height)]
    for index, cell in enumerate(world.grid.grid):
        y, x = divmod(index, world.width)
        if cell and cell.type == "wall":
            rows[y][x] = "#"
        elif cell:
            entities.append(Entity(1 + index, cell.type, (x, y), shut=not cell.can_overlap()))
    won = isinstance(world.grid.get(*world.agent_pos), minigrid.core.world_object.Goal)
    return Scene(entities, {"grid": ["".join(row) for row in rows]}, {"won": won})


game = Game(
    "MiniGrid-DoorKey-8x8-v0",
    describe,
    keys={0: Turn(-90), 1: Turn(90), 2: Forward(), 3: Verb("pickup"), 5: Verb("toggle")},
    idle=6,
    touches=["goal"],
    interval=0.5,
)
players = import_minari("doorkey/synthetic-v0", game, played_by="script", player=lambda it: f"p{it.id // 10}")
tree = playalike.induce(players, hold_out=0.25)
model = playalike.learn(tree, players)
agents = playalike.run(game, model, matches=100)
print(playalike.score(model, players), agents, playalike.judge(players, agents), sep="\n\n")
