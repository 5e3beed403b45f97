//! Logs in the shapes that studios write, imported as they came.

use playalike_scene::recording::Recording;
use playalike_scene::{EntityId, Value};
use serde_json::json;

use crate::folder::Folder;
use crate::import_cases::{PHYSICS, recordings};

fn import(case: &str, inputs: &str) -> Recording {
    let folder = Folder::case(case);
    folder.json(&format!("import csv {inputs} -o out"));
    recordings(&folder).remove(0)
}

/// The positions that are set for the first player.
fn path(recording: &Recording) -> Vec<[f32; 2]> {
    let player = recording.header.players[0].entity;
    let changes = recording.ticks.iter().flat_map(|tick| &tick.set).filter(|it| it.id == player);
    changes.filter_map(|it| it.position).map(|at| [at.x, at.y]).collect()
}

fn times(recording: &Recording) -> Vec<f64> {
    recording.ticks.iter().map(|tick| tick.time.0).collect()
}

#[test]
fn one_player_needs_no_id() {
    let recording = import("one-player-no-id", "movement.csv actions.csv");
    assert_eq!((recording.header.players.len(), recording.action_count()), (1, 1));
    assert_eq!(path(&recording).len(), 8);
}

#[test]
fn positions_alone_are_a_recording() {
    assert_eq!(path(&import("movement-only", "states.csv players.csv"))[7], [2.1, 1.4]);
}

#[test]
fn keys_beside_states_are_controls() {
    let recording = import("keys-beside-states", "log.csv");
    assert_eq!(recording.ticks[1].controls[0].values.get("fire".into()), Value::Number(1.0));
    assert_eq!(recording.ticks, import("keys-beside-states", "log.csv works.toml").ticks);
}

#[test]
fn a_pair_of_columns_is_a_player() {
    let recording = import("column-pair-per-player", "tracking.csv");
    assert_eq!((recording.header.players.len(), recording.ticks.len()), (2, 8));
}

#[test]
fn a_json_array_is_a_table() {
    assert_eq!(path(&import("json-replay", "replay.json")), [[0.0, 0.0], [1.0, 0.0], [2.0, 0.0]]);
}

#[test]
fn godots_name_for_a_position_is_known() {
    assert_eq!(path(&import("godot-global-position", "in"))[1], [1.4, 5.0]);
}

#[test]
fn an_unquoted_vector_is_one_cell_and_unquoted_decimal_commas_are_named_by_line() {
    assert_eq!(path(&import("rows-wider-than-header", "vector.csv")).len(), 8);
    let error = Folder::case("rows-wider-than-header").error("import csv commas.csv -o out");
    assert!(error.contains("commas.csv:2: ") && error.contains("7 cells"), "{error}");
}

#[test]
fn a_cut_off_last_row_is_counted_and_another_bad_row_stops_the_import_unless_skipped() {
    let folder = Folder::case("one-bad-row-refuses-all");
    let printed = folder.command(&format!("import csv in {PHYSICS}")).output().unwrap();
    assert!(String::from_utf8_lossy(&printed.stdout).contains("cut off"), "{printed:?}");
    assert_eq!(recordings(&folder)[0].ticks.len(), 12);

    let line =
        folder.edit("in/states.csv", "in/states.csv", "0.5,1,player,3.0", "0.5,1,player,far");
    let error = folder.error("import csv in -o again");
    assert!(
        error.contains(&format!("states.csv:{line}: ")) && error.contains("--skip-bad"),
        "{error}"
    );
    assert_eq!(folder.json("import csv in -o again --skip-bad")["recordings"], 1);
}

#[test]
fn a_span_of_time_is_kept_or_dropped() {
    let folder = Folder::case("cut-a-bad-take");
    folder.json("cut play.jsonl --from 2 -o out");
    let kept = recordings(&folder).remove(0);
    assert_eq!((kept.ticks.len(), kept.action_count()), (2, 1));
    assert!(kept.ticks[0].set.iter().any(|it| it.id == EntityId(2) && it.kind.is_some()));

    let folder = Folder::case("cut-a-bad-take");
    folder.json("cut play.jsonl --from 0.5 --to 1.5 --drop -o out");
    assert_eq!(Vec::from_iter(recordings(&folder).iter().map(times)), [vec![2.0, 3.0], vec![0.0]]);
}

