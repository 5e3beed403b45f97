//! From logs to the report: what it says of synthetic players is what was planted in them.

use std::collections::BTreeMap;

use playalike_scene::recording::{Playback, Recording};
use playalike_scene::{Point, Random};
use serde_json::{Value, json};

use crate::folder::{Folder, number};
use crate::hunt::{Conventions, Frame, Habits, Hunt, REACH, SPEED, write_logs};

const NO_HABITS: Habits = Habits { passes_over: 0.0, chooses_another: 0.0, pauses: 0.0 };
const STEADY: Hunt =
    Hunt { habits: NO_HABITS, has_wall: false, frame_rate: 10.0, jitter: 0.0, slow_frames: 0.0 };

/// Writes `logs/`, and gives the play that is in them.
fn log(folder: &Folder, hunt: &Hunt, how: &Conventions, random: &mut Random) -> Vec<Vec<Frame>> {
    let matches = Vec::from_iter((0..3).map(|_| hunt.play(120, random)));
    for (name, text) in write_logs(&matches, how, random) {
        folder.write(&format!("logs/{name}"), &text);
    }
    matches
}

/// Gives each setting that a refusal asks for, and those settings.
fn import(folder: &Folder, how: &Conventions, more: &str) -> Vec<&'static str> {
    let mut command = format!(
        "import csv logs -o recordings --played-by script --set speed={SPEED} --set reach={REACH}{more}"
    );
    let mut asked = Vec::new();
    loop {
        let output = folder.command(&command).output().unwrap();
        if output.status.success() {
            return asked;
        }
        let refusal = String::from_utf8(output.stderr).unwrap();
        let answer = how
            .answers()
            .into_iter()
            .find(|(key, _)| refusal.contains(&format!("--set {key}=")) && !asked.contains(key));
        let (key, value) = answer
            .unwrap_or_else(|| panic!("{how:?} is refused without a setting to give: {refusal}"));
        command += &format!(" --set {key}={value}");
        asked.push(key);
    }
}

/// The habits in the report on a induced tree, each with its times and chances.
fn findings(folder: &Folder) -> (Value, BTreeMap<String, [f64; 2]>) {
    folder.json("new --from recordings own");
    let learned = folder.json("learn own/tree.xml recordings -o model");
    let counts = |finding: &Value| {
        (
            finding["habit"].as_str().unwrap().into(),
            ["times", "chances"].map(|key| number(&finding[key])),
        )
    };
    let found = learned["findings"].as_array().unwrap().iter().map(counts).collect();
    (learned, found)
}

#[test]
fn an_induced_tree_invents_no_habit_when_an_action_removes_its_target() {
    let folder = Folder::empty();
    log(&folder, &STEADY, &Conventions::PLAIN, &mut Random(1));
    import(&folder, &Conventions::PLAIN, " --set open_ground=true");
    let (learned, found) = findings(&folder);
    assert_eq!((found, number(&learned["unexplained"])), (BTreeMap::new(), 0.0));
}

#[test]
fn without_terrain_play_is_refused_only_if_it_goes_around_something() {
    for has_wall in [false, true] {
        let folder = Folder::empty();
        let habits = Habits { passes_over: 0.2, chooses_another: 0.3, pauses: 0.3 };
        log(&folder, &Hunt { has_wall, habits, ..STEADY }, &Conventions::PLAIN, &mut Random(2));
        import(&folder, &Conventions::PLAIN, "");
        folder.json("new --from recordings own");
        let learn = "learn own/tree.xml recordings -o model";
        if has_wall {
            let refusal = folder.error(learn);
            assert!(
                refusal.contains("players walk around something near (")
                    && refusal.contains("--allow-no-terrain")
            );
            folder.json(&format!("{learn} --allow-no-terrain"));
        } else {
            folder.json(learn);
        }
    }
}

/// The largest difference between the first match's facing as it was played and as it was imported.
fn error_of_facing(folder: &Folder, frames: &[Frame]) -> f32 {
    let recording = Recording::open(&folder.path("recordings/0.jsonl"), &mut Vec::new()).unwrap();
    let (player, mut playback) =
        (recording.header.players[0].entity, Playback::new(&recording.ticks));
    let errors = (0..recording.ticks.len()).filter_map(|tick| {
        let pose = playback.settle(tick).get(player)?.pose;
        let played = frames.iter().filter(|frame| {
            frame.player.position.distance(Point { z: 0.0, ..pose.position }) < 0.002
        });
        played
            .map(|frame| {
                ((frame.player.facing.0 - pose.facing.0 + 180.0).rem_euclid(360.0) - 180.0).abs()
            })
            .reduce(f32::min)
    });
    let mut errors = Vec::from_iter(errors);
    errors.sort_by(f32::total_cmp);
    // A row whose position is lost has a later facing beside an earlier position.
    errors[errors.len() * 98 / 100]
}

