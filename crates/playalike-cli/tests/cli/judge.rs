use std::collections::BTreeSet;

use playalike_judge::{Check, Control, JudgeInput, Verdict};
use playalike_kitchen::teamwork::Teamwork;
use playalike_kitchen::{self as kitchen, cook_id};
use playalike_learn::statistics::MeanAndDeviation;
use playalike_scene::Random;
use playalike_scene::recording::{Recording, Source};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::folder::{Folder, number};

/// With the recordings of one layout in `people/`, and five of the unlearned tree's in `agents/`.
fn one_layout() -> Folder {
    let folder = Folder::empty();
    folder.json("new kitchen k");
    let names = folder.files("k/recordings").into_keys();
    for name in names.filter(|name| name.starts_with("cramped_room")) {
        folder.write(&format!("people/{name}"), &folder.read(&format!("k/recordings/{name}")));
    }
    folder.json("run kitchen k/tree.xml --map cramped_room --matches 5 -o agents");
    folder
}

fn statistic<'a>(judged: &'a Value, name: &str) -> &'a Value {
    judged["statistics"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()
}

/// `SPLITS=200 cargo test half_of_the_real -- --nocapture` measures it more finely.
#[test]
fn half_of_the_real_pairs_pass_for_the_other_half_and_no_control_does() {
    let splits: usize = std::env::var("SPLITS").map_or(10, |splits| splits.parse().unwrap());
    let trials = kitchen::embedded_trials().unwrap();
    let recordings = Vec::from_iter(trials.iter().map(|trial| trial.record(Source::Person)));
    let pair = |recording: &Recording| recording.header.players[0].group().to_owned();
    let judge_split = |seed: usize| {
        let mut random = Random(seed as u64);
        let mut pairs = Vec::from_iter(BTreeSet::from_iter(recordings.iter().map(pair)));
        pairs.sort_by_cached_key(|_| random.next_word());
        let (people, agents) = recordings.iter().partition(|it| pairs[..6].contains(&pair(it)));
        JudgeInput { people, agents, seed: seed as u64, ..JudgeInput::default() }
            .compare()
            .unwrap()
            .judge(&|| ())
    };
    let judgements: Vec<_> = (0..splits).into_par_iter().map(judge_split).collect();
    let [passes, alarms] = [Verdict::NotDistinguished, Verdict::Distinguishable]
        .map(|verdict| judgements.iter().filter(|it| it.verdict == verdict).count());
    let aucs = Vec::from_iter(judgements.iter().map(|it| it.detector.as_ref().unwrap().auc.value));
    let auc = MeanAndDeviation::of(&aucs);
    println!("Of {splits} splits, {passes} pass and {alarms} raise an alarm. AUC: {auc:.3?}");
    assert!(passes * 10 >= splits * 8 && alarms * 10 <= splits);
    assert!((0.4..0.6).contains(&auc.mean));
    for control in judgements.iter().flat_map(|judgement| &judgement.controls) {
        let expected = match control.name {
            Control::AverageClones => Check::Spread,
            Control::Replay => Check::Copying,
            _ => Check::Detector,
        };
        assert!(control.caught_by.contains(&expected), "{control:?}");
    }
}

#[test]
fn a_script_is_caught_and_the_report_says_by_what() {
    let folder = one_layout();
    let judged = folder.json("judge --people people --agents agents -o out/judged.html");
    assert_eq!(judged["verdict"], "distinguishable");
    assert!(number(&judged["detector"]["auc"]["low"]) > 0.95);
    assert!(number(&judged["spread"]["ratio"]["high"]) < 1.0);
    let score = statistic(&judged, "The pair's score");
    assert!(
        number(&score["agents"]) > 1.3 * number(&score["people"]) && number(&score["p"]) < 0.04
    );
    let keys = Vec::from_iter(judged.as_object().unwrap().keys().map(String::as_str));
    assert_eq!(
        keys.join(" "),
        "agents caught_by controls copying detector maps maps_left_out outcomes people reasons skipped_recordings spread stalls \
         statistics verdict warnings"
    );

    let report = folder.read("out/judged.html");
    let again = "judge --agents agents --people people --threads 1 --report out/judged.html";
    let printed = folder.command(again).assert().success().get_output().stdout.clone();
    let (text, biggest) = (String::from_utf8(printed).unwrap(), &judged["statistics"][0]["name"]);
    assert!(
        text.starts_with("Verdict: distinguishable\n  The agents fare unlike people in “score”.")
    );
    assert!(text.contains("score on cramped_room") && report.contains("score on cramped_room"));
    assert!(text.contains(&format!("The biggest giveaways\n  {}: ", biggest.as_str().unwrap())));
    assert!(
        report.contains("The biggest giveaways") && report.contains("<path class=\"people\" d=\"M")
    );
    assert_eq!(report, folder.read("out/judged.html"));
}

