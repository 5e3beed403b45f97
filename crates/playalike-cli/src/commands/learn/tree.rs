use std::collections::{BTreeMap, BTreeSet};

use playalike_learn::{Reason, Summary};
use playalike_scene::Problem;
use playalike_tree::choice::CuePattern;
use playalike_tree::{Preset, Tree};
use serde_json::json;

use super::{Arguments, free_meanwhile, movement};
use crate::console::{Console, Failure, Outcome};
use crate::inputs;
use crate::lesson::Lesson;
use crate::model_folder::{self, OldModel};
use crate::parameters;
use crate::report::{Report, TreeSection};
use crate::shelf::Shelf;
use crate::table::{counted, percent};

pub fn run(
    arguments: &Arguments,
    tree: &Tree,
    recordings: &Shelf,
    held_out: &BTreeSet<String>,
    console: &Console,
) -> Result<Outcome, Failure> {
    let output = &arguments.output;
    let traces = inputs::traces(recordings, tree, console)?;
    let mut lesson = Lesson::new(tree, &traces, &arguments.options(), console)?;
    let grounds = (!arguments.no_movement && arguments.preset() == Preset::Default)
        .then(|| lesson.learn_movement(arguments.seed, console))
        .transpose()?;
    lesson
        .learned
        .numbers
        .tree_crc32
        .take_if(|_| OldModel::of(output).holds_work(&arguments.behavior));
    lesson.learned.numbers.trained_on.held_out = held_out.iter().cloned().collect();
    console.warn(needless_overlooks(&lesson));
    // A model that cannot be loaded must never replace one that can.
    lesson.learned.load(&[])?;
    let (section, files) =
        rayon::join(|| TreeSection::new(&lesson), || model_folder::tree_files(&lesson, output));
    model_folder::write(
        output,
        files?,
        &Report::of_one_tree(&traces, &section).skipping(recordings.skipped),
        &arguments.behavior,
        console,
    )?;

    // The dials that were saved with the old model stay, and the designer must hear of any that no longer fit.
    inputs::model(output, console)?;

    let (summary, delay_only) =
        (Summary::of(lesson.results()), Summary::of(lesson.delay_only.iter()));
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
    let grounds = movement::describe(&grounds.unwrap_or_default(), &lesson.learned.numbers);
    text += &grounds.text;
    let parameters =
        parameters::of_findings(&lesson.replayed.parameters, &lesson.learned.numbers.players);
    text += &parameters.text;
    let (mut reasons, mut stoppers) = (BTreeMap::new(), BTreeMap::new());
    for unexplained in
        lesson.results().flat_map(|result| &result.steps).filter_map(|step| step.as_ref().err())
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
    console.warn(stoppers.into_iter().map(|((line, tag), count)| {
        let cause = format!(
            "this `{tag}` keeps the tree from {}, and no modifier can bend it",
            counted(count, "action")
        );
        tree.document.problem(line, cause)
    }));
    let mut json = json!(summary);
    json["unexplained_delay_only"] = json!(delay_only.unexplained);
    json["unexplained_by_reason"] = json!(reasons);
    json["movement"] = movement::figures(lesson.learned.numbers.movement.as_ref());
    json["grounds"] = grounds.json;
    json["parameters"] = parameters.json;
    json["findings"] = json!(section.findings);
    free_meanwhile(lesson.replayed.by_site);
    Ok(Outcome { text, json })
}

/// An `Overlook` that covers no cue is most likely misspelt.
fn needless_overlooks(lesson: &Lesson<'_>) -> Vec<Problem> {
    let tree = &lesson.replayed.tree;
    if tree.settings.overlooked.is_empty() {
        return Vec::new();
    }
    let samples = lesson.replayed.by_site.iter().flat_map(|site| &site.kept);
    let situations = samples.map(|sample| &sample.situation);
    let cues: rustc_hash::FxHashSet<_> =
        situations.flat_map(|situation| situation.all_cues()).map(|&(cue, _)| cue).collect();
    let names: Vec<String> = cues.iter().map(ToString::to_string).collect();
    let known = || names.iter().filter_map(|name| name.split('=').next());
    let needless = tree.settings.overlooked.iter().filter_map(|&(pattern, line)| match pattern {
        CuePattern::Cue(named) if !cues.iter().any(|&cue| pattern.covers(cue)) => {
            Some((named.to_string(), line))
        }
        _ => None,
    });
    needless
        .map(|(name, line)| {
            tree.document
                .problem(line, format!("no modifier sees a cue `{name}`"))
                .suggest(&name, known())
        })
        .collect()
}