/// `SEEDS=N` tries more.
#[test]
fn logs_in_any_convention_are_refused_with_the_setting_to_give_or_give_the_planted_habits() {
    let seeds = std::env::var("SEEDS").map_or(12, |seeds| seeds.parse().unwrap());
    let mut faults = Vec::new();
    for seed in 0..seeds {
        let (folder, random) = (Folder::empty(), &mut Random(seed).fork(0));
        let [passes_over, chooses_another, pauses] = [3, 7, 12].map(|most| {
            if random.unit() < 0.35 { 0.0 } else { (1 + random.below(most)) as f64 / 20.0 }
        });
        let hunt = Hunt {
            habits: Habits { passes_over, chooses_another, pauses },
            has_wall: random.unit() < 0.4,
            frame_rate: [20.0, 30.0, 60.0][random.below(3)],
            jitter: [0.0, 0.25][random.below(2)],
            slow_frames: 0.01,
        };
        let how = Conventions::random(seed as usize, random);
        let played = log(&folder, &hunt, &how, random);
        if hunt.has_wall {
            folder.write("logs/walls.csv", &how.wall());
        }
        let asked =
            import(&folder, &how, if hunt.has_wall { "" } else { " --set open_ground=true" });
        let (learned, mut found) = findings(&folder);
        let mut take = |words: &str| {
            let own = found.extract_if(.., |habit, _| habit.contains(words));
            let [times, chances] =
                own.fold([0.0; 2], |sum, (_, counts)| [sum[0] + counts[0], sum[1] + counts[1]]);
            times / chances.max(1.0)
        };
        let mut rates = vec![
            ("passing over", passes_over, take("Players pass over “attack wolf”")),
            ("choosing another", chooses_another, take("players choose another target")),
            ("pausing", pauses, take("Players pause")),
            ("unexplained", 0.0, number(&learned["unexplained"])),
        ];
        rates
            .extend(found.iter().map(|(habit, [times, chances])| (&**habit, 0.0, times / chances)));
        println!("seed {seed}, {how:?}: asked for {asked:?}; planted and found: {rates:.3?}");
        let is_wrong = |&&(_, planted, found): &&(&str, f64, f64)| {
            (planted - found).abs() > if planted == 0.0 { 0.02 } else { 0.05 }
        };
        let about = format!(
            "seed {seed}, {} Hz, jitter {}, wall {}, {how:?}",
            hunt.frame_rate, hunt.jitter, hunt.has_wall
        );
        faults.extend(rates.iter().filter(is_wrong).map(|wrong| format!("{about}: {wrong:.3?}")));
        if how.has_facing() && error_of_facing(&folder, &played[0]) > 0.5 {
            faults.push(format!("{about}: the facing is wrong"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_induced_tree_finds_the_threshold_at_which_players_turn_to_another_job() {
    let folder = Folder::empty();
    let mut lines = vec![
        json!({ "playalike_recording": 1, "game": "mine", "map": "pit", "terrain": "open", "speed": 4, "reach": 1,
        "players": [{ "entity": 1, "name": "synthetic", "source": "script" }] }),
    ];
    for turn in 0..120 {
        let (verb, target) = if turn % 4 == 3 { ("unload", 3) } else { ("mine", 2) };
        let set = [(1, "miner"), (2, "ore"), (3, "depot")]
            .map(|(id, kind)| json!({ "id": id, "kind": kind, "pos": [0, 0] }));
        let load = json!({ "id": 1, "attrs": { "load": turn % 4 } });
        lines.push(json!({ "t": f64::from(turn) / 10.0, "set": ([&set[..], &[load]].concat()), "actions": [{ "actor": 1, "verb": verb, "target": target }] }));
    }
    folder.write(
        "recordings/m.jsonl",
        &lines.iter().map(|line| format!("{line}\n")).collect::<String>(),
    );
    assert_eq!(findings(&folder).1, BTreeMap::new());
    assert!(folder.read("own/tree.xml").contains(r#"name="mine ore" _failureIf="load >= 3""#));
}
