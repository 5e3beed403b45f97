import pickle
import random
import runpy

import gymnasium
import minari
import numpy as np
import pytest
from conftest import PACKAGE
from gymnasium import spaces
from pettingzoo import ParallelEnv
from pettingzoo.utils.conversions import parallel_to_aec

import playalike
from playalike import Entity
from playalike.gym import Game, Policy, Scene, Walk, _spaces, import_minari


@pytest.fixture(scope="module")
def doorkey():
    runpy.run_path(str(PACKAGE / "examples/minigrid_players.py"), run_name="__main__")
    return runpy.run_path(str(PACKAGE / "examples/minigrid_agents.py"))


def mean(recordings, outcome):
    return np.mean(recordings.outcomes()[outcome])


def test_a_minari_dataset_gives_agents_that_play_minigrid_as_its_synthetic_players_do(doorkey):
    assert len((PACKAGE / "examples/minigrid_agents.py").read_text().splitlines()) < 60
    players, agents = doorkey["players"], doorkey["agents"]
    assert (len(players), len(players.groups), mean(players, "won")) == (240, 24, 1)
    assert mean(agents, "won") >= 0.95
    assert mean(agents, "duration") == pytest.approx(mean(players, "duration"), rel=0.25)


def test_a_policy_plays_in_the_environments_own_loop(doorkey):
    env, policy = gymnasium.make("MiniGrid-DoorKey-8x8-v0"), Policy(doorkey["game"], doorkey["model"])
    for seed in range(1000, 1010):
        observation, is_over = env.reset(seed=seed)[0], False
        policy.reset()
        while not is_over:
            observation, reward, *ends, _ = env.step(policy(env, observation))
            is_over = any(ends)
        assert reward > 0


def test_a_dataset_that_the_environment_does_not_repeat_is_refused(doorkey):
    other = Game("MiniGrid-DoorKey-6x6-v0", doorkey["describe"])
    with pytest.raises(playalike.Error, match=r"episode 0 has another observation at step \d"):
        import_minari(minari.load_dataset("doorkey/synthetic-v0"), other, played_by="script")


def cart(env, observation):
    x, speed, angle, spin = observation
    return Scene([Entity(0, "cart", (x, 0), speed=speed, angle=angle, spin=spin)])


def test_without_keys_contexts_learn_the_controls_from_stored_observations():
    env, dice = minari.DataCollector(gymnasium.make("CartPole-v1", max_episode_steps=200)), random.Random(1)
    for seed in range(30):
        observation, is_over = env.reset(seed=seed)[0], False
        while not is_over:
            push = observation @ [0.1, 0.5, 10, 2] + dice.gauss(0, 0.2)
            observation, _, *ends, _ = env.step(int(push > 0))
            is_over = any(ends)
    dataset = env.create_dataset("cart/synthetic-v0")
    game = Game("CartPole-v1", cart, interval=0.02, speed=2, reach=1, time_limit=4)
    players = import_minari(dataset, game, played_by="script", replay=False)
    assert players.tables() == import_minari(dataset, game, played_by="script").tables()
    model = playalike.learn(playalike.induce(players), players)
    agents = playalike.run(game, model)
    assert len(playalike.learn(playalike.induce(players, hold_out=3), players).held_out) == 3
    dice_play = game.record(lambda *_: dice.randrange(2), player="dice", played_by="script", episodes=10)
    assert mean(agents, "score") > 150 > 50 > mean(dice_play, "score")


class Race(ParallelEnv):
    """Two players, each with a stick, go for four coins."""

    metadata = {"name": "race", "is_parallelizable": True}  # noqa: RUF012
    possible_agents, render_mode = ("red", "blue"), None

    def action_space(self, agent):
        return spaces.Box(-1, 1, (2,))

    def reset(self, seed=None, options=None):
        places = np.random.default_rng(seed).uniform(0, 20, (6, 2))
        self.agents, self.steps = list(self.possible_agents), 0
        self.players, self.coins = dict(zip(self.agents, places, strict=False)), dict(enumerate(places[2:], start=2))
        return dict.fromkeys(self.agents, 0), {it: {} for it in self.agents}

    def step(self, actions):
        rewards, self.steps = dict.fromkeys(self.agents, 0), self.steps + 1
        for name, action in actions.items():
            self.players[name] = self.players[name] + 0.5 * action
            for id in [id for id, place in self.coins.items() if np.linalg.norm(place - self.players[name]) <= 1]:
                rewards[name] += self.coins.pop(id) is not None
        over = dict.fromkeys(self.agents, not self.coins or self.steps == 300)
        self.agents = [name for name in self.agents if not over[name]]
        return dict.fromkeys(over, 0), rewards, over, dict.fromkeys(over, False), {it: {} for it in over}


