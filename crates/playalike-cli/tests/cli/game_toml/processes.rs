//! Games of a few lines of shell, most of which misbehave.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::Duration;

use playalike::learning::{Game, Input, Setup};
use playalike::{EntityId, Intent, Order, Outcome, Point, Value};
use playalike_external::ExternalGame;
use rustix::process::{Pid, Signal, kill_process_group};

use super::coins;
use crate::folder::Folder;

const RUN: &str = "run game.toml tree.xml --matches 1 --seconds 1";
/// Each script begins so: it starts a grandchild of ours that would outlive it, and notes both.
const PROLOGUE: &str = r#"
sleep 1000 &
echo "$$ $!" >> started
reset() { echo '{"players":[0],"set":[{"id":0,"kind":"hero","pos":[0,0]}]}'; }
answer() { case "$1" in *reset*) reset;; *) echo "$1" | sed 's/.*\("t":[0-9.]*\).*/{\1}/';; esac; }
"#;
const WELL_BEHAVED: &str = r#"while read -r line; do answer "$line"; done"#;

fn game(script: &str, settings: &str) -> Folder {
    let folder = coins();
    folder.write("game.sh", &format!("{PROLOGUE}{script}\n"));
    let command = format!("[\"sh\", \"game.sh\"]\n{settings}");
    folder.edit("game.toml", "game.toml", r#"["python3", "game.py"]"#, &command);
    folder
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let held = (0..6000).any(|_| {
        holds() || {
            std::thread::sleep(Duration::from_millis(10));
            false
        }
    });
    assert!(held, "this never held: {what}");
}

fn assert_no_process_is_left(folder: &Folder) {
    for id in folder.read("started").split_whitespace() {
        // One that is dead may wait for ever to be reaped, in a container.
        let is_dead = |stat: String| stat.contains(") Z ");
        eventually(id, || fs::read_to_string(format!("/proc/{id}/stat")).map_or(true, is_dead));
    }
}

#[test]
fn a_game_that_dies_hangs_or_talks_nonsense_is_reported_with_its_output_and_is_killed() {
    let step = |reply: &str| format!("read _; reset; read _; echo '{reply}'; wait");
    for (script, expected) in [
        ("exit 3".into(), "ended (exit status: 3) before it answered the reset of `yard`"),
        (
            "read _; reset; read _; kill -9 $$".into(),
            "SIGKILL)) before it answered the step to 0.1 s",
        ),
        ("echo 'Welcome!'; wait".into(), "its last reply: Welcome!"),
        ("yes".into(), "it is not a JSON object"),
        ("cat /dev/zero".into(), "over the limit of 64 MB"),
        ("printf '{\\377\\n'; wait".into(), "its last reply: {\u{fffd}"),
        (r#"echo '{"players":[1],"set":[]}'; wait"#.into(), "entity 1, which `set` lacks"),
        ("read _; reset; reset; wait".into(), "unknown key `players`"),
        (step(r#"{"t":0.1,"#), "write each reply on one line"),
        (step(r#"{"t":100}"#), "`t` is 100, and should be 0.1"),
        (step(r#"{"t":0.1,"action":[]}"#), "did you mean `actions`?"),
        (step(r#"{"t":0.1,"set":[{"id":4}]}"#), "entity 4 is new here"),
        (step(r#"{"t":0.1,"failed":[4]}"#), "entity 4, which is no player"),
        (
            step(r#"{"t":0.1,"actions":[{"actor":0,"verb":"a","target":4}]}"#),
            "`target` is entity 4",
        ),
        (
            step(r#"{"t":0.1,"outcomes":[{"actor":0,"values":{"scor":1}}]}"#),
            "did you mean `score`?",
        ),
        (step(r#"{"t":0.1,"outcomes":[{"actor":0,"values":{"won":"yes"}}]}"#), "must be a number"),
    ] {
        let folder =
            game(&format!("seq 100 >&2; echo 'out of coins' >&2; {script}"), "timeout = 600");
        let error = folder.error(RUN);
        assert!(error.starts_with("error: game.toml: ") && error.contains(expected), "{error}");
        assert!(error.contains("it printed: out of coins") && error.len() < 2000, "{error}");
        assert_no_process_is_left(&folder);
    }

    for script in ["trap '' TERM; wait", "yes >&2", "yes"] {
        let folder = game(script, "timeout = 2\nskip_text = true");
        let error = folder.error(RUN);
        assert!(
            error.contains("did not answer the reset") && error.contains("within 2 s"),
            "{error}"
        );
        assert_no_process_is_left(&folder);
    }
}

#[test]
fn no_process_outlives_a_run_that_ends_or_is_interrupted_or_killed() {
    let folder = game(&format!("{WELL_BEHAVED}; touch ended; wait"), "timeout = 600");
    folder.json(RUN);
    assert!(folder.path("ended").exists());
    assert_no_process_is_left(&folder);

    // TERM ends a run as Ctrl-C does, whose signal is ignored if the tests run in the background.
    for signal in [Signal::TERM, Signal::KILL] {
        let folder = game("trap '' INT TERM; touch ready; wait", "timeout = 600");
        let mut run = folder.process(RUN).process_group(0).stderr(Stdio::null()).spawn().unwrap();
        eventually("the game started", || folder.path("ready").exists());
        kill_process_group(Pid::from_child(&run), signal).unwrap();
        assert!(!run.wait().unwrap().success());
        assert_no_process_is_left(&folder);
    }
}

#[test]
fn matches_run_side_by_side_and_a_process_plays_several() {
    // No step is answered until two processes have been asked for one.
    let meeting = r#"while read -r line; do
        case "$line" in *step*) touch "met.$$"; until [ "$(ls met.* | wc -l)" -ge 2 ]; do sleep 0.01; done;; esac
        answer "$line"
    done"#;
    let six = "run game.toml tree.xml --matches 6 --seconds 1 --threads 2";
    let folder = game(meeting, "timeout = 120");
    folder.json(six);
    assert!(folder.read("started").lines().count() <= 3);

    let one_match =
        r#"for _ in 0 1 2 3 4 5 6 7 8 9 10; do read -r line && answer "$line"; done; exit 1"#;
    for (script, settings) in [(WELL_BEHAVED, "restart = true"), (one_match, "")] {
        let folder = game(script, &format!("{settings}\ntimeout = 120"));
        folder.json(six);
        assert!(folder.read("started").lines().count() >= 6);
    }
}

#[test]
fn an_engines_banner_byte_order_mark_and_line_endings_change_nothing() {
    let windows = r#"while read -r line; do printf 'Engine 4.2\r\n\357\273\277%s\r\n\r\n' "$(answer "$line")"; done"#;
    let [plain, saved] =
        [(WELL_BEHAVED, ""), (windows, "skip_text = true")].map(|(script, settings)| {
            let folder = game(script, &format!("{settings}\ntimeout = 120"));
            let text = folder.read("game.toml").replace('\n', "\r\n");
            if !settings.is_empty() {
                folder.write("game.toml", &format!("\u{feff}{text}"));
            }
            folder.json(&format!("{RUN} -o agents"));
            folder.read("agents/yard-seed1-1.jsonl")
        });
    assert_eq!(plain, saved);
}

#[test]
fn a_step_carries_intents_and_controls_there_and_back() {
    let folder = game(
        r#"read _; reset; read -r line; echo "$line" > asked
        echo '{"t":0.1,"running":[0],"controls":[{"actor":0,"values":{"steer":-0.25}}]}'
        read _; echo '{"t":0.2,"failed":[0],"over":true}'"#,
        "timeout = 120",
    );
    let game = ExternalGame::open(&folder.path("game.toml")).unwrap();
    let mut played = game.reset(&Setup::default()).unwrap();
    let entity = played.join().unwrap().entity;
    assert!(played.join().is_none());
    let mut intent = Intent::default();
    intent.movement = playalike::Movement::toward(Point::new(0.0, 9.0), Some(EntityId(3)));
    (intent.order, intent.point) =
        (Some(Order::new("cast".into(), None)), Some(Point::new(1.0, 2.0)));
    intent.args.add("spell".into(), Value::Symbol("frost".into()));
    let steer = ("steer".into(), Value::Number(-0.25));
    let inputs =
        [Input { entity, intent, controls: vec![steer, ("jump".into(), Value::Flag(true))] }];

    for outcome in [Outcome::Running, Outcome::Failed] {
        let feedback = &played.step(&inputs).unwrap().feedback[0];
        assert_eq!((feedback.outcome, &feedback.pressed[..]), (outcome, &[steer][..]));
        assert_eq!(played.is_over(), outcome == Outcome::Failed);
    }
    let expected = serde_json::json!({ "type": "step", "t": 0.1, "inputs": [{
        "actor": 0,
        "action": { "verb": "cast", "point": [1.0, 2.0], "args": { "spell": "frost" } },
        "toward": { "point": [0.0, 9.0], "target": 3, "next": [0.0, 0.4] },
        "controls": { "steer": -0.25, "jump": true },
    }] });
    assert_eq!(serde_json::from_str::<serde_json::Value>(&folder.read("asked")).unwrap(), expected);
}

#[test]
fn only_a_file_that_is_named_and_is_in_no_model_runs_its_command() {
    let folder = game(WELL_BEHAVED, "");
    folder.command("run . tree.xml").assert().code(2);
    folder.json("check game.toml tree.xml");
    folder.json("run kitchen tree.xml --matches 1 --seconds 1 --allow-unseen");
    folder.write("model.json", "{}");
    assert!(folder.error(RUN).contains("a model's folder, which never runs a command"));
    assert!(!folder.path("started").exists());
}
