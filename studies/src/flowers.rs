//! Flower Hunter's agents as written, learned and calibrated, against people whom they never saw.

use std::collections::BTreeSet;
use std::path::Path;

use playalike_agent::{Error, Model};
use playalike_game::Game;
use playalike_judge::{Comparison, JudgeInput, Judgement};
use playalike_output::table::{Table, decimals};
use playalike_output::{Monitor, files};
use playalike_project::{
    CalibrateOptions, HoldOut, LearnOptions, RunOptions, calibrate, learn, run,
};
use playalike_report::judge::outcomes::{NOTE, with_spread};
use playalike_scene::recording::Recording;
use playalike_tree::{DIALS_FILE, Dials};
use serde::Serialize;
use serde_json::Value;

/// On each level.
pub const MATCHES: u16 = 100;
const STAGES: [&str; 4] = ["as written", "learned", "calibrated", "from positions"];

#[derive(Serialize)]
pub struct FlowersStudy {
    /// How many people the agents learned from.
    pub teachers: usize,
    as_written: Judgement,
    learned: Judgement,
    pub calibrated: Judgement,
    /// Learned and calibrated from positions and swings alone.
    from_positions: Judgement,
    /// What `calibrate` reported.
    calibration: Value,
}

fn player(recording: &Recording) -> &str {
    recording.header.players[0].group()
}

/// The third that was fixed before anything was tuned: those whose number is divisible by 3.
fn is_for_testing(recording: &&Recording) -> bool {
    let number = player(recording).trim_start_matches(char::is_alphabetic).parse::<u32>();
    number.is_ok_and(|number| number % 3 == 0)
}

/// As a game would log it that knows nothing of direction keys or facings.
fn positions_and_swings(recording: &Recording) -> Recording {
    let mut recording = recording.clone();
    for tick in &mut recording.ticks {
        tick.set.edit(|change| change.facing = None);
        for controls in &mut tick.controls {
            let swings = controls.values.iter().filter(|(name, _)| name.as_str() == "swing");
            controls.values = swings.collect();
        }
    }
    recording
}

impl FlowersStudy {
    pub fn new(
        game: &dyn Game,
        tree: &Model,
        people: &[Recording],
        (output, seed): (&Path, u64),
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let (tested, training): (Vec<_>, Vec<_>) = people.iter().partition(is_for_testing);
        let held_out = BTreeSet::from_iter(tested.iter().map(|it| player(it)));
        let teach = |people: Vec<Recording>, folder: &str| -> Result<_, Error> {
            let hold_out = held_out.iter().map(|&name| HoldOut::Group(name.into())).collect();
            let (dials, output) = (output.join(folder).join(DIALS_FILE), Some(output.join(folder)));
            let options =
                LearnOptions { output: output.clone(), hold_out, seed, ..Default::default() };
            let learned = learn(tree, people.clone().into(), options, monitor)?.model;
            let learned = learned.tuned(Dials::default())?;
            // Learning keeps the dials of an earlier run of the demo.
            files::replace(&dials, &learned.dials().as_file())?;
            let options = CalibrateOptions { output, seed, ..Default::default() };
            Ok((calibrate(game, &learned, people.into(), options, monitor)?, learned))
        };
        let (calibrated, learned) = teach(people.to_vec(), "model")?;
        let (from_positions, _) =
            teach(people.iter().map(positions_and_swings).collect(), "model-from-positions")?;

        let judge = |model: &Model| -> Result<Judgement, Error> {
            let options = RunOptions { matches: MATCHES, seed, ..Default::default() };
            let agents = run(game, model, options, monitor)?.recordings.into_recordings()?;
            let sides = JudgeInput::new(tested.iter().copied(), &agents);
            let comparison = JudgeInput { training: training.clone(), seed, ..sides }.compare()?;
            Ok(monitor.progress("Judging", Comparison::STEPS, |step| comparison.judge(step))?)
        };
        Ok(Self {
            teachers: BTreeSet::from_iter(training.iter().map(|it| player(it))).len(),
            as_written: judge(tree)?,
            learned: judge(&learned)?,
            calibrated: judge(&calibrated.model)?,
            from_positions: judge(&from_positions.model)?,
            calibration: calibrated.summary.json,
        })
    }

    fn stages(&self) -> [&Judgement; 4] {
        [&self.as_written, &self.learned, &self.calibrated, &self.from_positions]
    }

    pub fn tables(&self) -> Vec<Table> {
        vec![self.outcomes(), self.checks(), self.dials()]
    }

    fn outcomes(&self) -> Table {
        let header = ["people"].into_iter().chain(STAGES);
        let mut table = Table::new("How they fare, beside people whom they never saw", header);
        for (index, outcome) in self.calibrated.outcomes.iter().enumerate() {
            for (map, here) in outcome.maps.iter().enumerate() {
                let agents = self.stages().map(|it| it.outcomes[index].maps[map].figures.agents);
                let all = [here.figures.people].into_iter().chain(agents);
                let label = format!("{} on {}", outcome.name, here.map);
                table.row(label, all.map(|figures| with_spread(figures, outcome.unit)));
            }
        }
        table.note = NOTE.into();
        table
    }

    fn checks(&self) -> Table {
        let mut table = Table::new("What the judge makes of them", STAGES);
        let mut add = |label: &str, cell: fn(&Judgement) -> String| {
            table.row(label, self.stages().map(cell));
        };
        add("outcomes that differ", |it| {
            let unlike = it.outcomes.iter().filter(|outcome| outcome.is_giveaway());
            format!("{} of {}", unlike.count(), it.outcomes.len())
        });
        add("statistics that differ", |it| {
            let unlike = it.statistics.iter().filter(|statistic| statistic.is_giveaway());
            format!("{} of {}", unlike.count(), it.statistics.len())
        });
        add("detector's AUC", |it| {
            it.detector.iter().map(|it| decimals(it.auc.value, 2)).collect()
        });
        add("spread", |it| it.spread.iter().map(|it| decimals(it.ratio.value, 2)).collect());
        add("longest copy", |it| format!("{} (limit {})", it.copying.agents, it.copying.limit));
        add("verdict", |it| it.verdict.to_string());
        table.note = "An AUC of 0.5 is guessing, and a spread of 1 is people's. A copy is counted in changes of the keys.".into();
        table
    }

    fn dials(&self) -> Table {
        let mut table = Table::new("What calibration moved", ["factor"]);
        for dial in self.calibration["moved"].as_array().into_iter().flatten() {
            let factor = dial["to"].as_f64().map(|factor| decimals(factor, 2));
            table.row(dial["name"].as_str().unwrap_or_default(), factor);
        }
        table.note = match table.rows.is_empty() {
            true => "Nothing: no other dials were better in fresh matches.",
            false => "1 is as learned.",
        }
        .into();
        table
    }
}
