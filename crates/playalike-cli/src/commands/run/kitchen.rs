use std::path::{Path, PathBuf};

use playalike::AnyModel;
use playalike_kitchen::{self as kitchen, Layout};
use playalike_scene::Problem;
use playalike_scene::recording::Source;
use serde_json::json;

use super::BuiltInGame;
use crate::console::{Console, Failure, Outcome};
use crate::files::{self, cannot_write};
use crate::spelling::Spelling;
use crate::table::{Table, counted, precise_percent};
use crate::{inputs, matches};

#[derive(clap::Args)]
pub struct Arguments {
    game: BuiltInGame,
    /// A model's folder, or a behavior's file to play it as written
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
    let BuiltInGame::Kitchen = arguments.game;
    let model = inputs::model(&arguments.model, console)?;
    if let Some(data) = model.trained_on().filter(|data| data.game.as_str() != "kitchen") {
        return Err(Problem::new(
            &arguments.model,
            format!("the model learned `{}`, not `kitchen`", data.game),
        )
        .into());
    }
    let source = if model.trained_on().is_some() { Source::Agent } else { Source::Script };
    let mut layouts = kitchen::layouts()?;
    arguments.spelling.check(&model, &kitchen::vocabulary(&layouts), "the kitchen", console)?;
    if let AnyModel::Contexts(model) = &model {
        check_contexts(model, console)?;
    }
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
    let played = matches::play(&model, &layouts, arguments.matches, arguments.seed, console);

    let scores = matches::scores(&played);
    let scripted = matches!(model, AnyModel::Contexts(_)).then(|| matches::scripted(&played));
    let mut table = Table::new(
        &format!("Scores over {} on each map", counted(arguments.matches.into(), "match")),
        ["mean", "deviation"]
            .into_iter()
            .chain(scripted.iter().flat_map(|_| ["scripted ticks", "scripted actions"])),
    );
    for (map, score) in &scores {
        let shares = scripted
            .iter()
            .flat_map(|by_map| [by_map[map].ticks, by_map[map].actions].map(precise_percent));
        table.row(
            map,
            [format!("{:.0}", score.mean), format!("{:.0}", score.deviation)]
                .into_iter()
                .chain(shares),
        );
    }
    let mut text = table.to_string();
    if let Some(folder) = &arguments.output {
        matches::record(
            &played.iter().collect::<Vec<_>>(),
            source,
            &format!("seed{}", arguments.seed),
            folder,
            console,
        )?;
        let others = inputs::recordings_in(folder)?.len().saturating_sub(played.len());
        if others > 0 {
            let problem = Problem::new(
                folder,
                format!("it also holds {} from before this run", counted(others, "recording")),
            );
            console.warn([problem.hint("a command that is given the folder reads them all")]);
        }
        text += &format!("Wrote {} to {}\n", counted(played.len(), "recording"), folder.display());
    }
    if let Some(file) = &arguments.keys {
        let mut contents = Vec::new();
        let trials: Vec<_> = played.iter().map(|played| played.trial.clone()).collect();
        kitchen::write_trials(&trials, &mut contents).map_err(cannot_write(file))?;
        files::replace(file, &contents)?;
        text += &format!("Wrote the keys to {}\n", file.display());
    }
    Ok(Outcome {
        text,
        json: json!({ "matches": played.len(), "scores": scores, "scripted": scripted }),
    })
}

fn check_contexts(model: &playalike_context::Model, console: &Console) -> Result<(), Problem> {
    let behavior = &model.behavior;
    if model.trained_on.is_none() && !behavior.networks.is_empty() {
        let problem = Problem::new(
            &behavior.file,
            "its networks have learned nothing, so only its scripts play",
        );
        console.warn([problem.hint("name the folder that `playalike learn` wrote")]);
    }
    match behavior.routines().find(|(name, _)| !kitchen::ROUTINES.contains(&name.as_str())) {
        Some((name, context)) => {
            let problem = Problem::at(
                &behavior.file,
                context.line,
                format!("the kitchen has no routine `{name}`"),
            );
            Err(problem.suggest(name.as_str(), kitchen::ROUTINES))
        }
        None => Ok(()),
    }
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
