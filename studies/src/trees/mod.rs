//! The paper's experiment, and the tests that it lacks: a price for coverage, a control, and
//! prediction of players never seen.

mod tables;

use std::collections::{BTreeMap, BTreeSet};

use playalike_learn::statistics::{MeanAndDeviation, TTest, grouped};
use playalike_learn::{
    Adaptation, Baselines, CoverageSummary, Options, Replayed, TraceOrigin, TraceResult, Traces,
    accuracy, action_baselines, adapt, coverage, score,
};
use playalike_scene::Symbol;
use playalike_tree::modifiers::Modifier;
use playalike_tree::{Model, Preset, Tree};
use serde::Serialize;

use crate::matches::Scores;
use playalike_agent::Error;
use playalike_learn::training::TreeTraining;
use playalike_output::Monitor;

const FOLDS: usize = 6;

#[derive(Serialize)]
pub struct Study {
    trees: Vec<TreeStudy>,
    /// Whether the first two trees differ, with Delay only and with all modifiers.
    between_trees: [Option<TTest>; 2],
    people_scores: Scores,
    matches_per_map: u16,
}

#[derive(Serialize)]
pub struct TreeStudy {
    tree: String,
    delay_only: Condition,
    all_modifiers: Condition,
    /// Delay only against all modifiers, paired by trace.
    t_test: Option<TTest>,
    /// The same on each group's mean, since the traces of one group are not independent.
    t_test_by_group: Option<TTest>,
    without: BTreeMap<Modifier, CoverageSummary>,
    paper_preset: CoverageSummary,
    random_keys: CoverageSummary,
    next_action_accuracy: Accuracy,
    scores_as_written: Scores,
    scores_learned: Scores,
}

#[derive(Serialize)]
struct Condition {
    #[serde(flatten)]
    overall: CoverageSummary,
    by_map: BTreeMap<Symbol, CoverageSummary>,
}

#[derive(Serialize)]
struct Accuracy {
    as_written: f64,
    paper: f64,
    default: f64,
    /// What the default has learned, before the tree's `Sharpen` changes it for play.
    without_sharpen: f64,
    baselines: Baselines,
}

impl Study {
    pub fn new(trees: Vec<TreeStudy>, people_scores: Scores, matches_per_map: u16) -> Self {
        let compare = |condition: fn(&TreeStudy) -> &Condition| {
            let both = trees.first_chunk()?.each_ref();
            let [first, second] = both.map(|tree| &condition(tree).overall.unexplained_by_trace);
            TTest::paired(first, second)
        };
        let between_trees = [compare(|tree| &tree.delay_only), compare(|tree| &tree.all_modifiers)];
        Self { trees, between_trees, people_scores, matches_per_map }
    }
}

impl TreeStudy {
    pub fn new(
        tree: &Tree,
        traces: &Traces<'_>,
        training: &TreeTraining<'_>,
        random_keys: &Traces<'_>,
        [scores_as_written, scores_learned]: [Scores; 2],
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let name = tree.document.file.display().to_string();
        let summary = |label: &str, traces: &Traces<'_>, options: &Options| {
            let title = format!("{name}: {label}");
            let results = monitor.progress(&title, traces.origins().len(), |progress| {
                coverage(tree, traces, options, progress)
            })?;
            results.map(|results| CoverageSummary::of(results.iter()))
        };
        let without = |left_out: Modifier| {
            let modifiers =
                Modifier::ALL.into_iter().filter(|&modifier| modifier != left_out).collect();
            let options = Options { preset: Preset::Default, modifiers };
            summary(&format!("without {}", left_out.name()), traces, &options)
                .map(|summary| (left_out, summary))
        };
        let paper = Options::new(Preset::Paper);
        let next_action_accuracy = monitor.progress(
            &format!("{name}: predicting unseen pairs"),
            (2 + 2 * FOLDS) * traces.origins().len(),
            |progress| {
                let as_written = accuracy(&score(&Model::new(tree, None), traces, progress)?);
                let adapted = adapt(tree, traces, &paper, progress)?;
                let [paper, _] =
                    held_out_accuracy(tree, Preset::Paper, traces, &adapted, progress)?;
                let adapted = &training.adaptations;
                let [default, without_sharpen] =
                    held_out_accuracy(tree, Preset::Default, traces, adapted, progress)?;
                let baselines = action_baselines(traces)?;
                Ok::<_, Error>(Accuracy { as_written, paper, default, without_sharpen, baselines })
            },
        )??;
        let delay_only = Condition::new(traces, training.delay_only.iter());
        let all_modifiers = Condition::new(traces, training.results());
        let [before, after] =
            [&delay_only, &all_modifiers].map(|condition| &condition.overall.unexplained_by_trace);
        let t_test_by_group =
            TTest::paired(&group_means(traces, before), &group_means(traces, after));
        Ok(Self {
            t_test: TTest::paired(before, after),
            t_test_by_group,
            without: Modifier::ALL.into_iter().map(without).collect::<Result<_, _>>()?,
            paper_preset: summary("the paper's preset", traces, &paper)?,
            random_keys: summary("random keys", random_keys, &Options::new(Preset::Default))?,
            tree: name.clone(),
            delay_only,
            all_modifiers,
            next_action_accuracy,
            scores_as_written,
            scores_learned,
        })
    }
}

impl Condition {
    fn new<'a>(
        traces: &Traces<'_>,
        results: impl Iterator<Item = &'a TraceResult> + Clone,
    ) -> Self {
        let by_map = grouped(traces.origins().map(|origin| origin.map).zip(results.clone()));
        let by_map = by_map
            .into_iter()
            .map(|(map, results)| (map, CoverageSummary::of(results.into_iter())))
            .collect();
        Self { overall: CoverageSummary::of(results), by_map }
    }
}

fn group_means(traces: &Traces<'_>, values: &[f64]) -> Vec<f64> {
    let by_group =
        grouped(traces.origins().map(|origin| origin.player.group()).zip(values.iter().copied()));
    by_group.values().map(|values| MeanAndDeviation::of(values).mean).collect()
}

/// Each group is predicted by a model that learned from the other folds' groups alone. A trace's
/// adaptation depends on no other trace, so the folds can share them. Gives the accuracy as agents
/// play, and without `Sharpen`.
fn held_out_accuracy(
    tree: &Tree,
    preset: Preset,
    traces: &Traces<'_>,
    adaptations: &[Adaptation],
    progress: &(dyn Fn() + Sync),
) -> Result<[f64; 2], Error> {
    let groups: BTreeSet<&str> = traces.origins().map(|origin| origin.player.group()).collect();
    let fold_of = |origin: &TraceOrigin| groups.range(..origin.player.group()).count() % FOLDS;
    let (mut scores, mut unsharpened) = (Vec::new(), Vec::new());
    for fold in 0..FOLDS {
        let seen = traces.only(|origin| fold_of(origin) != fold);
        let theirs =
            traces.origins().zip(adaptations).filter(|(origin, _)| fold_of(origin) != fold);
        let theirs = Vec::from_iter(theirs.map(|(_, adaptation)| adaptation));
        let mut model = Replayed::new(tree, preset, &seen, &theirs, progress)?.fit().load(&[])?;
        let unseen = traces.only(|origin| fold_of(origin) == fold);
        scores.extend(score(&model, &unseen, progress)?);
        model.tree.settings.sharpen_choices = 1.0;
        unsharpened.extend(score(&model, &unseen, &|| ())?);
    }
    Ok([accuracy(&scores), accuracy(&unsharpened)])
}
