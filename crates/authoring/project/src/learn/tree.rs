use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use playalike_agent::Error;
use playalike_context::Behavior;
use playalike_learn::training::TreeTraining;
use playalike_learn::{CoverageSummary, GroundResult, Options, Reason, Traces};
use playalike_output::files::NamedFile;
use playalike_output::table::{counted, percent};
use playalike_output::{Monitor, Summary};
use playalike_report::{Report, TreeSection, parameters};
use playalike_scene::Problem;
use playalike_tree::choice::FeaturePattern;
use playalike_tree::{Preset, Tree};
use serde_json::json;

use super::job::{LearnOptions, Learned, Selection};
use super::{growth, movement, scarce};
use crate::model_folder::{self, OldModel, REPORT_FILE, SAMPLES_FILE};
use crate::{inputs, samples_file};

/// Learns from recordings that have been checked. A study needs the other two results.
///
/// `source` is the designer's file. Contexts for its movement are sketched, unless they are `written`.
pub fn learn_tree<'a>(
    (tree, source, written): (&Tree, &Path, &[Arc<Behavior>]),
    traces: &'a Traces<'a>,
    selection: &Selection,
    &LearnOptions { ref output, ref modifiers, preset, movement, seed, .. }: &LearnOptions<'_>,
    monitor: &Monitor,
) -> Result<(Learned, TreeTraining<'a>, TreeSection), Error> {
    let options = Options { preset, modifiers: modifiers.to_vec() };
    let mut training = TreeTraining::new(tree, traces, &options, monitor)?;
    let grounds = (movement && preset == Preset::Default)
        .then(|| training.learn_movement(written, seed, monitor));
    let grounds = grounds.transpose()?.unwrap_or_default();
    let numbers = &mut training.learned.numbers;
    numbers
        .tree_crc32
        .take_if(|_| output.iter().any(|it| OldModel::of(it).holds_edited_file(source)));
    for file in written.iter().map(|it| &it.file) {
        // Such a file is the designer's only copy, and must not be listed as one to replace.
        if output.iter().any(|it| OldModel::of(it).holds_edited_file(file)) {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            numbers.movements.iter_mut().for_each(|it| _ = it.crc32.remove(&*name));
        }
    }
    numbers.trained_on.held_out = selection.held_out.iter().cloned().collect();
    let actions = numbers.trained_on.actions;
    monitor.warn(scarce::warnings(&training.replayed.tree, &numbers.modifiers, actions));
    monitor.warn(needless_overlooks(&training));
    // A model that cannot be loaded must never replace one that can.
    let mut model = training.learned.load_whole(&[])?.into();
    let (section, files) = rayon::join(|| TreeSection::new(&training), || files(&training));
    let mut files = files.map_err(Problem::cannot_write(Path::new(SAMPLES_FILE)))?;
    let growth = selection.growth.as_ref();
    files.extend(growth.into_iter().flat_map(growth::files));
    let report =
        Report { growth, ..Report::of_one_tree(traces, &section) }.skipping(selection.skipped);
    files.push((REPORT_FILE.into(), report.html()?.into()));
    if let Some(folder) = output {
        model_folder::write(folder, &files, source, monitor)?;
        // The dials that were saved with the old model stay, and the designer must hear of any that no longer fit.
        model = inputs::model(folder, monitor)?;
    }
    let mut summary = summarize(tree, &training, &grounds, monitor);
    if let Some(Summary { text, json }) =
        growth.map(|it| growth::describe(it, source, output.as_deref()))
    {
        (summary.text, summary.json["growth"]) = (text + &summary.text, json);
    }
    summary.json["findings"] = json!(section.findings);
    Ok((Learned { model, files, summary }, training, section))
}

fn files(
    TreeTraining { learned, replayed, .. }: &TreeTraining<'_>,
) -> std::io::Result<Vec<NamedFile>> {
    let samples = (SAMPLES_FILE.into(), samples_file::encode(replayed)?);
    Ok(learned.files().into_iter().chain([samples]).collect())
}

fn summarize(
    tree: &Tree,
    training: &TreeTraining<'_>,
    results: &[GroundResult],
    monitor: &Monitor,
) -> Summary {
    let (summary, delay_only) =
        (CoverageSummary::of(training.results()), CoverageSummary::of(training.delay_only.iter()));
    let mut text = format!(
        "Learned from {} in {}.\n  unexplained: {:.3} ± {:.3} of a trace's actions ({:.3} ± {:.3} with Delay only)\n  \
         interventions an action, besides Delay: {:.2}\n  late matches: {}\n",
        counted(summary.actions, "action"),
        counted(summary.traces, "trace"),
        summary.unexplained,
        summary.unexplained_deviation,
        delay_only.unexplained,
        delay_only.unexplained_deviation,
        summary.interventions_per_action,
        percent(summary.late_matches),
    );
    let grounds = movement::describe(results);
    text += &grounds.text;
    let parameters =
        parameters::of_findings(&training.replayed.parameters, &training.learned.numbers.players);
    text += &parameters.text;
    let (mut reasons, mut stoppers) = (BTreeMap::new(), BTreeMap::new());
    for unexplained in
        training.results().flat_map(|result| &result.steps).filter_map(|step| step.as_ref().err())
    {
        *reasons.entry(unexplained.reason).or_insert(0) += 1;
        if let Some(node) = unexplained.node.filter(|_| unexplained.reason == Reason::StoppedByNode)
        {
            *stoppers.entry((tree.info(node).line, &tree.info(node).tag)).or_insert(0) += 1;
        }
    }
    for (reason, &count) in &reasons {
        let (cause, advice) = reason.describe();
        text +=
            &format!("  {} unexplained: {cause}\n    try: {advice}\n", counted(count, "action"));
    }
    monitor.warn(stoppers.into_iter().map(|((line, tag), count)| {
        let actions = counted(count, "action");
        let cause =
            format!("this `{tag}` keeps the tree from {actions}, and no modifier can change that");
        tree.document.problem(line, cause)
    }));
    let mut json = json!(summary);
    json["unexplained_delay_only"] = json!(delay_only.unexplained);
    json["unexplained_by_reason"] = json!(reasons);
    json["movement"] = movement::as_json(results.iter().find(|it| it.shortfall.is_none()));
    json["grounds"] = grounds.json;
    json["parameters"] = parameters.json;
    Summary { text, json }
}

/// An `Overlook` that covers no feature is most likely misspelt.
fn needless_overlooks(training: &TreeTraining<'_>) -> Vec<Problem> {
    let tree = &training.replayed.tree;
    if tree.settings.overlooked.is_empty() {
        return Vec::new();
    }
    let samples = training.replayed.by_site.iter().flat_map(|site| &site.kept);
    let situations = samples.map(|sample| &sample.situation);
    let features: rustc_hash::FxHashSet<_> = situations
        .flat_map(|situation| situation.all_features())
        .map(|&(feature, _)| feature)
        .collect();
    let names: Vec<String> = features.iter().map(ToString::to_string).collect();
    let known = || names.iter().filter_map(|name| name.split('=').next());
    let is_seen = |pattern: FeaturePattern| features.iter().any(|&it| pattern.covers(it));
    let needless = tree.settings.overlooked.iter().filter_map(|&(pattern, line)| match pattern {
        FeaturePattern::Feature(named) if !is_seen(pattern) => Some((named.to_string(), line)),
        _ => None,
    });
    let problem = |(name, line): (String, _)| {
        let cause = format!("no modifier sees a feature `{name}`");
        tree.document.problem(line, cause).suggest(&name, known())
    };
    needless.map(problem).collect()
}
