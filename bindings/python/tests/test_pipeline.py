import pickle
import signal
import subprocess
import sys
import threading

import pytest
from conftest import MEADOW, command

import playalike


def test_the_main_job_gives_the_commands_files_and_figures(kitchen, cooks, cook, tmp_path):
    people, model, agents = kitchen / "recordings", tmp_path / "model", tmp_path / "agents"
    assert cook.summary.details == command("learn", kitchen / "tree.xml", people, "--hold-out", 4, "-o", model)
    assert cook.files == {file.name: file.read_bytes() for file in model.iterdir()}

    score = playalike.score(cook, cooks)
    assert score.summary.details == command("score", model, people)
    assert score.next_action_accuracy > 0.75 > 0.6 > score.best_baseline

    played = playalike.run("kitchen", cook, matches=2, seconds=60)
    assert played.summary.details == command("run", "kitchen", model, "--matches", 2, "--seconds", 60, "-o", agents)
    judgement = playalike.judge(people, played)
    assert judgement.summary.details == command("judge", "--people", people, "--agents", agents)
    assert judgement.auc == judgement.summary.details["detector"]["auc"]["value"]


def test_an_induced_behavior_in_memory_learns_as_its_files_do(cooks, tmp_path):
    few = cooks.of_groups(["pair 1", "pair 2"])
    few.save(tmp_path / "people")
    command("new", "--from", tmp_path / "people", tmp_path / "mine")
    tree = playalike.induce(few)
    assert "movement.toml" in tree.files
    assert tree.files == {name: (tmp_path / "mine" / name).read_bytes() for name in tree.files}
    in_memory, on_disk = (playalike.learn(it, few) for it in (tree, tmp_path / "mine/tree.xml"))
    assert in_memory.files["model.json"] == on_disk.files["model.json"]


def test_learning_holds_out_whom_induction_did_and_warns_of_others(gatherers):
    tree = playalike.induce(gatherers, hold_out=3)
    assert playalike.learn(tree, gatherers, seed=5).held_out == tree.held_out != []
    with pytest.warns(playalike.PlayalikeWarning, match="not kept out of the induced"):
        playalike.learn(tree, gatherers, hold_out=4)


def test_calibration_gives_the_commands_dials(cook, kitchen, tmp_path):
    slow = cook.tuned(humanness=0.6)
    slow.save(tmp_path)
    people = sorted((kitchen / "recordings").glob("*cramped_room*"))
    calibrated = playalike.calibrate("kitchen", slow, people, ticks=700_000)
    assert calibrated.summary.details == command("calibrate", "kitchen", tmp_path, *people, "--ticks", 700_000)
    assert calibrated.dials == playalike.Model.open(tmp_path).dials


def test_dials_change_play_and_outlast_saving_and_pickling(gatherer, gatherers, tmp_path):
    tuned = gatherer.tuned(humanness=0, off=gatherer.modifiers[0])
    as_written = playalike.score(MEADOW / "tree.xml", gatherers).next_action_accuracy
    tuned.save(tmp_path / "model")
    for model in (tuned, playalike.Model.open(tmp_path / "model"), pickle.loads(pickle.dumps(tuned))):
        assert model.dials["modifiers"] == {gatherer.modifiers[0]: "off"}
        assert model.report == gatherer.report
        with pytest.warns(playalike.PlayalikeWarning, match="learned from") as caught:
            assert playalike.score(model, gatherers).next_action_accuracy == as_written
        assert caught[0].filename == __file__
    gatherer.save(tmp_path / "model")
    assert playalike.Model.open(tmp_path / "model").dials == gatherer.dials
    assert (tmp_path / "model/dials-before-reset-1.json").exists()
    assert tuned.tuned(free=["humanness"]).dials["humanness"] == gatherer.dials["humanness"] == 1
    with pytest.raises(playalike.Error, match="humanness"):
        gatherer.tuned(humanness=2)


def test_saving_leaves_other_files_and_another_games_model_alone(gatherer, cook, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(playalike.Error, match="is not a model"):
        gatherer.save(tmp_path)
    cook.save(tmp_path / "cook")
    with pytest.raises(playalike.Error, match="holds a model of `kitchen`"):
        gatherer.save(tmp_path / "cook")
    assert playalike.Model.open(tmp_path / "cook").held_out == cook.held_out


def test_an_error_names_its_file_and_line(gatherers, tmp_path):
    tree = tmp_path / "tree.xml"
    tree.write_text('<root BTCPP_format="4">\n<BehaviorTree ID="Main">\n<Sequense/>\n</BehaviorTree></root>')
    with pytest.raises(playalike.Error, match=r"tree.xml:3: .*Sequense") as caught:
        playalike.learn(tree, gatherers)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line) == (str(tree), 3)
    with pytest.raises(playalike.Error, match=r"^hold_out: the recordings have no group `nobody`"):
        playalike.learn(MEADOW / "tree.xml", gatherers, hold_out="nobody")
    with pytest.raises(TypeError, match="holdout"):
        playalike.learn(MEADOW / "tree.xml", gatherers, holdout=2)
    with pytest.raises(playalike.Error, match="one of kitchen, flowers, quest"):
        playalike.run("chess", MEADOW / "tree.xml")


def test_a_notebook_shows_users_text_as_text():
    tree = '<root BTCPP_format="4"><!-- <script></script> --><BehaviorTree ID="A"><StepAside/></BehaviorTree></root>'
    shown = playalike.Model.from_files({"tree.xml": tree})._repr_html_()
    assert "&lt;script&gt;" in shown
    assert "<script>" not in shown


ENDLESS_RUN = """
import sys, threading, playalike
threading.Timer(1, lambda: print("another thread ran", flush=True)).start()
playalike.configure(progress=True)
try:
    playalike.run("kitchen", sys.argv[1], matches=10_000, seconds=1800, keep_recordings=False)
except KeyboardInterrupt:
    print("interrupted")
"""


def test_other_threads_go_on_during_a_job_which_shows_a_bar_and_ends_on_ctrl_c(kitchen):
    words = [sys.executable, "-c", ENDLESS_RUN, kitchen / "tree.xml"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        watchdog = threading.Timer(300, process.kill)
        watchdog.start()
        assert process.stdout.readline() == "another thread ran\n"
        assert any("Playing" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        printed, _ = process.communicate()
        watchdog.cancel()
    assert (printed, process.returncode) == ("interrupted\n", 0)
