use std::path::Path;

use playalike::AnyModel;
use playalike_kitchen::{self as kitchen, Layout};
use playalike_scene::Problem;
use playalike_tree::movement::Ground;
use serde_json::json;

use super::Arguments;
use super::destination::Destination;
use crate::console::{Console, Failure, Outcome};
use crate::files;
use crate::matches;
use crate::table::{Table, counted, precise_percent};

pub fn run(arguments: &Arguments, model: &AnyModel, console: &Console) -> Result<Outcome, Failure> {
    let mut layouts = kitchen::layouts()?;
    arguments.spelling.check(model, &kitchen::vocabulary(&layouts), "the kitchen", console)?;
    super::check_contexts(model, "the kitchen", &kitchen::ROUTINES, console)?;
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
    let learned_movement = super::check_movement(model, &arguments.model, Ground::Grid, console);
    let destination = arguments.output.as_deref().map(|folder| Destination::new(folder, arguments));
    let label = format!("seed{}", arguments.seed);
    let names = |layout: &Layout| {
        Vec::from_iter(
            (1..=arguments.matches).map(|number| format!("{}-{label}-{number}", layout.name())),
        )
    };
    destination
        .iter()
        .try_for_each(|destination| destination.check(layouts.iter().flat_map(names)))?;
    let played = matches::play(model, &layouts, arguments.matches, arguments.seed, console);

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
    if let Some(destination) = &destination {
        let all = Vec::from_iter(&played);
        matches::record(&all, model, &label, |recording| destination.write(recording), console)?;
        text += &super::wrote(played.len(), destination.folder, console)?;
    }
    if let Some(file) = &arguments.keys {
        let mut contents = Vec::new();
        let trials: Vec<_> = played.iter().map(|played| played.trial.clone()).collect();
        kitchen::write_trials(&trials, &mut contents).map_err(Problem::cannot_write(file))?;
        files::replace(file, &contents)?;
        text += &format!("Wrote the keys to {}\n", file.display());
    }
    Ok(Outcome {
        text,
        json: json!({ "matches": played.len(), "scores": scores, "scripted": scripted, "learned_movement": learned_movement }),
    })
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
