//! Bad recordings, kills and full disks.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use playalike::{Entity, EntityId, Level, Pose, Recorder, Scene, Seconds, Source, Terrain};
use playalike_scene::Random;
use playalike_scene::recording::Recording;

use crate::folder::Folder;

#[test]
fn one_bad_recording_stops_the_run_unless_it_is_skipped_and_then_it_is_counted() {
    let folder = Folder::kitchen();
    folder.json("learn k/tree.xml unseen --no-movement -o model");
    let before = folder.files("model");
    let line =
        folder.edit("seen/cramped_room-1.jsonl", "unseen/bad.jsonl", "\"verb\"", "\"verbs\"");
    assert_eq!(
        folder.error("learn k/tree.xml unseen -o model"),
        format!(
            "error: unseen/bad.jsonl:{line}: unknown key `verbs`\n  help: did you mean `verb`?\n"
        )
    );
    assert!(folder.files("model") == before);
    for command in [
        "learn k/tree.xml unseen --no-movement -o model",
        "learn k/contexts.toml unseen -o clone",
        "score model unseen",
        "judge --people seen --agents unseen -o judged.html",
        "cut unseen --at serve -o episodes",
        "export csv unseen -o tables",
    ] {
        assert!(folder.error(command).starts_with("error: unseen/bad.jsonl"), "{command}");
        let json = folder.json(&format!("{command} --skip-bad"));
        assert_eq!(json["skipped_recordings"], 1, "{command}");
        assert_eq!(json["warnings"][0]["line"], line, "{command}");
    }
    assert!(folder.files("model")["model.json"] == before["model.json"]);
    for report in ["model/report.html", "clone/report.html", "judged.html"] {
        assert!(folder.read(report).contains("Left out: 1 recording that could not be read."));
    }
    folder.error("learn k/tree.xml unseen/bad.jsonl --skip-bad -o model");
}

#[test]
fn a_model_can_be_learned_into_the_folder_that_the_shell_is_in() {
    let folder = Folder::kitchen();
    folder.json("learn k/tree.xml unseen -o model");
    folder.write("model/notes.txt", "mine");
    let mut learn = folder.command("learn ../k/tree-b.xml ../unseen --no-movement -o .");
    learn.current_dir(folder.path("model")).assert().success();
    folder.json("learn k/tree-b.xml unseen --no-movement -o other");
    folder.write("other/notes.txt", "mine");
    let [mut within, mut whole] = ["model", "other"].map(|name| folder.files(name));
    // It names the recordings by their paths.
    assert!(within.remove("report.html").is_some() && whole.remove("report.html").is_some());
    assert!(within == whole);
}

