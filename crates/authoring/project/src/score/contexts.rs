use playalike_context::Model;
use playalike_learn::Baseline;
use playalike_learn::contexts::{key_score, score};
use playalike_scene::Problem;
use playalike_scene::recording::RecordingSource;
use serde_json::json;

use playalike_agent::Error;
use playalike_learn::training::lives;
use playalike_output::table::{Table, precise_percent, thousands};
use playalike_output::{Monitor, Summary};
use playalike_report::{TrackerCard, accuracy};

pub fn run(
    model: &Model,
    recordings: &dyn RecordingSource,
    monitor: &Monitor,
) -> Result<Summary, Error> {
    let behavior = &model.behavior;
    if model.trained_on.is_none() {
        let problem =
            Problem::new(&behavior.file, "contexts predict nothing until they have learned");
        return Err(problem.hint("name the folder that `playalike learn` wrote").into());
    }
    let lives = lives(recordings, behavior, &[], monitor)?;
    let (evaluations, trackers) = (score(model, &lives), TrackerCard::all(model, &lives, &[]));
    let mut table = Table::new(
        "Each network, beside a constant that ignores its inputs, and holding the last value",
        ["patterns", "loss", "constant", "error", "constant", "holding", "at changes"],
    );
    let mut networks = Vec::new();
    for (plan, evaluation) in behavior.networks.iter().zip(&evaluations) {
        let (context, Some(evaluation)) = (behavior.context(plan.context).name, evaluation) else {
            continue;
        };
        for (index, output) in evaluation.outputs.iter().enumerate() {
            let shared = [
                thousands(evaluation.patterns),
                format!("{:.3}", evaluation.loss),
                format!("{:.3}", evaluation.constant_loss),
            ];
            let keys = output.keys.as_ref();
            let holding = keys
                .map(|keys| 1.0 - keys.all.baselines[&Baseline::HoldKeys])
                .or(output.repeating_error);
            let at_changes = keys.and_then(|keys| Some(1.0 - keys.changes.as_ref()?.accuracy));
            let errors = [Some(output.error), Some(output.constant_error), holding, at_changes];
            let errors = errors.map(|error| match error {
                None => "-".into(),
                Some(error) if output.is_axis => format!("{error:.3}"),
                Some(error) => precise_percent(error),
            });
            let note = if model.falls_back(plan.context) { " (falls back)" } else { "" };
            let cells = shared.map(|cell| if index == 0 { cell } else { String::new() });
            table.row(format!("{context}: {}{note}", output.name), cells.into_iter().chain(errors));
        }
        let mut entry = json!(evaluation);
        entry["context"] = json!(context);
        entry["falls_back"] = json!(model.falls_back(plan.context));
        networks.push(entry);
    }
    if networks.is_empty() {
        let cause = "the players are never in a context that has learned anything";
        return Err(Problem::new(&behavior.file, cause).into());
    }
    table.note = "An axis's error is a root mean square. Any other is how often the likeliest value is wrong.\n\
        The last column is the network's error where the player changed the value.".into();
    // Where a script stands in, a network's predictions are not what plays.
    let evaluated = behavior.networks.iter().zip(&evaluations);
    let playing = evaluated.filter(|(plan, _)| !model.falls_back(plan.context));
    let keys = key_score(playing.filter_map(|(_, evaluation)| evaluation.as_ref()));
    let keys = keys.as_ref();
    let headline = keys.map(|keys| {
        format!("Next-action accuracy, over buttons and choices: {}", accuracy::keys(keys))
    });
    let json = json!({
        "next_action_accuracy": keys.map(|keys| keys.all.accuracy),
        "accuracy_of_constant": keys.map(|keys| keys.all.baselines[&Baseline::Constant]),
        "log_loss": keys.map(|keys| keys.all.log_loss),
        "baselines": keys.map(|keys| &keys.all.baselines),
        "changes": keys.map(|keys| &keys.changes),
        "networks": networks,
        "trackers": trackers,
    });
    let trackers = TrackerCard::comparison(&trackers).map(|it| it.to_string()).unwrap_or_default();
    Ok(Summary { text: format!("{}{table}{trackers}", headline.unwrap_or_default()), json })
}
