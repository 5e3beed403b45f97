"""Plain behavior cloning by the library `imitation`, beside Playalike, on the same people in Flower Hunter.

    pip install imitation
    playalike new flowers hunter
    python flowers_cloning.py hunter

Every third person is held out. The clone's size and training time are chosen by how it plays: of several, the one
whose outcomes are nearest to those of the people that it learned from.
"""

import copy
import itertools
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from flowers_env import HERO, LEVELS, SECONDS, FlowersEnv, Observer, action_of
from imitation.algorithms.bc import BC
from imitation.util.logger import configure
from stable_baselines3.common.policies import ActorCriticPolicy

import playalike

OUTCOMES, RUNS, TRIAL_RUNS = ["won", "coins", "kills", "duration"], 60, 8
WIDTHS, EPOCHS, BATCH = [64, 256], [5, 20, 60, 180], 256


class Batches:
    """Shuffled anew in each epoch. It spares the clone the library's own loader, which gathers a row at a time."""

    def __init__(self, people: playalike.Recordings) -> None:
        observations, actions = [], []
        for index in range(len(people)):
            observer = Observer()
            for moment, _ in itertools.pairwise(people.replay(index)):
                observations.append(observer.observe(moment.world))
                actions.append(action_of(moment.controls.get(HERO, {})))
                observer.note(actions[-1])
        self.observations, self.actions = torch.tensor(np.array(observations)), torch.tensor(actions)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for rows in torch.randperm(len(self.actions)).split(BATCH)[:-1]:
            yield {"obs": self.observations[rows], "acts": self.actions[rows]}


def clones(batches: Batches) -> Iterator[tuple[str, Any, float]]:
    """Each with the seconds that it has taken to train. The next may be the same one, trained further."""
    env = FlowersEnv()
    spaces = {"observation_space": env.observation_space, "action_space": env.action_space}
    for width in WIDTHS:
        policy = ActorCriticPolicy(**spaces, lr_schedule=lambda _: 1e-3, net_arch={"pi": [width, width], "vf": []})
        quiet, rng, seconds = configure(format_strs=[]), np.random.default_rng(1), 0.0
        trainer = BC(**spaces, policy=policy, demonstrations=batches, batch_size=BATCH, rng=rng, custom_logger=quiet)
        for done, epochs in itertools.pairwise([0, *EPOCHS]):
            start = time.perf_counter()
            trainer.train(n_epochs=epochs - done, progress_bar=False)
            seconds += time.perf_counter() - start
            yield f"2 x {width} units, {epochs} epochs", policy, seconds


def play(policy: Any, runs: int) -> playalike.Recordings:
    """The clone draws its keys by their probabilities. With the likeliest alone, it would never start to move."""
    envs = [FlowersEnv(level) for level in LEVELS for _ in range(runs)]
    playing = {env: env.reset()[0] for env in envs}
    while playing:
        actions, _ = policy.predict(np.array(list(playing.values())))
        steps = {env: env.step(int(action)) for env, action in zip(playing, actions, strict=True)}
        playing = {env: step[0] for env, step in steps.items() if not any(step[2:4])}
    return playalike.Recordings.join(
        env.match.recording(f"clone {number % runs}", played_by="agent", name=f"run-{number}")
        for number, env in enumerate(envs)
    )


def outcomes(recordings: playalike.Recordings) -> Any:
    """By level and outcome, with a column for each run."""
    rows = recordings.outcomes().to_pylist()
    return [[np.array([row[name] for row in rows if row["map"] == level]) for name in OUTCOMES] for level in LEVELS]


def gap(agents: playalike.Recordings, people: playalike.Recordings) -> float:
    """The mean difference between their outcomes, in people's standard deviations."""
    pairs = zip(itertools.chain(*outcomes(agents)), itertools.chain(*outcomes(people)), strict=True)
    return float(np.mean([abs(own.mean() - theirs.mean()) / max(theirs.std(), 0.25) for own, theirs in pairs]))


def figures(recordings: playalike.Recordings) -> str:
    levels = outcomes(recordings)
    averages: list[Any] = [np.mean, np.mean, np.mean, np.median]
    cells = ["/".join(f"{average(level[place]):.2f}" for level in levels) for place, average in enumerate(averages)]
    return ", ".join(f"{name} {cell}" for name, cell in zip(OUTCOMES, cells, strict=True))


def main(project: Path) -> None:
    torch.manual_seed(1)
    everyone = playalike.Recordings.open(project / "recordings")
    held_out = [group for group in everyone.groups if int(group.removeprefix("p")) % 3 == 0]
    people, teachers = everyone.of_groups(held_out), everyone.of_groups(set(everyone.groups) - set(held_out))
    print(f"The {len(held_out)} people: {figures(people)}")

    def report(name: str, agents: playalike.Recordings, seconds: float) -> None:
        auc = playalike.judge(people, agents, training=teachers).auc
        print(f"{name}: {seconds:.0f} s to learn, {figures(agents)}, AUC {auc:.2f}", flush=True)

    for name, is_induced in [("The written tree", False), ("An induced tree", True)]:
        start = time.perf_counter()
        model = playalike.learn(playalike.induce(teachers) if is_induced else project / "tree.xml", teachers)
        seconds = time.perf_counter() - start
        report(name, playalike.run("flowers", model, matches=RUNS, seconds=SECONDS), seconds)

    start, tried = time.perf_counter(), []
    batches = Batches(teachers)
    print(f"The clones' observations take {time.perf_counter() - start:.0f} s to compute")
    for name, policy, seconds in clones(batches):
        tried.append(
            (gap(play(policy, TRIAL_RUNS), teachers), name, policy, copy.deepcopy(policy.state_dict()), seconds)
        )
        print(f"  {name}: {seconds:.0f} s, and a gap of {tried[-1][0]:.2f}", flush=True)
    _, name, policy, weights, seconds = min(tried, key=lambda it: it[0])
    policy.load_state_dict(weights)
    report(f"The best clone, {name}", play(policy, RUNS), seconds)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
