//! What users stored with a release must open in every later one. The files in `format-1` were
//! written by the first release, and must never be written again. Only the `.txt` files, which
//! hold how the saved agents play on, may change along with a corrected result.

use std::fs;
use std::path::{Path, PathBuf};

use playalike::{Agent, Level, Model, Movement, Outcome, Seconds};
use playalike_quake::Teacher;
use playalike_scene::recording::{Playback, Recording};

use crate::folder::Folder;

const SAVED_BEFORE_TICK: usize = 100;

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format-1").join(name)
}

/// A line for each of the recording's later scenes, in which the agent's orders are all carried out.
fn play_on(agent: &mut Agent) -> String {
    let recording = Recording::open(&stored("match.jsonl"), &mut Vec::new()).unwrap();
    let level = Level::new(recording.header.map, recording.header.terrain.clone().unwrap(), 1.0);
    let mut playback = Playback::new(&recording.ticks);
    let line = |index| {
        let intent = agent.tick(&level, playback.settle(index), Seconds(0.15), Outcome::Done);
        let movement = match intent.movement {
            Movement::Toward { point, .. } => format!("toward {} {}", point.x, point.y),
            Movement::Along { direction, .. } => format!("along {}", direction.0),
            Movement::Aside => "aside".into(),
            _ => "stay".into(),
        };
        let order = intent.order.map(|it| format!(", {} {:?}", it.verb, it.target.map(|id| id.0)));
        let controls = agent.controls().map(|(name, value)| format!(", {name} {value}"));
        format!("{movement}{}\n", String::from_iter(order.into_iter().chain(controls)))
    };
    (SAVED_BEFORE_TICK..recording.ticks.len()).map(line).collect()
}

#[test]
fn a_recording_of_format_1_opens_whole() {
    let mut warnings = Vec::new();
    let recording = Recording::open(&stored("match.jsonl"), &mut warnings).unwrap();
    assert_eq!((recording.ticks.len(), recording.action_count(), warnings.len()), (200, 35, 0));
}

#[test]
fn models_and_saved_agents_of_format_1_open_and_play_on_as_they_did() {
    for method in ["tree", "contexts"] {
        let model = Model::open(stored(method), &[]).unwrap();
        assert_eq!(model.warnings(), [], "{method}");
        let mut agent =
            model.restore(&fs::read(stored(&format!("{method}.agent"))).unwrap()).unwrap();
        let expected = fs::read_to_string(stored(&format!("{method}.txt"))).unwrap();
        assert_eq!(play_on(&mut agent), expected, "{method}");
    }
    assert_eq!(Model::open(stored("tree"), &[]).unwrap().dials().humanness, 0.9);
    assert!(!Teacher::read(&stored("teacher.json")).unwrap().trails.is_empty());
}

#[test]
fn a_file_from_a_later_release_is_refused_by_its_name_and_version() {
    let folder = Folder::empty();
    for (name, stamp, input, place) in [
        ("match.jsonl", "\"playalike_recording\":", "match.jsonl", "match.jsonl:1: the recording"),
        ("tree/model.json", "\"playalike_model\": ", "tree", "tree/model.json: the model"),
        (
            "contexts/model.json",
            "\"playalike_model\": ",
            "contexts",
            "contexts/model.json: the model",
        ),
    ] {
        let text = fs::read_to_string(stored(name)).unwrap();
        folder.write(name, &text.replace(&format!("{stamp}1"), &format!("\"new\": 0, {stamp}99")));
        let error = folder.error(&format!("check {input}"));
        assert!(
            error.starts_with(&format!(
                "error: {place} has format version 99, and this release reads"
            )),
            "{error}"
        );
    }
}

#[test]
fn a_teacher_from_a_later_release_is_refused_by_its_version() {
    let folder = Folder::empty();
    folder.write(Teacher::FILE, r#"{"playalike_quake_teacher": 99, "new": 0}"#);
    let problem = Teacher::read(&folder.path(Teacher::FILE)).unwrap_err();
    assert_eq!(problem.cause, "the teacher has format version 99, and this release reads 2");
}
