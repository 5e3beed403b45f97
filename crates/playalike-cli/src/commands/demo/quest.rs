use std::path::Path;
use std::sync::Arc;

use playalike_learn::Options;
use playalike_quest::{self as quest, Map, NAMES, Tally};
use playalike_scene::recording::{Episode, Recording};
use playalike_tree::{Preset, Tree};
use serde_json::json;

use crate::console::{Console, Failure, Outcome};
use crate::lesson::Lesson;
use crate::report::{JourneyMaps, Report, TreeSection};
use crate::study::journeys::{self, JourneyStudy, TreeFindings};
use crate::study::planted::{PlantedStudy, TAUGHT_JOURNEYS};
use crate::table::counted;
use crate::{files, inputs, model_folder};

pub const NAME: &str = "playalike-demo-quest";

pub fn run(output: &Path, seed: u64, console: &Console) -> Result<Outcome, Failure> {
    let map = Arc::new(Map::shipped()?);
    let session = journeys::synthetic_session(map.clone(), seed);
    let mut all = session.episodes(&NAMES.journey_ends());
    let combat = all.iter().filter(|journey| journey.has(NAMES.attack)).cloned().collect();
    let first_combat = Episode::record_all(&Episode::first_of_each(combat, 1));
    files::replace_all(&files::plan_recordings(
        &output.join("recordings"),
        std::slice::from_ref(&session),
    )?)?;

    let [whole_quest, papers @ ..] = quest::TREES;
    let (mut findings, mut sections) = (Vec::new(), Vec::new());
    for tree in papers {
        let (found, section) = teach(tree, &first_combat, (output, seed), console, |lesson| {
            TreeFindings::new(lesson, &first_combat, &map)
        })?;
        findings.push(found);
        sections.push(section);
    }
    let study = JourneyStudy::new(findings, &map);

    all.sort_by_key(|journey| journey.number);
    all.truncate(TAUGHT_JOURNEYS);
    let taught = Episode::record_all(&all);
    let (model, section) =
        teach(whole_quest, &taught, (output, seed), console, |lesson| lesson.learned.load(&[]))?;
    let planted =
        PlantedStudy::new(Tally::of_journeys(&taught, &map.level), model?, &map, seed, console);
    sections.push(section);

    let report = Report {
        title: Some("The quest game"),
        data: format!(
            "{} share one world. They are scripts with planted habits, and no people: the paper's own traces are not public. \
             A journey runs from one productive talk with an NPC to the next, and includes the second.",
            counted(session.header.players.len(), "synthetic player")
        ),
        tables: study.tables().into_iter().chain([planted.table()]).collect(),
        journeys: Some(JourneyMaps::new(&first_combat, &map)),
        trees: sections.iter().collect(),
        ..Report::default()
    };
    let mut json = json!(study);
    json["planted"] = json!(planted);
    super::conclude(output, &report, json)
}

/// Learns a tree, writes its model, and gives what `examine` makes of the lesson.
fn teach<T>(
    (name, text): (&str, &str),
    journeys: &[Recording],
    (output, seed): (&Path, u64),
    console: &Console,
    examine: impl FnOnce(&Lesson<'_>) -> T,
) -> Result<(T, TreeSection), Failure> {
    let tree = Tree::read(name.as_ref(), text.as_bytes(), &[])?;
    let traces = inputs::traces(&journeys, &tree, console)?;
    let mut lesson = Lesson::new(&tree, &traces, &Options::new(Preset::Default), console)?;
    // The report says whether there is any.
    lesson.learn_movement(seed, console)?;
    let section = TreeSection::new(&lesson);
    let folder = output.join(match name.trim_end_matches(".xml") {
        "tree" => "model".into(),
        stem => format!("model-{stem}"),
    });
    let files = model_folder::tree_files(&lesson, &folder)?;
    model_folder::write(
        &folder,
        files,
        &Report::of_one_tree(&traces, &section),
        name.as_ref(),
        console,
    )?;
    Ok((examine(&lesson), section))
}
