//! Figures measure what plays, beside what needs no model, and on people whom the model never saw.

use playalike_scene::Random;
use serde_json::{Value, json};

use crate::folder::{Folder, number};

/// With the recordings of one layout in `people/`.
fn one_layout() -> Folder {
    let folder = Folder::empty();
    folder.json("new kitchen k");
    let names = folder.files("k/recordings").into_keys();
    for name in names.filter(|name| name.starts_with("cramped_room")) {
        folder.write(&format!("people/{name}"), &folder.read(&format!("k/recordings/{name}")));
    }
    folder
}

fn printed(folder: &Folder, arguments: &str) -> String {
    String::from_utf8(folder.command(arguments).assert().success().get_output().stdout.clone())
        .unwrap()
}

#[test]
fn a_score_follows_the_dials_and_without_humanness_is_that_of_the_tree_as_written() {
    let folder = Folder::kitchen();
    let written = folder.json("score k/tree.xml unseen");
    for preset in ["paper", "default"] {
        folder.json(&format!("learn k/tree.xml seen --preset {preset} -o model"));
        let scripted = folder.json("score model unseen --humanness 0");
        for key in ["next_action_accuracy", "accuracy_by_map", "log_loss", "baselines", "movement"]
        {
            assert_eq!(scripted[key], written[key], "{preset}: {key}");
        }
    }
    let learned = folder.json("score model unseen");
    assert!(number(&learned["log_loss"]) < number(&learned["log_loss_as_written"]));
    let keys = &learned["movement"];
    assert!(number(&keys["accuracy"]) > number(&keys["baselines"]["hold_keys"]));
    assert!(number(&keys["changes"]["decisions"]) < number(&keys["decisions"]));
    assert_eq!(folder.json("score model unseen --no-movement")["movement"], Value::Null);

    let key_loss = |dials: &str| {
        number(&folder.json(&format!("score model unseen {dials}"))["movement"]["log_loss"])
    };
    assert!(key_loss("--humanness 0.2") > number(&keys["log_loss"]) + 0.1);
    assert_ne!(key_loss("--skill 0"), key_loss("--skill 1"));
    folder.edit("model/tree.xml", "model/tree.xml", "steps=\"1.7\"", "steps=\"9\"");
    assert!(key_loss("--humanness 1") > number(&keys["log_loss"]));

    let text = printed(&folder, "score model unseen");
    for words in ["the nearest target", "repeat the last", "a Markov chain", "hold the same keys"] {
        assert!(text.contains(words), "{words}");
    }
    folder.json("tune model --humanness 0");
    assert_eq!(folder.json("score model unseen")["log_loss"], written["log_loss"]);
}

#[test]
fn keys_that_are_held_for_long_are_scored_beside_holding_them_and_where_they_change() {
    let folder = Folder::empty();
    folder.write(
        "contexts.toml",
        r#"decision_interval = 0.1
           controls = { up = "button" }
           context = [{ name = "ride", network = [{ inputs = ["last_up"], outputs = ["up"] }] }]"#,
    );
    // A synthetic player changes keys on every twenty-fifth tick, and nothing foretells it.
    for name in ["seen", "unseen"] {
        let header = json!({
            "playalike_recording": 1, "game": "lift", "map": "shaft",
            "players": [{ "entity": 0, "name": name, "source": "script" }],
        });
        let ticks = (0..5000).map(|tick| {
            json!({
                "t": f64::from(tick) / 10.0,
                "set": [{ "id": 0, "kind": "lift", "pos": [0, 0] }],
                "controls": [{ "actor": 0, "values": { "up": tick / 25 % 2 == 1 } }],
            })
        });
        let lines = [header].into_iter().chain(ticks).map(|line| format!("{line}\n"));
        folder.write(&format!("{name}.jsonl"), &String::from_iter(lines));
    }
    folder.json("learn contexts.toml seen.jsonl -o model");
    let scored = folder.json("score model unseen.jsonl");
    let (accuracy, holding) =
        (number(&scored["next_action_accuracy"]), number(&scored["baselines"]["hold_keys"]));
    assert!((holding - 0.96).abs() < 0.001 && (accuracy - holding).abs() < 0.001);
    assert!(number(&scored["accuracy_of_constant"]) < 0.55);
    assert_eq!(number(&scored["changes"]["accuracy"]), 0.0);
    assert!(number(&scored["changes"]["log_loss"]) > 10.0 * number(&scored["log_loss"]));
    assert!(folder.read("model/report.html").contains("holding the same keys"));
}

