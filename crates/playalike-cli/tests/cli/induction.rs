//! Trees from recordings alone, and additions to a designer's.

use std::process::Command;

use crate::folder::{Folder, number};

#[test]
fn an_induced_kitchen_tree_scores_as_people_do_whom_it_never_saw() {
    let folder = Folder::empty();
    folder.json("new kitchen k");
    let induced = folder.json("new --from k/recordings own --hold-out 4");
    let learned = folder.json("learn own/tree.xml own/recordings --hold-out 4 --seed 1 -o model");
    assert_eq!(induced["held_out"], learned["held_out"]);
    assert_eq!(induced["decisions"], learned["actions"]);
    assert!(number(&induced["nodes"]) <= 80.0);
    assert!(number(&folder.json("score model k/recordings")["next_action_accuracy"]) > 0.76);

    let scores = &folder.json("run kitchen model --matches 10")["scores"];
    for (layout, people) in [
        ("asymmetric_advantages", 517.0),
        ("coordination_ring", 293.0),
        ("counter_circuit", 234.0),
        ("cramped_room", 347.0),
        ("forced_coordination", 329.0),
    ] {
        // It is not calibrated.
        assert!((0.6..1.3).contains(&(number(&scores[layout]["mean"]) / people)), "{scores}");
    }
}

#[test]
fn the_same_recordings_give_the_same_tree_on_any_number_of_threads() {
    let folder = Folder::kitchen();
    folder.json("new --from seen one --threads 1");
    folder.json("new --from seen other --threads 3");
    assert_eq!(folder.files("one"), folder.files("other"));
}

#[test]
fn growing_gives_the_quest_the_branch_that_it_lacks_and_leaves_the_designers_file() {
    let folder = Folder::empty();
    folder.json("new quest q");
    let (written, learn) =
        (folder.read("q/btree1.xml"), "learn q/btree1.xml q/recordings --no-movement -o model");
    assert!(number(&folder.json(learn)["unexplained"]) > 0.1);
    let grown = folder.json(&format!("{learn} --grow"));
    assert!(number(&grown["unexplained"]) <= 0.02, "{grown}");
    assert_eq!(folder.read("q/btree1.xml"), written);
    let title = grown["growth"]["proposals"][0]["title"].as_str().unwrap();
    assert!(
        title.starts_with("Add “interact npc”")
            && folder.read("model/report.html").contains("Add “interact npc”")
    );

    let kept = folder.json("learn model/grown.xml q/recordings --no-movement -o kept");
    assert_eq!(kept["unexplained"], grown["unexplained"]);
    folder.json("new kitchen k");
    assert!(folder.error("learn k/contexts.toml k/recordings --grow -o clone").contains("--grow"));
}

#[test]
#[ignore = "needs behaviortreepy in target/oracle, as .ci/install leaves it"]
fn induced_and_grown_trees_load_in_behaviortree_cpp() {
    let (folder, top) = (Folder::kitchen(), concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    folder.json("learn k/tree.xml seen --grow --no-movement -o grown");
    for game in ["quest", "flowers"] {
        folder.json(&format!("new {game} {game}"));
        folder.json(&format!("new --from {game}/recordings {game}/induced"));
    }
    folder.json("new --from seen induced");
    for tree in [
        "grown/grown.xml",
        "induced/tree.xml",
        "quest/induced/tree.xml",
        "flowers/induced/tree.xml",
    ] {
        let mut oracle = Command::new(format!("{top}/target/oracle/bin/python"));
        oracle.arg(format!("{top}/crates/runtime/tree/tests/oracle/oracle.py"));
        let output = oracle.arg("load").arg(folder.path(tree)).output().unwrap();
        assert!(output.status.success(), "{tree}: {}", String::from_utf8_lossy(&output.stderr));
    }
}
