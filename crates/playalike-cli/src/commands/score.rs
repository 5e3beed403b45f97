use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use playalike_learn::statistics::grouped;
use playalike_learn::{Summary, Trace, accuracy, score};
use playalike_scene::Problem;
use playalike_tree::Model;
use serde_json::json;

use crate::console::{Console, Failure, Outcome};
use crate::inputs::{self, Spelling};
use crate::table::{counted, precise_percent};

#[derive(clap::Args)]
pub struct Arguments {
    /// A model's folder, or a tree's file to test it as written
    model: PathBuf,
    /// Recordings, or folders of them
    #[arg(required = true)]
    recordings: Vec<PathBuf>,
    #[command(flatten)]
    spelling: Spelling,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome, Failure> {
    let model = inputs::model(&arguments.model, console)?;
    let recordings = inputs::recordings(&arguments.recordings, console)?;
    if let Some((data, first)) = model.trained_on.as_ref().zip(recordings.first())
        && data.game != first.header.game
    {
        let cause =
            format!("its game is `{}`, but the model learned `{}`", first.header.game, data.game);
        return Err(Problem::at(first.name.as_ref(), 1, cause).into());
    }
    arguments.spelling.check_against(&model.tree, &recordings, console)?;
    let traces = inputs::traces(&recordings, &model.tree, console)?;
    let traces: Vec<&Trace<'_>> = traces.iter().collect();
    let was_seen = |group: &&str| {
        model.trained_on.iter().any(|data| data.groups.iter().any(|known| known == group))
    };
    let seen: BTreeSet<&str> =
        traces.iter().map(|trace| trace.player.group()).filter(was_seen).collect();
    if let Some(first) = seen.first() {
        let cause = format!(
            "the model learned from {} named as here, such as `{first}`",
            counted(seen.len(), "group")
        );
        console.warn([Problem::new(&arguments.model, cause)
            .hint("if they are the same players, the score flatters it")]);
    }
    let (scores, as_written) = console.progress("Predicting", 2 * traces.len(), |progress| {
        (score(&model, &traces, progress), score(&Model::new(&model.tree, None), &traces, progress))
    });
    let by_map = grouped(traces.iter().map(|trace| trace.recording.header.map).zip(&scores));
    let by_map: BTreeMap<_, f64> =
        by_map.into_iter().map(|(map, scores)| (map, accuracy(scores))).collect();
    let summary = Summary::of(scores.iter().map(|score| &score.coverage));
    let mut text = format!(
        "Next-action accuracy: {} of {} in {} (the tree as written: {})\n",
        precise_percent(accuracy(&scores)),
        counted(summary.actions, "action"),
        counted(summary.traces, "trace"),
        precise_percent(accuracy(&as_written)),
    );
    text.extend(
        by_map.iter().map(|(map, &share)| format!("  {map}: {}\n", precise_percent(share))),
    );
    text += &format!(
        "With its modifiers, and pauses anywhere: {:.3} ± {:.3} unexplained, at {:.2} interventions an action\n",
        summary.unexplained, summary.unexplained_deviation, summary.interventions_per_action,
    );
    let mut json = json!(summary);
    json["next_action_accuracy"] = json!(accuracy(&scores));
    json["accuracy_as_written"] = json!(accuracy(&as_written));
    json["accuracy_by_map"] = json!(by_map);
    json["groups_seen_in_learning"] = json!(seen);
    Ok(Outcome { text, json })
}
