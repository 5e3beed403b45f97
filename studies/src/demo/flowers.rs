use std::path::Path;

use playalike_agent::{Error, Model};
use playalike_flowers::{self as flowers, FlowersGame};
use playalike_game::Game;
use playalike_output::{Monitor, Summary, files};
use playalike_project::starting_files;
use playalike_report::Report;
use playalike_report::judge::JudgeReport;
use serde_json::json;

use crate::flowers::{FlowersStudy, MATCHES};

const JUDGED_FILE: &str = "judged.html";

pub fn run(output: &Path, seed: u64, monitor: &Monitor) -> Result<Summary, Error> {
    let game = FlowersGame::default();
    let people = game.sample_recordings()?;
    let samples = starting_files::plan_samples(game.spec(), &people, &output.join("recordings"))?;
    files::replace_all(&samples)?;
    let tree = Model::from_bytes(&[("tree.xml", flowers::TREE.as_bytes())], &[])?;
    let study = FlowersStudy::new(&game, &tree, &people, (output, seed), monitor)?;
    let page = JudgeReport::of(&study.calibrated).html()?;
    files::replace(&output.join(JUDGED_FILE), page.as_bytes())?;
    let report = Report {
        title: Some("Agents that win and lose as people do"),
        data: format!(
            "In Flower Hunter, a player crosses a maze to the flower, past ghosts that chase them. \
             A tree learns from {} people, and is calibrated against the same people. \
             Then {MATCHES} agents play each level, and are judged against {} other people. \
             The last column learns from the same runs, without their direction keys and facings. \
             The judge's report on the calibrated agents is {JUDGED_FILE}, beside this one.",
            study.teachers, study.calibrated.data_used.people.players,
        ),
        credit: Some(flowers::CREDIT),
        tables: study.tables(),
        ..Report::default()
    };
    super::conclusion::conclude(output, &report, json!(study))
}
