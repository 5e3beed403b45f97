import multiprocessing

import numpy as np
import pytest
from conftest import command

import playalike
from playalike import Entity

TREE = """<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence>
    <Scan kinds="coin" into="{coins}"/><Filter list="{coins}" keep="it.shiny" into="{coins}"/>
    <SetFromList list="{coins}" into="{coin}"/><MoveTo target="{coin}"/><Act verb="take" target="{coin}"/>
</Sequence></BehaviorTree></root>"""


@pytest.fixture
def model():
    return playalike.Model.from_files({"tree.xml": TREE})


def test_an_agent_walks_round_a_wall_and_is_restored_on_the_way(model):
    world = playalike.World({"walls": [[[2, -3], [2, 3]]]}, reach=0.5)
    world.put(Entity(0, "hero", (0, 0)), Entity(1, "coin", (4, 0), shiny=True), Entity(2, "coin", (1, 0)))
    assert world.route(0, (4, 0)).length == pytest.approx(2 * 13**0.5, abs=0.1)
    agent, steps = model.agent(0, seed=1), 0
    while (intent := agent.tick(world, 0.1)).action is None:
        world.step_toward(0, intent.toward, 1)
        agent, steps = model.restore(agent.save()), steps + 1
    assert (intent.action.verb, intent.action.target, steps) == ("take", 1, 7)
    with pytest.raises(ValueError, match="'done', 'running' or 'failed'"):
        agent.tick(world, 0.1, "ok")


def test_a_crowd_takes_turns_and_follows_updates_from_arrays(model):
    world, heroes, coins = playalike.World(), np.arange(600), np.arange(1000, 1600)
    world.put(*(Entity(id, "hero", (0, 0)) for id in heroes), *(Entity(id, "coin", (0, 0)) for id in coins))
    places = np.stack([heroes * 100, np.zeros(600)], axis=1)
    world.move_all(heroes, places)
    world.move_all(coins, places + 0.5)
    world.set_all("shiny", coins, np.ones(600, bool))
    crowd = playalike.Crowd((model.agent(id, seed=id) for id in heroes), threads=2)
    frames = [crowd.tick(world, 1 / 60) for _ in range(6)]
    assert [len(frame) for frame in frames] == [100] * 6
    assert {id: it.action.target for frame in frames for id, it in frame.items()} == dict(
        zip(heroes, coins, strict=True)
    )
    child = multiprocessing.get_context("fork").Process(target=lambda: crowd.tick(world, 1), daemon=True)
    child.start()
    child.join(120)
    assert child.exitcode == 0
    crowd.report(7, "running")
    assert [crowd.outcome(id) for id in (6, 7)] == ["done", "running"]
    assert (crowd.remove(5).entity, len(crowd)) == (5, 599)
    with pytest.raises(KeyError):
        crowd.report(5, "done")


def test_a_persons_keys_in_a_match_give_that_persons_outcomes(tmp_path):
    command("new", "flowers", tmp_path)
    person = playalike.Recordings.open(tmp_path / "recordings/level-2-p1.jsonl")
    match = playalike.Match("flowers", map="level-2")
    for moment in list(person.replay(0))[:-1]:
        assert match.world[0] == moment.world[0]
        match.step(moment.controls[0])
    again = match.recording("Ann Example", played_by="person").outcomes()
    names = ["won", "coins", "kills", "duration"]
    assert match.is_over
    assert again.select(names) == person.outcomes().select(names)
    assert again["player"][0].as_py().startswith("player-")
    with pytest.raises(playalike.Error, match="the match is over"):
        match.step({})


def test_agents_play_beside_the_caller(cook):
    match = playalike.Match("kitchen", map="cramped_room", others=cook)
    with pytest.raises(playalike.Error, match="no control `kye`"):
        match.step({"kye": "N"})
    for _ in range(300):
        match.step({})
    actors = {it.actor for moment in match.recording("idler", played_by="script").replay(0) for it in moment.actions}
    assert len(actors) == 1
    assert not actors & set(match.players)
