use std::io::Read;

use serde_json::{Value, json};

use crate::folder::{Folder, number};

#[test]
fn a_new_user_checks_learns_scores_and_runs() {
    let folder = Folder::kitchen();
    let checked = folder.json("check k/tree.xml k/tree-b.xml k/recordings");
    assert_eq!(
        (&checked["recordings"]["actions"], &checked["recordings"]["groups"]),
        (&json!(9889), &json!(12))
    );
    assert_eq!(checked["behaviors"][1]["subtrees"][0]["produces"], json!(["target"]));
    assert_eq!(checked["warnings"], json!([]));

    let learned = folder.json("learn k/tree.xml seen -o model");
    assert!(
        number(&learned["unexplained"]) < 0.03
            && number(&learned["interventions_per_action"]) > 0.1
    );
    assert_eq!(
        folder.json("check model")["behaviors"][0]["trained_on"]["groups"],
        json!(["pair 1", "pair 2"])
    );

    let scored = folder.json("score model unseen");
    assert!(number(&scored["next_action_accuracy"]) > number(&scored["accuracy_as_written"]));
    assert_eq!(scored["warnings"], json!([]));
    assert_eq!(
        folder.json("score model seen unseen")["groups_seen_in_learning"],
        json!(["pair 1", "pair 2"])
    );

    let played = folder.json("run kitchen model --matches 2 --seed 3 -o agents --keys keys.csv");
    assert!(number(&played["scores"]["cramped_room"]["mean"]) > 0.0);
    let agents = &folder.json("check agents")["recordings"];
    assert_eq!((&agents["count"], &agents["traces_of_people"]), (&json!(10), &json!(0)));
    assert_eq!(folder.json("import kitchen keys.csv -o again")["actions"], agents["actions"]);
}

#[test]
fn delay_alone_is_the_papers_baseline() {
    let folder = Folder::kitchen();
    let learned = folder.json("learn k/tree.xml seen -o model --modifiers delay --preset paper");
    assert_eq!(learned["unexplained"], learned["unexplained_delay_only"]);
    assert!(number(&learned["unexplained_by_reason"]["other_action"]) > 100.0);
    assert_eq!(learned["interventions_per_action"], json!(0.0));
    assert!(!folder.read("model/tree.xml").contains("<Suppress"));
}

#[test]
fn the_model_is_the_same_on_one_thread_and_on_two_and_in_any_order() {
    let folder = Folder::kitchen();
    folder.json("learn k/tree.xml seen unseen -o one --seed 4 --threads 1");
    folder.json("learn k/tree.xml unseen seen unseen -o two --seed 4 --threads 2");
    assert!(folder.files("one") == folder.files("two"));
    assert_eq!(
        Vec::from_iter(folder.files("one").keys()),
        [
            "model.json",
            "movement.toml",
            "report.html",
            "samples.jsonl.gz",
            "tree.xml",
            "weights.safetensors"
        ]
    );

    let keys = |flags: &str| {
        folder.json(&format!(
            "run kitchen one --matches 2 --map cramped_room --keys keys.csv {flags}"
        ));
        folder.read("keys.csv")
    };
    assert!(
        keys("--seed 4 --threads 1") == keys("--seed 4 --threads 2")
            && keys("--seed 4") != keys("--seed 5")
    );
}

#[test]
fn the_samples_file_holds_every_decision_point_that_the_model_counts() {
    let folder = Folder::kitchen();
    folder.json("learn k/tree.xml seen -o model");
    let mut text = String::new();
    flate2::read::MultiGzDecoder::new(&folder.files("model")["samples.jsonl.gz"][..])
        .read_to_string(&mut text)
        .unwrap();
    let lines: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let model: Value = serde_json::from_str(&folder.read("model/model.json")).unwrap();
    assert_eq!(lines.iter().filter(|line| line["cues"].is_array()).count(), 8);
    for (index, entry) in model["modifiers"].as_array().unwrap().iter().enumerate() {
        let samples = lines.iter().filter(|line| line["modifier"] == index);
        assert_eq!(entry["occasions"], samples.clone().count());
        assert_eq!(
            entry["interventions"],
            samples.filter(|sample| sample["intervened"] == true).count()
        );
    }
}

#[test]
fn every_command_has_help_with_an_example_and_wrong_usage_exits_with_2() {
    let folder = Folder::empty();
    for command in ["demo", "new", "import", "check", "learn", "score", "run"] {
        let help = folder.command(&format!("{command} --help")).assert().success();
        assert!(
            String::from_utf8_lossy(&help.get_output().stdout)
                .contains(&format!("Example:\n  playalike {command}"))
        );
        folder.command(&format!("{command} --no-such-flag")).assert().code(2);
    }
}

#[test]
fn check_says_what_a_quake_demo_holds() {
    let folder = Folder::empty();
    let packet = b"\x0c\x22\0\0\0\0\0\0\0\0\0\0\0\0\x0d\x21\0maps/pit.bsp\0\x14\x01\0\0\0\0\0\0\0\0\0\x11\0\0\0\0\0\0\x12\0\0";
    std::fs::write(folder.path("Cut.DM2"), [&[packet.len() as u8, 0, 0, 0], &packet[..]].concat())
        .unwrap();
    let checked = folder.json("check Cut.DM2");
    assert!(
        checked["demos"][0]["maps"][0] == "pit" && checked["demos"][0]["frames"] == 1,
        "{checked}"
    );
    assert!(checked["warnings"].to_string().contains("cut off after frame 1"));
    folder.write("page.mvd2", "<html>");
    assert!(folder.error("check page.mvd2").contains("page.mvd2: this is not a Quake II demo"));
}
