mod games;
mod teachers;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use playalike_judge::{Case, Comparison, Coverage};
use playalike_scene::Problem;
use playalike_scene::recording::{Recording, Source};
use playalike_tree::TrainedOn;
use serde_json::json;

use super::learn::hold_out;
use crate::console::{Console, Failure, Outcome};
use crate::report::is_titled;
use crate::report::judge::{JudgeReport, TITLE};
use crate::shelf::{Shelf, Tolerance, tell_of_skipped};
use crate::table::counted;
use crate::vetting::Vetting;
use crate::{files, inputs};
pub use games::own_statistics;

#[derive(clap::Args)]
pub struct Arguments {
    /// Recordings of people, or folders of them
    #[arg(long, required = true, num_args = 1.., value_name = "PATHS")]
    people: Vec<PathBuf>,
    /// Recordings of the agents, or folders of them
    #[arg(long, required = true, num_args = 1.., value_name = "PATHS")]
    agents: Vec<PathBuf>,
    /// What the agents learned from, which they must not copy [default: the people]
    #[arg(long, num_args = 1.., value_name = "PATHS")]
    training: Vec<PathBuf>,
    /// The agents' model, which says whom they learned from and who was held out [default: what their recordings say]
    #[arg(long, value_name = "MODEL")]
    model: Option<PathBuf>,
    /// Write a report, as one HTML file
    #[arg(short = 'o', long, alias = "output", value_name = "FILE")]
    report: Option<PathBuf>,
    /// Draws the folds, the permutations and the controls
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    tolerance: Tolerance,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome, Failure> {
    arguments.report.as_deref().map(check_place).transpose()?;
    let mut skipped = 0;
    let mut read = |paths, vetting: Option<Vetting>| {
        let mut shelf = Shelf::open_whole(paths, arguments.tolerance, console)?.of_one_game()?;
        vetting.iter().try_for_each(|vetting| vetting.apply(&mut shelf, None, console))?;
        skipped += shelf.skipped;
        Ok::<_, Failure>(shelf.into_recordings())
    };
    let mut people = read(&arguments.people, Some(Vetting::FOR_JUDGING))?;
    // Agents that play the same match again and again are to be caught at it.
    let agents = read(&arguments.agents, None)?;
    let mut training = read(&arguments.training, Some(Vetting::FOR_JUDGING))?;
    check_apart(&people, &agents)?;
    let teachers = match &arguments.model {
        Some(path) => Some(
            inputs::model(path, console)?.trained_on().map(TrainedOn::teachers).unwrap_or_default(),
        ),
        None => teachers::noted_in(&agents),
    };
    let left_out =
        teachers.as_ref().map(|teachers| teachers::hold_out(teachers, &mut people, &mut training));
    let left_out = left_out.unwrap_or_default();
    let overlap = teachers::overlap(teachers.as_ref(), &people, &training);
    let leniency = teachers::leniency(&overlap, teachers.as_ref(), &training);
    let case = Case {
        training: training.iter().collect(),
        overlap,
        own_statistics: Some(&own_statistics),
        seed: arguments.seed,
        ..Case::new(&people, &agents)
    };
    let comparison = case.compare()?;
    console.warn(warnings(&comparison.coverage).into_iter().chain(leniency));
    let judgement =
        console.progress("Judging", Comparison::STEPS, |progress| comparison.judge(progress));

    let mut report = JudgeReport::of(&judgement);
    report
        .data
        .extend(hold_out::tell_of_teachers(left_out.len()).map(|sentence| format!(" {sentence}")));
    let mut text = report.text();
    report.data.extend(tell_of_skipped(skipped).map(|sentence| format!(" {sentence}")));
    if let Some(file) = &arguments.report {
        files::replace(file, report.html(file)?.as_bytes())?;
        text += &format!("\nThe report is {}\n", file.display());
    }
    let mut json = json!(judgement);
    if !left_out.is_empty() {
        json["teachers_left_out"] = json!(left_out);
    }
    Ok(Outcome { text, json }.skipping(skipped))
}

/// Only an earlier judgement may be replaced.
fn check_place(file: &Path) -> Result<(), Problem> {
    let is_other = |old: Vec<u8>| !old.is_empty() && !is_titled(&old, TITLE);
    let cause = if file.is_dir() || file.to_string_lossy().ends_with(std::path::is_separator) {
        "this is a folder, and the report is one file"
    } else if file.exists() && (!file.is_file() || std::fs::read(file).map_or(true, is_other)) {
        "exists and is not a judge's report, so it is left alone"
    } else {
        return Ok(());
    };
    Err(Problem::new(file, cause).hint("name a new file, such as judged.html"))
}

/// A file may be on both sides only if people and agents played in it together.
fn check_apart(people: &[Recording], agents: &[Recording]) -> Result<(), Problem> {
    let place = |recording: &Recording| Path::new(&recording.name).canonicalize().ok();
    let is_mixed = |recording: &Recording| {
        let players = recording.header.players.iter();
        BTreeSet::from_iter(players.map(|player| player.source == Source::Person)).len() > 1
    };
    let places = BTreeSet::from_iter(people.iter().filter_map(place));
    let mut alike = agents.iter().filter(|recording| !is_mixed(recording));
    match alike.find(|recording| place(recording).is_some_and(|file| places.contains(&file))) {
        Some(twice) => {
            Err(Problem::new(twice.name.as_ref(), "this is among both the people and the agents")
                .hint("`playalike run GAME MODEL -o DIR` records agents"))
        }
        None => Ok(()),
    }
}

fn warnings(coverage: &Coverage) -> Vec<Problem> {
    let mut warnings = Vec::new();
    let mut warn = |place: &str, cause: String| warnings.push(Problem::new(place.as_ref(), cause));
    for map in &coverage.maps_left_out {
        warn("judge", format!("only one side played the map `{map}`, so it is left out"));
    }
    for control in &coverage.controls_left_out {
        warn("judge", format!("only one side recorded the control `{control}`, so it is left out"));
    }
    if coverage.short_traces > 0 {
        let traces = counted(coverage.short_traces, "trace");
        warn("judge", format!("play of under ten seconds is left out: {traces}"));
    }
    if coverage.people.synthetic_traces > 0 {
        let traces = counted(coverage.people.synthetic_traces, "trace");
        warn("--people", format!("these are not all real people: synthetic players made {traces}"));
    }
    if let persons @ 1.. = coverage.agents.traces - coverage.agents.synthetic_traces {
        warn(
            "--agents",
            format!("these are not all agents: people made {}", counted(persons, "trace")),
        );
    }
    warnings
}
