use std::collections::BTreeMap;

use playalike_learn::parameters::ParameterScore;
use playalike_learn::statistics::grouped;
use playalike_learn::{
    CoverageSummary, accuracy, action_baselines, log_loss, parameters, score, score_movement,
};
use playalike_scene::recording::RecordingSource;
use playalike_tree::Model;
use serde_json::json;

use playalike_agent::{Error, TreeModel};
use playalike_learn::training::traces;
use playalike_output::table::{counted, precise_percent};
use playalike_output::{Monitor, Summary};
use playalike_report::accuracy::{baselines, figures, keys};

pub fn run(
    model: &TreeModel,
    recordings: &dyn RecordingSource,
    monitor: &Monitor,
) -> Result<Summary, Error> {
    let traces = traces(recordings, &model.tree, monitor)?;
    let [scores, as_written] =
        monitor.progress("Predicting", 2 * traces.origins().len(), |progress| {
            [&**model, &Model::new(&model.tree, None)].map(|model| score(model, &traces, progress))
        })?;
    let (scores, as_written) = (scores?, as_written?);
    let movement = score_movement(model, &traces, |trace| &scores[trace].coverage)?;
    let trivial = action_baselines(&traces)?;
    let parameters = parameters::score(model, &traces, &scores)?;
    let by_map = grouped(traces.origins().map(|origin| origin.map).zip(&scores));
    let by_map: BTreeMap<_, f64> =
        by_map.into_iter().map(|(map, scores)| (map, accuracy(scores))).collect();
    let summary = CoverageSummary::of(scores.iter().map(|score| &score.coverage));
    let mut text = format!(
        "Next-action accuracy: {} of {} in {} (the tree as written: {})\n",
        precise_percent(accuracy(&scores)),
        counted(summary.actions, "action"),
        counted(summary.traces, "trace"),
        precise_percent(accuracy(&as_written)),
    );
    text += &format!(
        "  log loss: {:.3} (the tree as written: {:.3})\n  baselines: {}\n",
        log_loss(&scores),
        log_loss(&as_written),
        baselines(&trivial),
    );
    text.extend(
        by_map.iter().map(|(map, &share)| format!("  {map}: {}\n", precise_percent(share))),
    );
    if let Some(score) = &movement {
        text += &format!("Next key, on the way to the player's target: {}", keys(score));
    }
    for ParameterScore { verb, name, hits } in &parameters {
        text += &format!("The `{name}` of `{verb}`, given its target: {}", figures(hits, "  "));
    }
    text += &format!(
        "With its modifiers, and pauses anywhere: {:.3} ± {:.3} unexplained, at {:.2} interventions an action\n",
        summary.unexplained, summary.unexplained_deviation, summary.interventions_per_action,
    );
    let mut json = json!(summary);
    json["next_action_accuracy"] = json!(accuracy(&scores));
    json["accuracy_as_written"] = json!(accuracy(&as_written));
    json["accuracy_by_map"] = json!(by_map);
    json["log_loss"] = json!(log_loss(&scores));
    json["log_loss_as_written"] = json!(log_loss(&as_written));
    json["baselines"] = json!(trivial);
    json["parameters"] = json!(parameters);
    json["movement"] = json!(movement);
    Ok(Summary { text, json })
}
