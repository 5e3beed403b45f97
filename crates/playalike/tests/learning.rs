#[path = "../examples/meadow/mod.rs"]
mod meadow;

use std::sync::{Arc, Mutex, OnceLock};

use meadow::Meadow;
use playalike::learning::*;
use playalike::{Error, Model, Seconds};

fn players() -> RecordingSet {
    let tables = [
        ("states.csv", include_str!("../examples/meadow/logs/states.csv")),
        ("actions.csv", include_str!("../examples/meadow/logs/actions.csv")),
        ("players.csv", include_str!("../examples/meadow/logs/players.csv")),
        ("mapping.toml", include_str!("../examples/meadow/logs/mapping.toml")),
    ];
    import_text(&tables, Default::default(), &Monitor::default()).unwrap().recordings
}

fn tree() -> Model {
    Model::from_bytes(&[("tree.xml", include_bytes!("../examples/meadow/tree.xml"))], &[]).unwrap()
}

fn learned(options: LearnOptions<'_>) -> Learned {
    learn(&tree(), players(), options, &Monitor::default()).unwrap()
}

fn cause<T>(result: Result<T, Error>) -> String {
    result.err().expect("it is refused").to_string()
}

#[test]
fn in_memory_learned_agents_come_nearer_to_held_out_players_than_the_tree_as_written() {
    let monitor = &Monitor::default();
    let model =
        learned(LearnOptions { hold_out: vec![HoldOut::Count(6)], ..Default::default() }).model;
    let scored = score(&model, players(), Default::default(), monitor).unwrap();
    assert_eq!(scored.summary.json["traces"], 6);
    assert!(scored.best_baseline.is_some() && scored.next_action_accuracy > Some(0.7));
    let [as_written, learned] = [tree(), model].map(|model| {
        let played = run(&Meadow::new(), &model, Default::default(), monitor).unwrap();
        assert!(
            played.matches.len() == 10 && played.matches.iter().all(|it| it.outcomes[0][0] > 15.0)
        );
        judge(players(), played.recordings, Default::default(), monitor).unwrap()
    });
    assert_eq!(as_written.verdict, Verdict::Distinguishable);
    assert!(learned.auc.unwrap() < as_written.auc.unwrap() - 0.15, "{}", learned.summary.text);
}

#[test]
fn what_is_written_is_what_is_given_in_memory() {
    let (folder, monitor) = (tempfile::tempdir().unwrap(), &Monitor::default());
    let in_memory = learned(Default::default());
    learned(LearnOptions { output: Some(folder.path().join("model")), ..Default::default() });
    assert!(in_memory.files.len() >= 4);
    for (name, contents) in &in_memory.files {
        assert_eq!(&std::fs::read(folder.path().join("model").join(name)).unwrap(), contents);
    }
    let options =
        RunOptions { matches: 1, output: Some(folder.path().into()), ..Default::default() };
    let played = run(&Meadow::new(), &in_memory.model, options.clone(), monitor).unwrap();
    let bytes = std::fs::read(folder.path().join("meadow-seed1-1.jsonl")).unwrap();
    let read = RecordingSet::from_bytes(&[("one", &bytes)], monitor).unwrap();
    assert_eq!(read.groups(), played.recordings.groups());
    assert!(cause(run(&Meadow::new(), &tree(), options, monitor)).contains("another model"));
}

#[test]
fn a_job_that_is_cancelled_midway_stops_there_and_writes_nothing() {
    let (folder, shared) = (tempfile::tempdir().unwrap(), Arc::new(OnceLock::<Monitor>::new()));
    let shares = Arc::new(Mutex::new(Vec::new()));
    let (own, heard) = (shared.clone(), shares.clone());
    let monitor = shared.get_or_init(|| {
        Monitor::new(move |update| {
            if let Update::Progress(_, share @ 0.01..1.0) = update {
                heard.lock().unwrap().push(share);
                own.get().unwrap().cancel();
            }
        })
    });
    let options = LearnOptions { output: Some(folder.path().join("model")), ..Default::default() };
    assert!(cause(learn(&tree(), players(), options, monitor)).contains("cancelled"));
    assert!(shares.lock().unwrap().iter().all(|&share| share < 0.34), "{shares:?}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn what_cannot_be_done_is_refused_with_its_cause() {
    let monitor = &Monitor::default();
    let again = learn(&learned(Default::default()).model, players(), Default::default(), monitor);
    assert!(cause(again).contains("has learned already"));
    let none = learn(&tree(), RecordingSet::default(), Default::default(), monitor);
    assert!(cause(none).contains("there are none"));
    assert!(cause(import(&[""; 0], Default::default(), monitor)).contains("no log"));
    for (options, words) in [
        (RunOptions { players: Some(2), ..Default::default() }, "room for 1 player, not 2"),
        (RunOptions { rate: Some(30), ..Default::default() }, "ticks at a fixed rate"),
        (RunOptions { matches: 0, ..Default::default() }, "at least 1"),
        (RunOptions { maps: vec!["medow".into()], ..Default::default() }, "did you mean `meadow`"),
        (RunOptions { time_limit: Some(Seconds(f64::NAN)), ..Default::default() }, "time limit"),
    ] {
        let refusal = cause(run(&Meadow::new(), &tree(), options, monitor));
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
fn a_tree_that_is_induced_in_memory_learns_and_plays() {
    let monitor = &Monitor::default();
    let induced = induce(players(), Default::default(), monitor).unwrap();
    let options = LearnOptions { beside: Some(&induced.files), ..Default::default() };
    let model = learn(&induced.behavior, players(), options, monitor).unwrap().model;
    let played = run(&Meadow::new(), &model, Default::default(), monitor).unwrap();
    assert!(played.matches.iter().all(|it| it.outcomes[0][0] > 15.0), "{}", played.summary.text);
}