def race_scene(env, observation):
    race = env.unwrapped
    players = [Entity(id, "runner", place) for id, place in enumerate(race.players.values())]
    return Scene(players + [Entity(id, "coin", place) for id, place in race.coins.items()])


def race_game(make=Race, describe=race_scene):
    keys = {
        ("action_0", 1): Walk(0),
        ("action_1", 1): Walk(90),
        ("action_0", -1): Walk(180),
        ("action_1", -1): Walk(270),
    }
    return Game(make, describe, keys=keys, touches="coin", speed=7, reach=1)


GREEDY = """<root BTCPP_format="4"><BehaviorTree ID="Main"><ReactiveSequence>
    <Scan kinds="coin" into="{coins}"/><SetFromList list="{coins}" into="{coin}"/>
    <MoveTo target="{coin}"/><Act verb="touch" target="{coin}"/>
</ReactiveSequence></BehaviorTree></root>"""


@pytest.mark.parametrize("make", [Race, lambda: parallel_to_aec(Race())])
def test_a_tree_plays_all_of_a_pettingzoo_environment(make):
    played = playalike.run(race_game(make), playalike.Model.from_files({"tree.xml": GREEDY}))
    assert mean(played, "score") == 2
    assert played.tables()["actions"].group_by(["match", "verb", "target"]).aggregate([]).num_rows == 40


def test_a_policy_plays_one_side_and_can_be_sent_to_another_process():
    policy = Policy(race_game(), playalike.Model.from_files({"tree.xml": GREEDY}), players="blue")
    env, policy, blue = Race(), pickle.loads(pickle.dumps(policy)), 0
    observations, _ = env.reset(seed=1)
    while env.agents:
        observations, rewards, *_ = env.step({"red": np.zeros(2), **policy(env, observations)})
        blue += rewards["blue"]
    assert blue == 4


def test_a_persons_address_is_not_recorded(tmp_path):
    def describe(env, observation):
        return Scene([Entity(0, "cart", (observation[0], 0), email="ann@example.com")])

    with pytest.warns(playalike.PlayalikeWarning, match="email"):
        Game("CartPole-v1", describe, speed=1, reach=1).record(lambda *_: 0, player="Ann", played_by="person").save(
            tmp_path
        )
    assert "ann" not in next(tmp_path.iterdir()).read_text().lower()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"idle": 2}, "not in the action space"),
        ({"keys": {2: Walk(0)}}, "not in the action space"),
        ({"keys": {0: Walk(0)}}, "give `idle`"),
        ({"touches": "carts"}, "did you mean 'cart'"),
        ({"interval": 0}, "positive"),
    ],
)
def test_a_slip_in_a_game_is_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        Game("CartPole-v1", cart, speed=1, reach=1, **options)


def test_an_exception_in_the_users_code_comes_out_as_it_is():
    def describe(env, observation):
        return race_scene(env, 1 / (5 - env.steps))

    with pytest.raises(ZeroDivisionError):
        playalike.run(race_game(describe=describe), playalike.Model.from_files({"tree.xml": GREEDY}))


@pytest.mark.parametrize(
    "space",
    [
        spaces.Discrete(3, start=-1),
        spaces.MultiDiscrete([[2, 3], [4, 5]]),
        spaces.MultiBinary(3),
        spaces.Box(1, 2, (1,)),
        spaces.Box(-5, 5, (2,), np.int32),
        spaces.Dict(aim=spaces.Box(-1, 1, (2,)), rest=spaces.Tuple([spaces.Discrete(2), spaces.MultiBinary(1)])),
    ],
)
def test_every_action_comes_back_from_its_controls(space):
    space.seed(1)
    assert space.contains(_spaces.to_action(space, {}))
    for action in (space.sample() for _ in range(20)):
        again = _spaces.to_action(space, _spaces.to_controls(space, action))
        assert space.contains(again)
        assert (spaces.flatten(space, again) == spaces.flatten(space, action)).all()
