use std::path::Path;

use playalike_agent::{Error, Model};
use playalike_game::Game;
use playalike_kitchen::{self as kitchen, KitchenGame, Layout, MATCH_TICKS, Trial};
use playalike_learn::training::traces;
use playalike_output::{Monitor, Summary, files};
use playalike_project::{
    LearnOptions, RunOptions, Selection, learn_contexts, learn_tree, starting_files,
};
use playalike_report::Report;
use playalike_scene::Random;
use playalike_scene::recording::{Recording, Source};
use playalike_tree::Tree;
use serde_json::json;

use super::conclusion::conclude;
use crate::contexts::{self, ContextsStudy, Variant};
use crate::matches::{self, MATCHES};
use crate::trees::{Study, TreeStudy};

/// How many matches are kept as recordings, on each layout.
const MATCHES_KEPT: u16 = 2;
const RANDOM_TRIALS: u64 = 4;

pub fn run(output: &Path, seed: u64, monitor: &Monitor) -> Result<Summary, Error> {
    let game = KitchenGame::new()?;
    let (recordings, random_keys) = (game.sample_recordings()?, random_keys(&game.layouts, seed));
    let samples =
        starting_files::plan_samples(game.spec(), &recordings, &output.join("recordings"))?;
    files::replace_all(&samples)?;
    let into = |folder: &str| LearnOptions {
        output: Some(output.join(folder)),
        seed,
        ..LearnOptions::default()
    };
    let keep_some = |model: &Model, folder: &str| {
        let (output, usual) = (Some(output.join(folder)), matches::options(seed));
        let options = RunOptions { matches: MATCHES_KEPT, output, replace: true, ..usual };
        matches::play(model, options, monitor)
    };
    // The report has the same warnings.
    let (all, quiet) = (Selection::default(), monitor.without_warnings());

    let movement = contexts::movement()?;
    let (mut trees, mut sections, mut data) = (Vec::new(), Vec::new(), String::new());
    for (name, text) in kitchen::TREES {
        let tree = Tree::read(name.as_ref(), text.as_bytes(), &[])?;
        let people = traces(&recordings, &tree, monitor)?;
        let suffix = name.trim_start_matches("tree").trim_end_matches(".xml");
        let (learned, training, section) = learn_tree(
            (&tree, &tree.document.file, &movement),
            &people,
            &all,
            &into(&format!("model{suffix}")),
            monitor,
        )?;
        data = Report::of_one_tree(&people, &section).data;
        keep_some(&learned.model, &format!("agents{suffix}"))?;
        let [as_written, learned] = [playalike_tree::Model::new(&tree, None).into(), learned.model]
            .map(|model| matches::scores(&model, matches::options(seed), monitor));
        let control = traces(&random_keys, &tree, monitor)?;
        let scores = [as_written?, learned?];
        trees.push(TreeStudy::new(&tree, &people, &training, &control, scores, monitor)?);
        sections.push(section);
    }
    let people = kitchen::embedded_trials()?;
    let study = Study::new(trees, matches::scores_after(usize::MAX, &people), MATCHES);

    let behavior = contexts::behavior(kitchen::CONTEXTS)?;
    let (learned, training, section) =
        learn_contexts(&behavior, &recordings, &all, &into("clone"), &quiet)?;
    keep_some(&learned.model, "clones")?;
    let default = Variant::new("default", "Contexts, as shipped", &training, seed, monitor)?;
    let clones = ContextsStudy::new(default, &recordings, &people, seed, monitor)?;

    let report = Report {
        data,
        credit: Some(kitchen::CREDIT),
        tables: study.tables().into_iter().chain(clones.tables()).collect(),
        trees: sections.iter().collect(),
        contexts: Some(&section),
        ..Report::default()
    };
    let mut json = json!(study);
    json["contexts"] = json!(clones);
    conclude(output, &report, json)
}

/// The control: synthetic players who press keys at random.
fn random_keys(layouts: &[Layout], seed: u64) -> Vec<Recording> {
    let fixtures =
        layouts.iter().flat_map(|layout| (0..RANDOM_TRIALS).map(move |_| layout)).zip(0..);
    let record = |(layout, number): (&Layout, u64)| {
        Trial::random(layout, number.to_string(), MATCH_TICKS, Random(seed).fork(number))
            .record(Source::Script)
    };
    fixtures.map(record).collect()
}