#[test]
fn importing_into_the_same_folder_adds_only_what_is_new() {
    let folder = Folder::case("sessions-merged");
    for (session, number) in [("monday", 1), ("tuesday", 2)] {
        for table in ["states", "actions"] {
            let text = folder.read(&format!("in/{table}{number}.csv"));
            folder.write(&format!("logs/{session}/{table}.csv"), &text);
        }
    }
    let new =
        |logs: &str| folder.json(&format!("import csv {logs} {PHYSICS}"))["new_recordings"].clone();
    assert_eq!(new("logs/monday"), 1);
    let first = recordings(&folder);
    assert_eq!(
        [new("logs/monday"), new("logs"), new("logs/tuesday")],
        [0, 1, 0].map(|it| json!(it))
    );
    assert_eq!(recordings(&folder).len(), 2);
    assert!(recordings(&folder).iter().any(|it| it.ticks == first[0].ticks));

    // A log that has grown is no new match.
    let states = folder.read("logs/monday/states.csv");
    let (_, rest) = states.lines().last().unwrap().split_once(',').unwrap();
    folder.write("logs/monday/states.csv", &format!("{states}3.0,{rest}\n"));
    assert!(folder.error(&format!("import csv logs/monday {PHYSICS}")).contains("match.jsonl"));
}

#[test]
fn the_preview_draws_each_map_and_keeps_users_text_as_text() {
    let folder = Folder::case("scene-change");
    folder.write("in/states.csv", &folder.read("in/states.csv").replace("Cave", "<i>Cave"));
    folder.json(&format!("import csv in {PHYSICS}"));
    let page = folder.read("out/preview.html");
    assert_eq!(page.matches("<svg").count(), 2);
    assert!(page.contains("Forest") && page.contains("Cave") && !page.contains("<i>Cave"));
}

#[test]
fn parquet_goes_there_and_back() {
    let folder = Folder::case("godot-global-position");
    folder.json(&format!("import csv in {PHYSICS}"));
    folder.json("export parquet out -o tables");
    assert!(folder.files("tables")["states.parquet"].starts_with(b"PAR1"));
    folder.json("import parquet tables -o back");
    let name = folder.files("back").into_keys().find(|name| name.ends_with(".jsonl")).unwrap();
    let back = Recording::open(&folder.path("back").join(name), &mut Vec::new()).unwrap();
    assert_eq!(back.ticks, recordings(&folder)[0].ticks);
}

#[test]
fn a_damaged_parquet_file_is_named_without_a_panic() {
    let folder = Folder::case("godot-global-position");
    folder.json(&format!("import csv in {PHYSICS}"));
    folder.json("export parquet out -o tables");
    let (whole, mut refused) = (folder.files("tables")["states.parquet"].clone(), 0);
    for place in (4..whole.len()).step_by(whole.len() / 40) {
        let mut damaged = whole.clone();
        damaged[place] ^= 0x5f;
        std::fs::write(folder.path("tables/states.parquet"), damaged).unwrap();
        let output = folder.command(&format!("import parquet tables -o {place}")).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stderr);
        assert!(
            matches!(output.status.code(), Some(0 | 1)) && !printed.contains("panicked"),
            "{printed}"
        );
        refused += usize::from(printed.contains("states.parquet"));
    }
    assert!(refused > 10, "{refused}");
}

#[test]
fn a_later_import_reads_its_columns_as_the_first_did() {
    let folder = Folder::case("movement-only");
    folder.write(
        "swapped.toml",
        "[[table]]\nfiles = ['states.csv']\ncolumns.x = 'y'\ncolumns.y = 'x'\n",
    );
    folder.write("later/states.csv", &folder.read("states.csv").replace(",0.3,", ",0.25,"));
    folder.json("import csv states.csv swapped.toml -o out");
    folder.json("import csv later -o out");
    assert_eq!(Vec::from_iter(recordings(&folder).iter().map(|it| path(it)[7])), [[1.4, 2.1]; 2]);
}

#[test]
fn a_session_of_json_tells_that_a_bot_played_its_frames() {
    let folder = Folder::case("json-replay");
    let frames = folder.read("replay.json").replace("\"id\": 1, ", "");
    folder.write(
        "replay.json",
        &format!(r#"{{"playerId": "ann", "isBot": true, "frames": {frames}}}"#),
    );
    folder.json("import json replay.json -o out");
    assert_eq!(recordings(&folder)[0].header.players[0].source, playalike::Source::Script);
}
