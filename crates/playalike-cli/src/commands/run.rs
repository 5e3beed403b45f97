use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use playalike_kitchen::{self as kitchen, Layout, Trial};
use playalike_learn::statistics::{Spread, grouped};
use playalike_scene::recording::Source;
use playalike_scene::{Problem, Random};
use rayon::prelude::*;
use serde_json::json;

use super::Game;
use crate::console::{Console, Failure, Outcome};
use crate::files::{self, cannot_write};
use crate::inputs::{self, Spelling};
use crate::table::{Table, counted};

#[derive(clap::Args)]
pub struct Arguments {
    game: Game,
    /// A model's folder, or a tree's file to play it as written
    model: PathBuf,
    /// How many matches to play on each map
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    matches: u16,
    /// The same seed gives the same matches
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Play on this map alone; may be given again
    #[arg(long, value_name = "NAME")]
    map: Vec<String>,
    /// The folder for the recordings, where they replace those of an earlier run with the same seed
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Also write the keys, as a table that `import kitchen` reads
    #[arg(long, value_name = "FILE")]
    keys: Option<PathBuf>,
    #[command(flatten)]
    spelling: Spelling,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome, Failure> {
    let Game::Kitchen = arguments.game;
    let model = inputs::model(&arguments.model, console)?;
    if let Some(data) = model.trained_on.as_ref().filter(|data| data.game.as_str() != "kitchen") {
        return Err(Problem::new(
            &arguments.model,
            format!("the model learned `{}`, not `kitchen`", data.game),
        )
        .into());
    }
    arguments.spelling.check(&model.tree, &kitchen::vocabulary(), "the kitchen", console)?;
    let source = if model.trained_on.is_some() { Source::Agent } else { Source::Script };
    let mut layouts = kitchen::layouts()?;
    if let Some(unknown) =
        arguments.map.iter().find(|&name| layouts.iter().all(|layout| layout.name() != name))
    {
        let problem = Problem::new("--map".as_ref(), format!("the kitchen has no map `{unknown}`"));
        return Err(problem.suggest(unknown, layouts.iter().map(Layout::name)).into());
    }
    arguments.keys.iter().try_for_each(|file| check_keys_place(file, &layouts))?;
    layouts.retain(|layout| {
        arguments.map.is_empty() || arguments.map.iter().any(|name| name == layout.name())
    });
    let trials = play(&model.into(), &layouts, arguments.matches, arguments.seed, console);

    let scores = scores_by_map(&trials);
    let mut table = Table::new(
        &format!("Scores over {} on each map", counted(arguments.matches.into(), "match")),
        ["mean", "deviation"],
    );
    scores.iter().for_each(|(map, score)| {
        table.row(map, [format!("{:.0}", score.mean), format!("{:.0}", score.deviation)])
    });
    let mut text = table.to_string();
    if let Some(folder) = &arguments.output {
        record(&trials, source, &format!("seed{}", arguments.seed), folder, console)?;
        let others = inputs::recordings_in(folder)?.len().saturating_sub(trials.len());
        if others > 0 {
            let problem = Problem::new(
                folder,
                format!("it also holds {} from before this run", counted(others, "recording")),
            );
            console.warn([problem.hint("a command that is given the folder reads them all")]);
        }
        text += &format!("Wrote {} to {}\n", counted(trials.len(), "recording"), folder.display());
    }
    if let Some(file) = &arguments.keys {
        let mut contents = Vec::new();
        kitchen::write_trials(&trials, &mut contents).map_err(cannot_write(file))?;
        files::replace(file, &contents)?;
        text += &format!("Wrote the keys to {}\n", file.display());
    }
    Ok(Outcome { text, json: json!({ "matches": trials.len(), "scores": scores }) })
}

/// Only an earlier run's keys may be replaced. People's trials are not all exactly as long as ours.
fn check_keys_place(file: &Path, layouts: &[Layout]) -> Result<(), Problem> {
    let Ok(old) = std::fs::read(file) else { return Ok(()) };
    let trials = kitchen::read_trials(file, &String::from_utf8_lossy(&old), layouts);
    if old.is_empty()
        || trials
            .is_ok_and(|trials| trials.iter().all(|trial| trial.keys.len() == kitchen::MATCH_TICKS))
    {
        return Ok(());
    }
    Err(Problem::new(file, "exists and is not the keys of an earlier run, so it is left alone")
        .hint("name a new file"))
}

/// A match depends on the seed, its map and its number, and not on which others are played.
pub fn play(
    model: &playalike::Model,
    layouts: &[Layout],
    matches: u16,
    seed: u64,
    console: &Console,
) -> Vec<Trial> {
    let fixtures: Vec<_> = layouts
        .iter()
        .flat_map(|layout| (1..=matches).map(move |number| (layout, number)))
        .collect();
    console.progress("Cooking", fixtures.len(), |progress| {
        let play = |&(layout, number): &(&Layout, u16)| {
            let random = layout
                .name()
                .bytes()
                .fold(Random(seed).fork(number.into()), |random, byte| random.fork(byte.into()));
            kitchen::play(model, layout, number.to_string(), random)
        };
        fixtures.par_iter().map(play).inspect(|_| progress()).collect()
    })
}

pub fn scores_by_map(trials: &[Trial]) -> BTreeMap<String, Spread> {
    let scores =
        grouped(trials.iter().map(|trial| (trial.layout.name(), f64::from(trial.score()))));
    scores.into_iter().map(|(map, scores)| (map.into(), Spread::of(&scores))).collect()
}

pub fn record(
    trials: &[Trial],
    source: Source,
    label: &str,
    folder: &Path,
    console: &Console,
) -> Result<(), Problem> {
    console.progress("Writing recordings", trials.len(), |progress| {
        trials.par_iter().inspect(|_| progress()).try_for_each(|trial| {
            let recording =
                Trial { pair: format!("{label}-{}", trial.pair), ..trial.clone() }.record(source);
            files::replace_all(&files::plan_recordings(folder, &[recording])?)
        })
    })
}