#[test]
fn a_later_releases_model_or_one_with_bad_dials_is_not_replaced() {
    let folder = Folder::kitchen();
    for (name, text, error) in [
        ("model.json", r#"{"playalike_model": 99}"#, ": the model has format version 99"),
        ("dials.json", r#"{"humaness": 1}"#, ":1: unknown key `humaness`"),
    ] {
        folder.write("model/model.json", r#"{"playalike_model": 1}"#);
        folder.write(&format!("model/{name}"), text);
        let before = folder.files("model");
        let message = folder.error("learn k/tree.xml unseen -o model");
        assert!(message.starts_with(&format!("error: model/{name}{error}")), "{message}");
        assert!(folder.files("model") == before);
    }
}

fn kill_after(command: &mut Command, wait: Duration) {
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    std::thread::sleep(wait);
    child.kill().unwrap();
    child.wait().unwrap();
}

/// Half of them are near the end, where the files are written.
fn moments(whole: Duration) -> impl Iterator<Item = Duration> {
    let mut random = Random(1);
    let share = move |turn| if turn % 2 == 0 { random.unit() } else { 0.8 + 0.3 * random.unit() };
    (0..12).map(share).map(move |share| whole.mul_f64(share))
}

#[test]
fn a_killed_learn_leaves_the_old_model_or_the_new_one_whole() {
    let (folder, learn) = (Folder::kitchen(), "learn k/tree-b.xml seen --no-movement -o model");
    folder.json("learn k/tree.xml unseen --no-movement -o model");
    folder.json("tune model --humanness 0.5");
    let (old, started) = (folder.files("model"), Instant::now());
    folder.json(learn);
    let (duration, new) = (started.elapsed(), folder.files("model"));
    for moment in moments(duration) {
        for (name, bytes) in &old {
            std::fs::write(folder.path("model").join(name), bytes).unwrap();
        }
        kill_after(&mut folder.process(learn), moment);
        assert!([&old, &new].contains(&&folder.files("model")));
    }
}

fn folder_with_keys() -> Folder {
    let folder = Folder::empty();
    let rows = (1..=20).map(|pair| format!("cramped_room,{pair},{0},{0}\n", "NESWI".repeat(40)));
    folder.write("keys.csv", &format!("layout,pair,keys0,keys1\n{}", String::from_iter(rows)));
    folder
}

#[test]
fn a_killed_import_leaves_only_whole_recordings_and_can_be_run_again() {
    let (folder, started) = (folder_with_keys(), Instant::now());
    folder.json("import kitchen keys.csv -o whole");
    let (duration, whole) = (started.elapsed(), folder.files("whole"));
    for (moment, turn) in moments(duration).zip(0..) {
        let import = format!("import kitchen keys.csv -o {turn}");
        kill_after(&mut folder.process(&import), moment);
        // It would refuse to go on over a file that differs.
        folder.json(&import);
        for (name, bytes) in &whole {
            assert!(std::fs::read(folder.path(&format!("{turn}/{name}"))).unwrap() == *bytes);
        }
    }
}

/// The same command, for which no file can grow beyond some kilobytes.
#[cfg(unix)]
fn on_a_full_disk(command: Command) -> Command {
    let mut limited = Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -S -f 16; exec \"$@\"", "sh"]);
    limited.arg(command.get_program()).args(command.get_args());
    limited.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    limited.current_dir(command.get_current_dir().unwrap());
    limited
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_named_and_leaves_what_was_there() {
    let (kitchen, keys) = (Folder::kitchen(), folder_with_keys());
    kitchen.json("learn k/tree.xml unseen --no-movement -o model");
    let before = kitchen.files("model");
    for (folder, command, place) in [
        (&kitchen, "learn k/tree-b.xml seen --no-movement -o model", "model"),
        (&keys, "import kitchen keys.csv -o new", "new/cramped_room-1.jsonl"),
    ] {
        let output = on_a_full_disk(folder.process(command)).output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(error.starts_with(&format!("error: {place}: cannot be written")), "{error}");
        assert_eq!(output.status.code(), Some(1));
    }
    assert!(kitchen.files("model") == before && !keys.path("new").exists());
}

/// The test that is running, again, as a game that records in the folder.
fn game(folder: &Folder) -> Command {
    let mut game = Command::new(std::env::current_exe().unwrap());
    game.args(["--exact", std::thread::current().name().unwrap()]);
    game.env("AS_A_GAME", "1").current_dir(folder.path(""));
    game
}

/// If this process is such a game: plays, calls `on_error` for each failure, and exits.
fn play_if_a_game(ticks: u32, on_error: impl Fn()) {
    if std::env::var_os("AS_A_GAME").is_none() {
        return;
    }
    let (level, hero) = (Level::new("field".into(), Terrain::Open, 1.0), EntityId(0));
    let mut recorder = Recorder::create("match.jsonl", "walk", &level, 4.0).unwrap();
    recorder.player(hero, "synthetic", None, Source::Script).unwrap();
    let mut scene = Scene::default();
    scene.insert(Entity::new(hero, "hero".into(), Pose::default()));
    for tick in 0..ticks {
        scene.get_mut(hero).unwrap().pose.position.x = tick as f32;
        recorder.tick(Seconds(f64::from(tick) / 1000.0), &scene).unwrap_or_else(|_| on_error());
    }
    std::process::exit(recorder.finish().is_err().into());
}

/// Gives the number of ticks.
fn assert_opens_without_a_gap(folder: &Folder) -> usize {
    let mut warnings = Vec::new();
    let recording = Recording::open(&folder.path("match.jsonl"), &mut warnings).unwrap();
    let places = recording
        .ticks
        .iter()
        .map(|tick| tick.set.iter().next().unwrap().position.unwrap().x as usize);
    assert!(recording.ticks.len() > 100 && places.eq(0..recording.ticks.len()));
    assert!(warnings.iter().all(|it| it.cause.starts_with("the recording is cut off here")));
    recording.ticks.len()
}

#[test]
fn a_killed_games_recording_opens() {
    play_if_a_game(1_000_000, || ());
    for wait in moments(Duration::from_millis(20)) {
        let folder = Folder::empty();
        let mut game = game(&folder).stdout(Stdio::null()).spawn().unwrap();
        while folder.path("match.jsonl").metadata().map_or(0, |file| file.len()) < 20_000 {
            assert!(game.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(1));
        }
        std::thread::sleep(wait);
        game.kill().unwrap();
        game.wait().unwrap();
        assert_opens_without_a_gap(&folder);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_recording_stays_readable_when_the_disk_fills_and_is_freed_again() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    play_if_a_game(2000, || {
        let maximum = getrlimit(Resource::Fsize).maximum;
        setrlimit(Resource::Fsize, Rlimit { current: maximum, maximum }).unwrap();
    });
    let folder = Folder::empty();
    assert_eq!(on_a_full_disk(game(&folder)).output().unwrap().status.code(), Some(1));
    assert!(assert_opens_without_a_gap(&folder) < 2000);
}