#[test]
fn a_learned_arg_is_scored_beside_its_commonest_value() {
    let folder = Folder::empty();
    let tree = r#"<root BTCPP_format="4"><BehaviorTree ID="Main"><Act verb="cast"/></BehaviorTree></root>"#;
    folder.write("tree.xml", tree);
    // One synthetic mage heals exactly when hurt, and the other exactly when not.
    for (name, heals_when) in [("prudent", true), ("contrary", false)] {
        let header = json!({
            "playalike_recording": 1, "game": "duel", "map": "yard", "speed": 1, "reach": 1,
            "players": [{ "entity": 0, "name": name, "source": "script" }],
        });
        let ticks = (0..400).map(|tick| {
            let is_hurt = Random(tick).unit() < 0.3;
            let spell = if is_hurt == heals_when { "heal" } else { "fire" };
            json!({
                "t": tick as f64 / 10.0,
                "set": [{ "id": 0, "kind": "mage", "pos": [0, 0], "attrs": { "hurt": is_hurt } }],
                "actions": [{ "actor": 0, "verb": "cast", "args": { "spell": spell } }],
            })
        });
        let lines = [header].into_iter().chain(ticks).map(|line| format!("{line}\n"));
        folder.write(&format!("{name}.jsonl"), &String::from_iter(lines));
    }
    folder.json("learn tree.xml prudent.jsonl -o model");
    let [alike, unlike] = ["prudent", "contrary"]
        .map(|name| folder.json(&format!("score model {name}.jsonl"))["parameters"][0].clone());
    assert_eq!(
        (&alike["name"], number(&alike["accuracy"]), number(&unlike["accuracy"])),
        (&json!("spell"), 1.0, 0.0)
    );
    assert!((0.6..0.8).contains(&number(&alike["baselines"]["constant"])));
    assert!(number(&unlike["log_loss"]) > 3.0 && number(&alike["log_loss"]) < 0.1);
}

#[test]
fn people_who_are_held_out_are_not_learned_from_and_are_the_ones_to_score_and_judge_by() {
    let folder = one_layout();
    let held_out =
        folder.json("learn k/tree.xml people --hold-out 4 --no-movement -o model")["held_out"]
            .clone();
    let is_held_out = |name: &str| {
        let pair = name.trim_start_matches("cramped_room-").trim_end_matches(".jsonl");
        held_out.as_array().unwrap().contains(&json!(format!("pair {pair}")))
    };
    for name in folder.files("people").keys() {
        let side = if is_held_out(name) { "unseen" } else { "seen" };
        folder.write(&format!("{side}/{name}"), &folder.read(&format!("people/{name}")));
    }
    assert_eq!(folder.files("unseen").len(), 4);
    folder.json("learn k/tree.xml seen --no-movement -o by-hand");
    let numbers = |model: &str| {
        serde_json::from_str::<Value>(&folder.read(&format!("{model}/model.json"))).unwrap()
    };
    assert_eq!(numbers("model")["modifiers"], numbers("by-hand")["modifiers"]);

    let (whole, by_hand) = (folder.json("score model people"), folder.json("score by-hand unseen"));
    assert_eq!((&whole["log_loss"], &whole["traces"]), (&by_hand["log_loss"], &json!(8)));
    assert_eq!(whole["groups_seen_in_learning"], json!([]));
    assert_eq!(whole["teachers_left_out"], numbers("model")["trained_on"]["groups"]);
    assert!(folder.json("score model seen")["warnings"].to_string().contains("too optimistic"));

    folder.json("run kitchen model --map cramped_room --matches 4 -o agents");
    let by_hand = folder.json("judge --people unseen --agents agents --training seen");
    for options in ["", " --training people"] {
        let whole = folder.json(&format!("judge --people people --agents agents{options}"));
        for key in ["verdict", "reasons", "people", "statistics", "copying", "warnings"] {
            assert_eq!(whole[key], by_hand[key], "{key}");
        }
    }
}

