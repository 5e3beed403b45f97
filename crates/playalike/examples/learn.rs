//! From a game's CSV logs to a verdict on its agents. The logs are of synthetic players.
//!
//!     cargo run --release -p playalike --features learn --example learn

mod meadow;

use playalike::learning::*;
use playalike::{Error, Model};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/meadow");

fn main() -> Result<(), Error> {
    let monitor = &Monitor::new(|update| match update {
        Update::Progress(stage, 0.0) => eprintln!("{stage}"),
        Update::Warning(problem) => eprintln!("warning: {problem}"),
        _ => {}
    });
    let players = import(&[format!("{FOLDER}/logs")], Default::default(), monitor)?.recordings;

    let tree = Model::open(format!("{FOLDER}/tree.xml"), &[])?;
    let options = LearnOptions { hold_out: vec![HoldOut::Share(0.5)], ..Default::default() };
    let model = learn(&tree, players.clone(), options, monitor)?.model;
    print!("{}", score(&model, players.clone(), Default::default(), monitor)?.summary.text);

    let played = run(&meadow::Meadow::new(), &model, Default::default(), monitor)?;
    print!("{}", played.summary.text);
    let judged = judge(players, played.recordings, Default::default(), monitor)?;
    println!("Verdict, against the held-out players: {}", judged.verdict);
    Ok(())
}
