use playalike_context::Model;
use playalike_learn::contexts::{accuracy, score};
use playalike_scene::Problem;
use playalike_scene::recording::Library;
use serde_json::json;

use crate::console::{Console, Failure, Outcome};
use crate::inputs;
use crate::table::{Table, precise_percent, thousands};

pub fn run(model: &Model, recordings: &dyn Library, console: &Console) -> Result<Outcome, Failure> {
    let behavior = &model.behavior;
    if model.trained_on.is_none() {
        let problem =
            Problem::new(&behavior.file, "contexts predict nothing until they have learned");
        return Err(problem.hint("name the folder that `playalike learn` wrote").into());
    }
    let evaluations = score(model, &inputs::lives(recordings, behavior, &[], console)?);
    let mut table = Table::new(
        "Each network, beside a constant that ignores its inputs",
        ["patterns", "loss", "constant", "error", "constant"],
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
            let errors = [output.error, output.constant_error].map(|error| {
                if output.is_axis { format!("{error:.3}") } else { precise_percent(error) }
            });
            table.row(
                format!(
                    "{context}: {}{}",
                    output.name,
                    if model.falls_back(plan.context) { " (falls back)" } else { "" }
                ),
                shared
                    .map(|cell| if index == 0 { cell } else { String::new() })
                    .into_iter()
                    .chain(errors),
            );
        }
        let mut entry = json!(evaluation);
        entry["context"] = json!(context);
        entry["falls_back"] = json!(model.falls_back(plan.context));
        networks.push(entry);
    }
    if networks.is_empty() {
        return Err(Problem::new(
            &behavior.file,
            "the players are never in a context that has learned anything",
        )
        .into());
    }
    table.note = "An axis's error is a root mean square. Any other is how often the likeliest value is wrong.".into();
    let accuracy = accuracy(evaluations.iter().flatten());
    let headline = accuracy.map(|shares| {
        let [ours, constant] = shares.map(precise_percent);
        format!("Next-action accuracy, over buttons and choices: {ours} (a constant: {constant})\n")
    });
    let json = json!({
        "next_action_accuracy": accuracy.map(|[ours, _]| ours),
        "accuracy_of_constant": accuracy.map(|[_, constant]| constant),
        "networks": networks,
    });
    Ok(Outcome { text: format!("{}{table}", headline.unwrap_or_default()), json })
}
