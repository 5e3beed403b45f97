use std::path::Path;

use playalike::AnyModel;
use playalike_kitchen::{self as kitchen, Layout, Match};
use playalike_learn::Options;
use playalike_scene::recording::{Recording, Source};
use playalike_scene::{Problem, Random};
use playalike_tree::{Model, Preset, Tree};
use serde_json::json;

use crate::commands::new::{embedded_recordings, plan_embedded};
use crate::console::{Console, Failure, Outcome};
use crate::lesson::Lesson;
use crate::model_folder;
use crate::report::{ContextsSection, Report, TreeSection};
use crate::study::contexts::{self, Bench, ContextsStudy};
use crate::study::trees::{Study, TreeStudy};
use crate::{files, inputs, matches};

pub const NAME: &str = "playalike-demo";
const MATCHES: u16 = 20;
/// How many of them are kept as recordings, on each layout.
const MATCHES_KEPT: usize = 2;
const RANDOM_TRIALS: u64 = 4;

pub fn run(output: &Path, seed: u64, console: &Console) -> Result<Outcome, Failure> {
    let (layouts, recordings) = (kitchen::layouts()?, embedded_recordings()?);
    files::replace_all(&plan_embedded(&output.join("recordings"), &recordings)?)?;
    let random_keys = random_keys(&layouts, seed);

    let (mut trees, mut sections, mut facts) = (Vec::new(), Vec::new(), None);
    for (name, text) in kitchen::TREES {
        let tree = Tree::read(name.as_ref(), text.as_bytes(), &[])?;
        let traces = inputs::traces(&recordings, &tree, console)?;
        let mut lesson = Lesson::new(&tree, &traces, &Options::new(Preset::Default), console)?;
        // The report says whether there is any.
        lesson.learn_movement(seed, console)?;
        let section = TreeSection::new(&lesson);
        let suffix = name.trim_start_matches("tree").trim_end_matches(".xml");
        let folder = output.join(format!("model{suffix}"));
        let report = Report::of_one_tree(&traces, &section);
        model_folder::write(
            &folder,
            model_folder::tree_files(&lesson, &folder)?,
            &report,
            name.as_ref(),
            console,
        )?;
        facts = Some(report.data);

        let as_written =
            matches::play(&Model::new(&tree, None).into(), &layouts, MATCHES, seed, console);
        let model = inputs::model(&folder, console)?;
        let learned = matches::play(&model, &layouts, MATCHES, seed, console);
        keep_some(&learned, &model, &output.join(format!("agents{suffix}")), console)?;
        let scores = [&as_written, &learned].map(|played| matches::scores(played));
        trees.push(TreeStudy::new(
            &tree,
            &traces,
            &lesson,
            &inputs::traces(&random_keys, &tree, console)?,
            scores,
            console,
        )?);
        sections.push(section);
    }
    let people = kitchen::embedded_trials()?;
    let study = Study::new(trees, matches::scores_after(usize::MAX, &people), MATCHES);

    let bench =
        Bench { recordings: &recordings, layouts: &layouts, matches: MATCHES, seed, console };
    let behavior = contexts::behavior(kitchen::CONTEXTS)?;
    let lesson = bench.learn(&behavior, Preset::Default)?;
    let (section, folder) = (ContextsSection::new(&lesson), output.join("clone"));
    model_folder::write(
        &folder,
        lesson.learned.files(),
        &Report::of_contexts(&section),
        &behavior.file,
        console,
    )?;
    let (default, played) = bench.try_out("default", "Contexts, as shipped", lesson);
    keep_some(&played, &inputs::model(&folder, console)?, &output.join("clones"), console)?;
    let clones = ContextsStudy::new(&bench, default, &people)?;

    let (data, tables) = (
        facts.unwrap_or_default(),
        Vec::from_iter(study.tables().into_iter().chain(clones.tables())),
    );
    let report = Report {
        data,
        credit: Some(kitchen::CREDIT),
        tables,
        trees: sections.iter().collect(),
        contexts: Some(&section),
        ..Report::default()
    };
    let mut json = json!(study);
    json["contexts"] = json!(clones);
    super::conclude(output, &report, json)
}

fn keep_some(
    played: &[Match],
    model: &AnyModel,
    folder: &Path,
    console: &Console,
) -> Result<(), Problem> {
    let kept: Vec<_> =
        played.chunks(MATCHES.into()).flat_map(|on_map| &on_map[..MATCHES_KEPT]).collect();
    let write = |recording| files::replace_all(&files::plan_recordings(folder, &[recording])?);
    matches::record(&kept, model, "demo", write, console)
}

/// The control: synthetic players who press keys at random.
fn random_keys(layouts: &[Layout], seed: u64) -> Vec<Recording> {
    let fixtures =
        layouts.iter().flat_map(|layout| (0..RANDOM_TRIALS).map(move |_| layout)).zip(0..);
    let record = |(layout, number): (&Layout, u64)| {
        kitchen::random_trial(layout, number.to_string(), Random(seed).fork(number))
            .record(Source::Script)
    };
    fixtures.map(record).collect()
}
