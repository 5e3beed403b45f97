//! Valid recordings that would teach something false, and files that must not be replaced.

use playalike_scene::recording::Recording;
use serde_json::{Value, json};

use crate::folder::Folder;

#[test]
fn times_that_are_not_seconds_are_refused_with_a_flag() {
    let folder = Folder::case("warning-only");
    let mut in_frames = Recording::open(&folder.path("people/m.jsonl"), &mut Vec::new()).unwrap();
    in_frames.ticks.iter_mut().zip(0..).for_each(|(tick, frame)| tick.time.0 = f64::from(frame));
    in_frames.write(std::fs::File::create(folder.path("frames.jsonl")).unwrap()).unwrap();
    for input in ["ms", "frames.jsonl"] {
        for command in [
            format!("learn hunt.xml {input} -o model"),
            format!("score hunt.xml {input}"),
            format!("new --from {input} {input}-tree"),
        ] {
            assert!(folder.error(&command).contains("--allow-odd-times"), "{command}");
            folder.json(&format!("{command} --allow-odd-times"));
        }
    }
}

#[test]
fn synthetic_matches_among_peoples_are_refused_and_bots_in_peoples_matches_are_only_scenery() {
    let folder = Folder::case("warning-only");
    let command = "learn hunt.xml people agents -o model";
    assert!(
        folder
            .error(command)
            .contains("agents/m.jsonl: this is one of 1 recording of synthetic players")
    );
    assert_eq!(folder.json(&format!("{command} --allow-mixed"))["traces"], 2);

    let folder = Folder::kitchen();
    folder.edit("seen/cramped_room-1.jsonl", "mixed.jsonl", "\"person\"", "\"agent\"");
    let learned = folder.json("learn k/tree.xml mixed.jsonl --no-movement -o model");
    assert_eq!(learned["traces"], 1);
    assert!(learned["warnings"].to_string().contains("1 synthetic player beside people"));
}

#[test]
fn the_same_play_counts_once_as_a_copy_under_other_names_or_as_an_excerpt() {
    let folder = Folder::kitchen();
    let counts = |flag: &str| {
        let learned = folder.json(&format!("learn k/tree.xml seen --no-movement -o model{flag}"));
        json!([learned["traces"], learned["actions"]])
    };
    let alone = counts("");
    folder.write(
        "seen/copy.jsonl",
        &folder.read("seen/cramped_room-1.jsonl").replace("pair 1", "pair 77"),
    );
    let whole =
        Recording::open(&folder.path("seen/cramped_room-2.jsonl"), &mut Vec::new()).unwrap();
    whole
        .excerpt(300..=800)
        .write(std::fs::File::create(folder.path("seen/a-part.jsonl")).unwrap())
        .unwrap();
    assert_eq!(counts(""), alone);
    assert_eq!(counts(" --allow-repeats")[0], 12);
    let everybody =
        folder.json("learn k/tree.xml k/recordings --modifiers delay --no-movement -o all");
    assert_eq!((&everybody["traces"], &everybody["warnings"]), (&json!(102), &json!([])));
}

#[test]
fn a_run_replaces_its_own_models_matches_and_no_others() {
    let folder = Folder::kitchen();
    for (game, options, name) in [
        ("kitchen", "--map cramped_room", "cramped_room"),
        ("quest", "--players 1 --seconds 2", ""),
    ] {
        folder.json(&format!("new {game} {game}"));
        folder.write(
            &format!("{game}/other.xml"),
            &(folder.read(&format!("{game}/tree.xml")) + "\n"),
        );
        let run = |tree: &str| {
            format!("run {game} {game}/{tree}.xml {options} --matches 2 -o {game}-out")
        };
        folder.json(&run("tree"));
        folder.json(&run("tree"));
        let before = folder.files(&format!("{game}-out"));
        assert!(folder.error(&run("other")).contains("is a match of another model"));
        assert!(before == folder.files(&format!("{game}-out")));
        folder.json(&format!("{} --replace", run("other")));

        let last = format!("{game}-out/{}", before.keys().next_back().unwrap());
        assert!(last.contains(name));
        let persons = folder.read("seen/cramped_room-1.jsonl");
        folder.write(&last, &persons);
        assert!(
            folder
                .error(&format!("{} --replace", run("other")))
                .contains("is no match of synthetic players alone")
        );
        assert!(folder.read(&last) == persons);
    }
}

#[test]
fn learning_never_replaces_another_games_model() {
    let folder = Folder::case("warning-only");
    folder.json("learn hunt.xml people -o model");
    folder.edit("people/m.jsonl", "other.jsonl", "\"hunt\"", "\"chess\"");
    assert!(
        folder
            .error("learn hunt.xml other.jsonl -o model")
            .contains("model: holds a model of `hunt`")
    );
    folder.edit("people/m.jsonl", "unnamed.jsonl", "\"hunt\"", "\"game\"");
    folder.json("learn hunt.xml unnamed.jsonl -o unnamed");
    for name in ["hunt.xml", "unnamed.jsonl"] {
        folder.write(name, &folder.read(name).replace("attack", "castle"));
    }
    assert!(
        folder
            .error("learn hunt.xml unnamed.jsonl -o unnamed")
            .contains("none of these recordings' verbs")
    );
    let kept: Value = serde_json::from_str(&folder.read("model/model.json")).unwrap();
    assert_eq!(kept["trained_on"]["game"], "hunt");
}
