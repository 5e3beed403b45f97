use std::path::Path;

use playalike_game::Game;
use playalike_kitchen::{self as kitchen, KitchenGame};
use serde_json::json;

use crate::population::{FOLDS, PopulationStudy};
use playalike_agent::Error;
use playalike_output::files;
use playalike_output::{Monitor, Summary};
use playalike_report::Report;
use playalike_report::judge::JudgeReport;

pub fn run(output: &Path, seed: u64, monitor: &Monitor) -> Result<Summary, Error> {
    let study = PopulationStudy::new(&KitchenGame::new()?.sample_recordings()?, seed, monitor)?;
    for (judgement, number) in study.judgements.iter().zip(1..) {
        let file = output.join(format!("judged-{number}.html"));
        files::replace(&file, JudgeReport::of(judgement).html()?.as_bytes())?;
    }
    let report = Report {
        title: Some("Populations that pass for people"),
        data: format!(
            "The kitchen's real pairs are cut into {FOLDS} folds. Agents learn from the others, and are judged against each in turn. \
             The judge's reports on the full agents are judged-1.html to judged-{FOLDS}.html, beside this one."
        ),
        credit: Some(kitchen::CREDIT),
        tables: study.tables().into(),
        ..Report::default()
    };
    super::conclusion::conclude(output, &report, json!(study))
}
