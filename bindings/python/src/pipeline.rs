//! The library's seven jobs. The package's Python gives each option its default.

use std::path::PathBuf;

use playalike::learning::{self, Checks, HoldOut, Modifier, Preset};
use playalike::{Error, Seconds, Source};
use playalike_cli::games;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use serde::Deserialize;

use crate::game::Game;
use crate::job::Job;
use crate::json::{self, SummaryParts, summary};
use crate::model::Model;
use crate::recordings::Recordings;

#[derive(Deserialize)]
struct Import {
    game: Option<String>,
    output: Option<PathBuf>,
    settings: Vec<String>,
    played_by: Source,
    skip_bad: bool,
    keep_names: bool,
    key: Option<PathBuf>,
    maps: Vec<PathBuf>,
    players: Vec<String>,
}

#[derive(Deserialize)]
struct Induce {
    hold_out: Vec<HoldOut>,
    seed: u64,
    checks: Checks,
}

#[derive(Deserialize)]
struct Learn {
    output: Option<PathBuf>,
    hold_out: Vec<HoldOut>,
    preset: Preset,
    modifiers: Option<Vec<String>>,
    movement: bool,
    grow: bool,
    seed: u64,
    checks: Checks,
}

#[derive(Deserialize)]
struct Calibrate {
    ticks: Option<u64>,
    seed: u64,
    checks: Checks,
}

#[derive(Deserialize)]
struct Run {
    matches: u16,
    seed: u64,
    maps: Vec<String>,
    players: Option<u16>,
    seconds: Option<Seconds>,
    rate: Option<u16>,
    crowd: bool,
    keep_recordings: bool,
    output: Option<PathBuf>,
    replace: bool,
    allow_unseen: bool,
}

#[derive(Deserialize)]
struct Judge {
    output: Option<PathBuf>,
    seed: u64,
}

/// From the files in memory, if there are any, and else from the paths.
#[pyfunction]
pub fn import_logs(
    job: &Bound<'_, Job>,
    paths: Vec<PathBuf>,
    files: Vec<(String, PyBackedBytes)>,
    options: &str,
) -> PyResult<(Recordings, SummaryParts)> {
    let Import { game, output, settings, played_by, skip_bad, keep_names, key, maps, players } =
        json::read("import_logs", options)?;
    job.get().run(job.py(), move |context| {
        let built_in = |word: String| {
            games::called(&word)
                .map(|it| &**it)
                .ok_or_else(|| Error::new(word, "no built-in game has this name"))
        };
        let game = game.map(built_in).transpose()?;
        let options = learning::ImportOptions {
            output,
            settings,
            played_by,
            skip_bad,
            keep_names,
            key,
            only_writes: false,
            game,
            maps,
            players,
        };
        let imported = match &Vec::from_iter(
            files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])),
        )[..]
        {
            [] => learning::import(&paths, options, &context.monitor)?,
            files => learning::import_bytes(files, options, &context.monitor)?,
        };
        Ok((Recordings(imported.recordings), summary(imported.summary)))
    })
}

#[pyfunction]
pub fn induce(
    job: &Bound<'_, Job>,
    recordings: Py<Recordings>,
    options: &str,
) -> PyResult<(Model, SummaryParts)> {
    let Induce { hold_out, seed, checks } = json::read("induce", options)?;
    job.get().run(job.py(), move |context| {
        let options = learning::InduceOptions { hold_out, seed, checks };
        let induced = learning::induce(recordings.get().0.clone(), options, &context.monitor)?;
        Ok((
            Model { model: induced.behavior, files: induced.files.into() },
            summary(induced.summary),
        ))
    })
}

