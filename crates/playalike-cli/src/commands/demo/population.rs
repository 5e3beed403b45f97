use std::path::Path;

use playalike_kitchen as kitchen;
use serde_json::json;

use crate::commands::new::embedded_recordings;
use crate::console::{Console, Failure, Outcome};
use crate::files;
use crate::report::Report;
use crate::report::judge::JudgeReport;
use crate::study::population::{FOLDS, PopulationStudy};

pub const NAME: &str = "playalike-demo-population";

pub fn run(output: &Path, seed: u64, console: &Console) -> Result<Outcome, Failure> {
    let study = PopulationStudy::new(&embedded_recordings()?, seed, console)?;
    for (judgement, number) in study.judgements.iter().zip(1..) {
        let file = output.join(format!("judged-{number}.html"));
        files::replace(&file, JudgeReport::of(judgement).html(&file)?.as_bytes())?;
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
    super::conclude(output, &report, json!(study))
}
