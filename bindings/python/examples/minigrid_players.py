"""Makes a Minari dataset in which 24 synthetic players each play MiniGrid's DoorKey ten times."""

import random
from collections import deque
from typing import Any

import gymnasium
import minari
from minigrid.core.actions import Actions
from minigrid.core.constants import DIR_TO_VEC

PLAYERS, EPISODES = 24, 10


def first_move(world: Any, target: tuple[int, int]) -> Actions | None:
    """Of the fewest that end facing the target. None if the player faces it already."""
    start = (*map(int, world.agent_pos), world.agent_dir)
    first: dict[tuple[int, ...], Actions | None] = {start: None}
    waiting = deque([start])
    while True:
        x, y, facing = state = waiting.popleft()
        ahead = (x + int(DIR_TO_VEC[facing][0]), y + int(DIR_TO_VEC[facing][1]))
        if ahead == target:
            return first[state]
        cell = world.grid.get(*ahead)
        moves = {Actions.forward: (*ahead, facing)} if cell is None or cell.can_overlap() else {}
        moves |= {Actions.left: (x, y, (facing - 1) % 4), Actions.right: (x, y, (facing + 1) % 4)}
        for move, after in moves.items():
            if after not in first:
                first[after] = move if state == start else first[state]
                waiting.append(after)


def best_action(world: Any) -> Actions:
    cells = {
        cell.type: (index % world.width, index // world.width) for index, cell in enumerate(world.grid.grid) if cell
    }
    is_open = world.grid.get(*cells["door"]).is_open
    kind, last = (
        ("goal", Actions.forward)
        if is_open
        else ("door", Actions.toggle)
        if world.carrying
        else ("key", Actions.pickup)
    )
    move = first_move(world, cells[kind])
    return last if move is None else move


def main() -> None:
    env, dice = (
        minari.DataCollector(gymnasium.make("MiniGrid-DoorKey-8x8-v0"), observation_space=observation_space()),
        random.Random(1),
    )
    for player in range(PLAYERS):
        # Each stops to think after using something, and now and then turns the wrong way.
        thinking, slips = dice.uniform(0.3, 0.8), dice.uniform(0, 0.06)
        for episode in range(EPISODES):
            env.reset(seed=player * EPISODES + episode)
            is_thinking, is_over = True, False
            while not is_over:
                is_thinking = is_thinking and dice.random() < thinking
                action = Actions.done if is_thinking else best_action(env.unwrapped)
                if not is_thinking and dice.random() < slips:
                    action = dice.choice([Actions.left, Actions.right])
                is_thinking = is_thinking or action in (Actions.pickup, Actions.toggle)
                is_over = any(env.step(int(action))[2:4])
    env.create_dataset("doorkey/synthetic-v0", algorithm_name="synthetic players", description=__doc__)


def observation_space() -> gymnasium.spaces.Dict:
    """Minari cannot store MiniGrid's own space for the mission."""
    own = gymnasium.make("MiniGrid-DoorKey-8x8-v0").observation_space
    assert isinstance(own, gymnasium.spaces.Dict)
    letters = gymnasium.spaces.Text(max_length=100, charset="abcdefghijklmnopqrstuvwxyz ")
    return gymnasium.spaces.Dict({**own.spaces, "mission": letters})


if __name__ == "__main__":
    main()