#[pyfunction]
pub fn learn(
    job: &Bound<'_, Job>,
    behavior: Py<Model>,
    recordings: Py<Recordings>,
    options: &str,
) -> PyResult<(Model, SummaryParts)> {
    let Learn { output, hold_out, preset, modifiers, movement, grow, seed, checks } =
        json::read("learn", options)?;
    let named = |name: &String| {
        let found = Modifier::ALL.into_iter().find(|it| it.name() == name);
        found.ok_or_else(|| {
            PyValueError::new_err(format!(
                "the modifiers are {:?}, not {name:?}",
                Modifier::ALL.map(Modifier::name)
            ))
        })
    };
    let modifiers =
        modifiers.map_or(Ok(Modifier::ALL.into()), |names| names.iter().map(named).collect())?;
    job.get().run(job.py(), move |context| {
        let (game, beside) = (
            games::of(&recordings.get().0),
            Some(&behavior.get().files[..]).filter(|it| !it.is_empty()),
        );
        let options = learning::LearnOptions {
            output,
            hold_out,
            preset,
            modifiers,
            movement,
            beside,
            grow,
            seed,
            checks,
            game,
        };
        let learned = learning::learn(
            &behavior.get().model,
            recordings.get().0.clone(),
            options,
            &context.monitor,
        )?;
        Ok((Model { model: learned.model, files: learned.files.into() }, summary(learned.summary)))
    })
}

/// Gives the accuracy, and the best baseline's.
#[pyfunction]
pub fn score(
    job: &Bound<'_, Job>,
    model: Py<Model>,
    recordings: Py<Recordings>,
    checks: &str,
) -> PyResult<(Option<f64>, Option<f64>, SummaryParts)> {
    let checks = json::read("score", checks)?;
    job.get().run(job.py(), move |context| {
        let options = learning::ScoreOptions { checks, game: games::of(&recordings.get().0) };
        let score = learning::score(
            &model.get().model,
            recordings.get().0.clone(),
            options,
            &context.monitor,
        )?;
        Ok((score.next_action_accuracy, score.best_baseline, summary(score.summary)))
    })
}

#[pyfunction]
pub fn calibrate(
    job: &Bound<'_, Job>,
    game: Py<Game>,
    model: Py<Model>,
    recordings: Py<Recordings>,
    options: &str,
) -> PyResult<(Model, SummaryParts)> {
    let Calibrate { ticks, seed, checks } = json::read("calibrate", options)?;
    job.get().run(job.py(), move |context| {
        let (game, usual) = (
            game.get().open(None, model.get().path(), context)?,
            learning::CalibrateOptions::default(),
        );
        let options = learning::CalibrateOptions {
            ticks: ticks.unwrap_or(usual.ticks),
            seed,
            checks,
            ..usual
        };
        let calibrated = learning::calibrate(
            &*game,
            &model.get().model,
            recordings.get().0.clone(),
            options,
            &context.monitor,
        )?;
        Ok((model.get().with(calibrated.model), summary(calibrated.summary)))
    })
}

#[pyfunction]
pub fn run(
    job: &Bound<'_, Job>,
    game: Py<Game>,
    model: Py<Model>,
    options: &str,
) -> PyResult<(Recordings, SummaryParts)> {
    let Run {
        matches,
        seed,
        maps,
        players,
        seconds,
        rate,
        crowd,
        keep_recordings,
        output,
        replace,
        allow_unseen,
    } = json::read("run", options)?;
    let players = players.map(usize::from);
    job.get().run(job.py(), move |context| {
        let game = game.get().open(players, model.get().path(), context)?;
        let options = learning::RunOptions {
            matches,
            seed,
            maps,
            players,
            time_limit: seconds,
            rate,
            crowd,
            keep_recordings,
            output,
            replace,
            allow_unseen,
            keys: None,
        };
        let played = learning::run(&*game, &model.get().model, options, &context.monitor)?;
        Ok((Recordings(played.recordings), summary(played.summary)))
    })
}

/// Gives the AUC and the report.
#[pyfunction]
pub fn judge(
    job: &Bound<'_, Job>,
    people: Py<Recordings>,
    agents: Py<Recordings>,
    training: Option<Py<Recordings>>,
    model: Option<Py<Model>>,
    options: &str,
) -> PyResult<(Option<f64>, String, SummaryParts)> {
    let Judge { output, seed } = json::read("judge", options)?;
    job.get().run(job.py(), move |context| {
        let (training, model) =
            (training.map(|it| it.get().0.clone()), model.as_ref().map(|it| &it.get().model));
        let options = learning::JudgeOptions {
            output,
            training,
            model,
            game: games::of(&people.get().0),
            seed,
        };
        let judged = learning::judge(
            people.get().0.clone(),
            agents.get().0.clone(),
            options,
            &context.monitor,
        )?;
        Ok((judged.auc, judged.report, summary(judged.summary)))
    })
}