#[test]
fn groups_that_share_a_recording_are_held_out_by_number_share_or_name() {
    let folder = Folder::empty();
    folder.json("new quest q");
    folder.json("run quest q/tree.xml --matches 1 --players 8 --seconds 40 -o play");
    let learn = "learn q/tree.xml play --no-movement -o model --hold-out";
    let learned = folder.json(&format!("{learn} 25%"));
    assert_eq!(
        (&learned["traces"], &folder.json("score model play")["traces"]),
        (&json!(6), &json!(2))
    );
    let name = learned["held_out"][0].as_str().unwrap();
    folder.command(learn).arg(name).assert().success();
    assert_eq!(folder.json("check model")["behaviors"][0]["trained_on"]["held_out"], json!([name]));

    assert!(folder.error(&format!("{learn} 8")).contains("leaves nobody to learn from"));
    assert!(folder.error(&format!("{learn} nobody")).contains("no group `nobody`"));
    folder.command(&format!("{learn} 0")).assert().code(2);
}

#[test]
fn agents_cannot_pass_against_their_teachers_or_when_nobody_knows_who_taught_them() {
    let folder = one_layout();
    folder.json("learn k/tree.xml people --no-movement --hold-out 4 -o model");
    // Real pairs play the agents, so that no check catches them.
    let names = Vec::from_iter(folder.files("people").into_keys());
    let of_people = folder.json("judge --people k/recordings/cramped_room-1.jsonl --agents k/recordings/cramped_room-2.jsonl");
    assert!(!of_people["reasons"].to_string().contains("learned from"));
    let judge = |notes: Value, options: &str| {
        for (number, name) in names.iter().enumerate() {
            let text = folder.read(&format!("people/{name}"));
            if number % 2 == 0 {
                folder.write(&format!("half/{name}"), &text);
            } else {
                let text = text.replace("\"person\"", "\"agent\"").replace("pair ", "agents ");
                folder.write(
                    &format!("agents/{name}"),
                    &text.replacen('{', &format!("{{\"notes\":{notes},"), 1),
                );
            }
        }
        folder.json(&format!("judge --people half --agents agents -o judged.html{options}"))
    };
    let taught_by = |group: &str| json!({ "teachers": { "learned_from": [group] } });
    assert_eq!(judge(taught_by("others"), "")["verdict"], "not distinguished");

    let renamed = folder.read("half/cramped_room-1.jsonl").replace("pair 1", "another name");
    folder.write("renamed.jsonl", &renamed);
    for (notes, options, why) in [
        (taught_by("pair 1"), "", "against the players that they learned from"),
        (json!({}), " --training half", "against the players that they learned from"),
        (json!({}), " --training renamed.jsonl", "against the players that they learned from"),
        (json!({}), "", "assumes that they learned from these people"),
    ] {
        let judged = judge(notes, options);
        assert_eq!(
            (&judged["verdict"], &judged["caught_by"]),
            (&json!("inconclusive"), &json!([]))
        );
        assert!(judged["reasons"].to_string().contains(why));
        let page = folder.read("judged.html");
        assert!(
            page.contains(why)
                && page.contains("verdict unsure")
                && !page.contains("ot distinguished")
        );
    }
    assert!(
        printed(&folder, "judge --people half --agents agents")
            .contains("assumes that they learned from these people")
    );

    let by_model = judge(json!({}), " --model model");
    assert!(
        by_model["teachers_left_out"][0].is_string()
            && !by_model["reasons"].to_string().contains("learned from")
    );
}

#[test]
fn a_saved_learned_cook_has_the_size_that_the_manual_gives() {
    let folder = Folder::empty();
    folder.json("new kitchen k");
    folder.json("learn k/tree.xml k/recordings -o model");
    let model = playalike::Model::open(folder.path("model"), &[]).unwrap();
    let bytes = model.agent(playalike::EntityId(0), 1).save().len();
    println!("A saved cook has {bytes} bytes.");
    assert!((2_900..3_100).contains(&bytes));
}
