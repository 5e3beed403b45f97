mod selection;
mod teachers;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use playalike_agent::{Error, Model};
use playalike_game::Game;
use playalike_judge::{Comparison, DataUsed, JudgeInput, Verdict};
use playalike_output::table::counted;
use playalike_output::{Monitor, Summary, files, tell_of_skipped};
use playalike_report::is_titled;
use playalike_report::judge::{JudgeReport, TITLE};
use playalike_scene::Problem;
use playalike_scene::recording::{Recording, Source};
use serde_json::json;

use crate::hold_out;
use crate::recording_set::RecordingSet;
use crate::vetting::Checks;

/// How to [`judge`].
#[derive(Clone)]
pub struct JudgeOptions<'a> {
    /// A file for the report. Only an earlier judgement is replaced.
    pub output: Option<PathBuf>,
    /// What the agents learned from, which they must not copy, if it is not among the people.
    pub training: Option<RecordingSet>,
    /// The agents' model, if their recordings do not say whom it learned from and who was held out.
    pub model: Option<&'a Model>,
    /// The recordings' game, which may add statistics of its own.
    #[doc(hidden)]
    pub game: Option<&'a dyn Game>,
    /// Seeds the folds, the permutations and the control populations. The default is 1.
    pub seed: u64,
}

impl Default for JudgeOptions<'_> {
    fn default() -> Self {
        Self { output: None, training: None, model: None, game: None, seed: 1 }
    }
}

/// What [`judge`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct Judged {
    /// Whether the agents can be told from the people.
    pub verdict: Verdict,
    /// How well a classifier tells ten seconds of one from the other: 0.5 is guessing, and 1 is
    /// always. None if there are too few players to train it.
    pub auc: Option<f64>,
    /// The report, as one HTML page.
    pub report: String,
    /// The reasons for the verdict, and what gives the agents away.
    pub summary: Summary,
}

/// Tests whether agents can be told from people. If their model held some people out, only those count.
pub fn judge(
    people: RecordingSet,
    agents: RecordingSet,
    options: JudgeOptions<'_>,
    monitor: &Monitor,
) -> Result<Judged, Error> {
    options.output.as_deref().map(check_place).transpose()?;
    let skipped =
        people.skipped + agents.skipped + options.training.as_ref().map_or(0, |set| set.skipped);
    let load = |set| selection::load(set, options.game.is_some(), options.seed, monitor);
    let of_people = |mut recordings: RecordingSet| {
        recordings.check_one_game()?;
        // The judge tells people from agents itself.
        let checks = Checks { allow_mixed: true, allow_odd_times: true, ..Checks::default() };
        checks.apply(&mut recordings, None, monitor)?;
        load(recordings)
    };
    let mut people = of_people(people)?;
    // Agents that play the same match again and again are to be caught at it.
    agents.check_one_game()?;
    let agents = load(agents)?;
    let mut training = options.training.map_or(Ok(Vec::new()), of_people)?;
    check_apart(&people, &agents)?;
    let teachers =
        options.model.map(|model| model.any().teachers()).or_else(|| teachers::noted_in(&agents));
    let left_out =
        teachers.as_ref().map(|teachers| teachers::hold_out(teachers, &mut people, &mut training));
    let left_out = left_out.unwrap_or_default();
    let overlap = teachers::overlap(teachers.as_ref(), &people, &training);
    let leniency = teachers::leniency_warning(&overlap, teachers.as_ref(), &training);
    let statistics = |it: &Recording| options.game.map_or(Vec::new(), |game| game.statistics(it));
    let case = JudgeInput {
        training: training.iter().collect(),
        overlap,
        own_statistics: Some(&statistics),
        seed: options.seed,
        ..JudgeInput::new(&people, &agents)
    };
    let comparison = case.compare()?;
    monitor.warn(warnings(&comparison.data_used).into_iter().chain(leniency));
    let judgement =
        monitor.progress("Judging", Comparison::STEPS, |progress| comparison.judge(progress))?;

    let mut report = JudgeReport::of(&judgement);
    report
        .data
        .extend(hold_out::tell_of_teachers(left_out.len()).map(|sentence| format!(" {sentence}")));
    let mut text = report.text();
    report.data.extend(tell_of_skipped(skipped).map(|sentence| format!(" {sentence}")));
    let report = report.html()?;
    if let Some(file) = &options.output {
        files::replace(file, report.as_bytes())?;
        text += &format!("\nThe report is {}\n", file.display());
    }
    let mut json = json!(judgement);
    if !left_out.is_empty() {
        json["teachers_left_out"] = json!(left_out);
    }
    let auc = judgement.detector.as_ref().map(|detector| detector.auc.value);
    Ok(Judged {
        verdict: judgement.verdict,
        auc,
        report,
        summary: Summary { text, json }.skipping(skipped),
    })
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

fn warnings(data_used: &DataUsed) -> Vec<Problem> {
    let mut warnings = Vec::new();
    let mut warn = |place: &str, cause: String| warnings.push(Problem::new(place.as_ref(), cause));
    for map in &data_used.maps_left_out {
        warn("judge", format!("only one side played the map `{map}`, so it is left out"));
    }
    for control in &data_used.controls_left_out {
        warn("judge", format!("only one side recorded the control `{control}`, so it is left out"));
    }
    if data_used.short_traces > 0 {
        let traces = counted(data_used.short_traces, "trace");
        warn(
            "judge",
            format!("play of under ten seconds is left out of all but the outcomes: {traces}"),
        );
    }
    if data_used.people.synthetic_traces > 0 {
        let traces = counted(data_used.people.synthetic_traces, "trace");
        warn("--people", format!("these are not all real people: synthetic players made {traces}"));
    }
    if let persons @ 1.. = data_used.agents.traces - data_used.agents.synthetic_traces {
        let cause = format!("these are not all agents: people made {}", counted(persons, "trace"));
        warn("--agents", cause);
    }
    for outcome in &data_used.outcomes_left_out {
        warn("judge", format!("only one side recorded the outcome `{outcome}`, so it is left out"));
    }
    for map in &data_used.unequal_maps {
        let cause = "the two sides' matches have different lengths, so their outcomes are left out";
        warn("judge", format!("on the map `{map}`, {cause}"));
    }
    warnings
}
