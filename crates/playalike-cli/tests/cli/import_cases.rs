//! Small logs, each with a trap in which a plain reading goes wrong without a sign.

use playalike_scene::recording::{Recording, Source, is_recording};
use playalike_scene::{EntityId, Seconds, Value};
use serde_json::json;

use crate::folder::Folder;

pub const PHYSICS: &str = "-o out --set speed=4 --set reach=1";

pub fn recordings(folder: &Folder) -> Vec<Recording> {
    let files = folder.files("out").into_keys().map(|name| folder.path("out").join(name));
    files
        .filter(|file| is_recording(file))
        .map(|file| Recording::open(&file, &mut Vec::new()).unwrap())
        .collect()
}

fn import(case: &str, inputs: &str) -> (Folder, Vec<Recording>) {
    let folder = Folder::case(case);
    folder.json(&format!("import csv {inputs} {PHYSICS} --set open_ground=true"));
    let recordings = recordings(&folder);
    (folder, recordings)
}

fn removals(recording: &Recording) -> Vec<(Seconds, EntityId)> {
    recording.ticks.iter().flat_map(|tick| tick.remove.iter().map(|&id| (tick.time, id))).collect()
}

fn first_facing(recordings: &[Recording]) -> f32 {
    recordings[0].ticks[0].set.iter().next().unwrap().facing.unwrap().0
}

#[test]
fn a_slow_frame_removes_nobody() {
    assert_eq!(removals(&import("slow-frame-despawns-world", "in").1[0]), []);
}

#[test]
fn a_despawn_verb_removes_its_entity() {
    let (_, recordings) = import("despawn-verb-dropped", "in --set vanish=false");
    assert_eq!(removals(&recordings[0]), [(Seconds(0.5), EntityId(3))]);
}

#[test]
fn a_tap_between_two_ticks_is_held_for_one() {
    let (_, recordings) = import("tap-lost", "in");
    let fire = recordings[0].ticks.iter().flat_map(|tick| {
        tick.controls.iter().map(|it| (tick.time.0, it.values.get("fire".into())))
    });
    assert_eq!(
        Vec::from_iter(fire.filter(|(_, value)| *value != Value::Nothing)),
        [(0.2, Value::Number(1.0)), (0.3, Value::Number(0.0))]
    );
}

#[test]
fn a_run_button_is_a_control_and_a_list_of_what_to_keep_is_all_of_it() {
    let controls = |folder: Folder| folder.json("check out")["recordings"]["controls"].clone();
    assert_eq!(controls(import("run-button-taken-for-match", "in").0), json!(["forward", "run"]));
    let (folder, recordings) = import("keep-is-ignored", "session_a.csv session_b.csv m.toml");
    assert_eq!((controls(folder), recordings.len()), (json!(["fire"]), 2));
}

#[test]
fn a_facing_that_is_always_zero_is_a_facing() {
    import("facing-always-zero", "states.csv controls.csv").0.json("check c.toml out");
}

#[test]
fn facing_is_read_in_the_way_that_agrees_with_motion() {
    assert_eq!(first_facing(&import("godot-degrees", "states.csv actions.csv").1), 45.0);
    assert_eq!(
        first_facing(&import("godot-degrees", "states.csv actions.csv --set angles=godot").1),
        45.0
    );
    assert_eq!(first_facing(&import("facing-euler-vector", "in").1), 60.0);
}

#[test]
fn every_guess_is_printed_with_its_reason() {
    let folder = Folder::case("godot-degrees");
    let printed =
        folder.command("import csv states.csv actions.csv -o out").output().unwrap().stdout;
    let printed = String::from_utf8(printed).unwrap();
    assert!(
        printed.contains("angles = \"degrees from -z to -x\": facing then agrees with the way"),
        "{printed}"
    );
    assert!(
        ["time_unit", "up", "vanish", "actions_first", "player_kinds"]
            .iter()
            .all(|key| printed.contains(&format!("\n  {key} = ")))
    );
}

#[test]
fn a_collider_far_from_all_paths_is_a_question_and_then_centered_and_turned() {
    let folder = Folder::case("wall-position-as-corner");
    let command = format!("import csv in {PHYSICS}");
    assert!(folder.error(&command).contains("--set box_anchor=center"));
    folder.json(&format!("{command} --set box_anchor=center"));
    assert_eq!(
        json!(recordings(&folder)[0].header.terrain),
        json!({ "walls": [[[29.5, 35.0], [29.5, 25.0], [30.5, 25.0], [30.5, 35.0]]] })
    );
}

#[test]
fn a_table_of_kills_is_no_table_of_controls_and_players_are_told_apart_by_account() {
    let folder = Folder::case("kills-as-controls");
    let command = format!("import csv ticks.csv kills.csv {PHYSICS} --set tick_rate=64");
    folder.write("ticks.csv", &folder.read("ticks.csv").replace(",b,", ",a,"));
    folder.json(&command);
    let recording = recordings(&folder).remove(0);
    let action = recording.ticks.iter().flat_map(|tick| &tick.actions).next().unwrap();
    assert_eq!(recording.ticks[0].set.iter().count(), 2);
    assert!(action.target.is_some_and(|target| target != action.actor), "{action:?}");
    let args = Vec::from_iter(action.args.iter());
    assert_eq!(
        (action.verb, args),
        ("kill".into(), vec![("weapon".into(), Value::Symbol("bow".into()))])
    );
}

#[test]
fn files_and_folders_of_several_sessions_are_a_match_each() {
    assert_eq!(import("sessions-merged", "in").1.len(), 2);
    assert_eq!(import("sessions-of-controls-merged", ".").1.len(), 2);
    let folder = Folder::case("sessions-merged");
    for (player, number) in [("anna", 1), ("bob", 2)] {
        for table in ["states", "actions"] {
            folder.write(
                &format!("{player}/session1/{table}.csv"),
                &folder.read(&format!("in/{table}{number}.csv")),
            );
        }
    }
    assert_eq!(
        folder.json(&format!("import csv anna/session1 bob/session1 {PHYSICS}"))["recordings"],
        2
    );
}

#[test]
fn a_change_of_scene_starts_a_new_match() {
    let (_, recordings) = import("scene-change", "in");
    let parts =
        recordings.iter().map(|it| (it.header.map.as_str(), it.ticks.len(), it.action_count()));
    assert_eq!(Vec::from_iter(parts), [("Forest", 6, 0), ("Cave", 6, 1)]);
}

#[test]
fn a_bot_is_synthetic_and_a_side_is_no_group() {
    let (folder, recordings) = import("bots-become-people", "in");
    let player = &recordings[0].header.players[0];
    assert_eq!((player.source, &player.group), (Source::Script, &None));
    folder.write("in/players.csv", "player_id,name\n1,Bot_Easy\n");
    assert!(folder.error("import csv in -o named").contains("--set bot_words=bot"));
    folder.json("import csv in -o named --set bot_words=bot");
    assert!(folder.read("named/match.jsonl").contains("\"source\":\"script\""));
}

#[test]
fn no_recording_is_named_like_a_device_of_windows() {
    assert!(
        import("reserved-file-name", "states.csv actions.csv --keep-names")
            .0
            .files("out")
            .contains_key("aux_.jsonl")
    );
}