#[test]
fn copies_of_the_people_are_caught_as_copies_and_their_names_are_escaped() {
    let folder = one_layout();
    for name in folder.files("people").keys() {
        let text = folder.read(&format!("people/{name}")).replace("cramped_room", "<b>room");
        folder.write(&format!("people/{name}"), &text);
        let copy = text.replace("\"pair ", "\"<script>pair ").replace("\"person\"", "\"agent\"");
        folder.write(&format!("copies/{name}"), &copy);
    }
    let judged = folder.json("judge --people people --agents copies agents -o judged.html");
    assert_eq!(judged["verdict"], "distinguishable");
    assert_eq!(judged["caught_by"], json!(["copying"]));
    assert_eq!(judged["maps_left_out"], json!(["cramped_room"]));
    assert!(judged["warnings"][0]["cause"].as_str().unwrap().contains("`cramped_room`"));
    let report = folder.read("judged.html");
    assert!(report.contains("&#60;script&#62;pair") && report.contains("&#60;b&#62;room"));
    assert!(!report.contains("<script") && !report.contains("<b>room"));

    assert!(
        judged["warnings"]
            .to_string()
            .contains("the judge assumes that the agents learned from these people")
    );

    let unrelated = folder.json("judge --people people --agents copies --training agents");
    assert!(!unrelated["warnings"].to_string().contains("learned from"));
    assert!(number(&unrelated["copying"]["agents"]) < number(&unrelated["copying"]["limit"]));
}

#[test]
fn quest_players_are_judged_with_their_habits_and_called_synthetic() {
    let folder = Folder::empty();
    folder.json("new quest q");
    folder.json("run quest q/tree.xml --matches 1 --players 10 --seconds 150 -o agents");
    let judged = folder.json("judge --people q/recordings --agents agents");
    assert_eq!(judged["verdict"], "distinguishable");
    let habit = statistic(&judged, "Not looting a kill");
    assert!(number(&habit["people"]) > number(&habit["agents"]));
    assert!(judged["warnings"][0]["cause"].as_str().unwrap().contains("not all real people"));
    assert!(judged["warnings"].to_string().contains("matches have different lengths"));
}

#[test]
fn what_cannot_be_judged_is_refused_and_nothing_is_overwritten() {
    let folder = one_layout();
    let error = |agents: &str| folder.error(&format!("judge --people people --agents {agents}"));
    let notes = "Do these agents pass for people? Not yet.";
    folder.write("empty/notes.txt", notes);
    assert!(error("empty").contains("no recording lies directly in this folder"));
    assert!(error("agents ./people").contains("among both the people and the agents"));
    assert!(error("agents -o empty").contains("this is a folder"));
    assert!(error("agents -o empty/notes.txt").contains("not a judge's report"));
    assert_eq!(folder.read("empty/notes.txt"), notes);

    let first = "agents/cramped_room-seed1-1.jsonl";
    folder.edit(first, "chess.jsonl", "\"kitchen\"", "\"chess\"");
    assert!(error("chess.jsonl").contains("its game is `chess`, but the people played `kitchen`"));
    assert!(error("agents --training chess.jsonl").contains("chess.jsonl:1"));
    folder.write(
        "short.jsonl",
        &String::from_iter(folder.read(first).split_inclusive('\n').take(30)),
    );
    assert!(error("short.jsonl").contains("no player is in play for 10 s"));
    folder.command("judge --people people").assert().code(2);
    assert_eq!(
        folder.json(&format!("judge --people people --agents {first}"))["verdict"],
        "inconclusive"
    );
}

#[test]
fn cooks_who_want_one_tile_collide_and_an_onion_on_a_counter_changes_hands() {
    // The first cook fetches an onion and leaves it on the counter at the bottom, for the second.
    let table = "layout,pair,keys0,keys1\ncramped_room,1,NWIEESSIW---,---W---SWSI-\n";
    let trials = kitchen::read_trials("keys.csv".as_ref(), table, &kitchen::layouts().unwrap());
    let recording = trials.unwrap()[0].record(Source::Script);
    let [first, second] = [0, 1].map(|seat| Teamwork::of(&recording, cook_id(seat)));
    assert_eq!((first.collisions, first.put_down, first.hand_overs), (1, 1, 0));
    assert_eq!((second.collisions, second.put_down, second.hand_overs), (1, 0, 1));
}
