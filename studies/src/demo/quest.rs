use std::path::Path;

use playalike_agent::{Error, Model};
use playalike_game::{Game, Setup};
use playalike_learn::training::{TreeTraining, traces};
use playalike_output::table::counted;
use playalike_output::{Monitor, Summary, files};
use playalike_project::{LearnOptions, Selection, learn_tree};
use playalike_quest::{self as quest, NAMES, QuestGame, Tally};
use playalike_report::{Report, TreeSection, rendered};
use playalike_scene::recording::{Episode, Recording};
use playalike_tree::Tree;
use serde_json::json;

use crate::journey_maps::JourneyMaps;
use crate::journeys::{JourneyStudy, TreeFindings};
use crate::planted::{PlantedStudy, TAUGHT_JOURNEYS};

pub fn run(output: &Path, seed: u64, monitor: &Monitor) -> Result<Summary, Error> {
    let game = QuestGame::new()?;
    let (map, spec, setup) = (&game.map, game.spec(), Setup { seed, ..Setup::default() });
    let session = game.record_synthetic_players(spec.players, &setup, spec.time_limit)?;
    let mut all = session.episodes(&NAMES.journey_ends());
    let combat = all.iter().filter(|journey| journey.has(NAMES.attack)).cloned().collect();
    let first_combat = Episode::record_all(&Episode::first_of_each(combat, 1));
    let folder = output.join("recordings");
    files::replace_all(&files::plan_recordings(&folder, std::slice::from_ref(&session))?)?;

    let [whole_quest, papers @ ..] = quest::TREES;
    let (mut findings, mut sections) = (Vec::new(), Vec::new());
    for tree in papers {
        let (found, section) =
            teach(tree, &first_combat, (output, seed), monitor, |training, _| {
                TreeFindings::new(training, &first_combat, map)
            })?;
        findings.push(found);
        sections.push(section);
    }
    let study = JourneyStudy::new(findings, map);

    all.sort_by_key(|journey| journey.number);
    all.truncate(TAUGHT_JOURNEYS);
    let taught = Episode::record_all(&all);
    let (model, section) = teach(whole_quest, &taught, (output, seed), monitor, |_, model| model)?;
    let planted =
        PlantedStudy::new(Tally::of_journeys(&taught, &map.level), &model, &game, seed, monitor)?;
    sections.push(section);

    let report = Report {
        title: Some("The quest game"),
        data: format!(
            "{} share one world. They are scripts with planted habits, not people: the paper's own traces are not public. \
             A journey runs from one productive talk with an NPC to the next, and includes the second.",
            counted(session.header.players.len(), "synthetic player")
        ),
        tables: study.tables().into_iter().chain([planted.table()]).collect(),
        extra: Some(("Journeys", rendered(&JourneyMaps::new(&first_combat, map))?)),
        trees: sections.iter().collect(),
        ..Report::default()
    };
    let mut json = json!(study);
    json["planted"] = json!(planted);
    super::conclusion::conclude(output, &report, json)
}

/// Learns a tree, writes its model, and gives what `examine` makes of the training.
fn teach<T>(
    (name, text): (&str, &str),
    journeys: &[Recording],
    (output, seed): (&Path, u64),
    monitor: &Monitor,
    examine: impl FnOnce(&TreeTraining<'_>, Model) -> T,
) -> Result<(T, TreeSection), Error> {
    let tree = Tree::read(name.as_ref(), text.as_bytes(), &[])?;
    let traces = traces(&journeys, &tree, monitor)?;
    let output = Some(output.join(match name.trim_end_matches(".xml") {
        "tree" => "model".into(),
        stem => format!("model-{stem}"),
    }));
    let options = LearnOptions { output, seed, ..LearnOptions::default() };
    let (learned, training, section) = learn_tree(
        (&tree, &tree.document.file, &[]),
        &traces,
        &Selection::default(),
        &options,
        monitor,
    )?;
    Ok((examine(&training, learned.model), section))
}
