//! What `learn` says of movement, for each ground that the recordings have.

use playalike_learn::GroundResult;
use playalike_tree::Numbers;
use playalike_tree::movement::GaitNumbers;
use serde_json::{Value, json};

use playalike_output::Summary;
use playalike_output::table::counted;

pub fn figures(gait: Option<&GaitNumbers>) -> Value {
    json!(gait.map(|gait| json!({ "patterns": gait.patterns, "loss": gait.loss, "constant_loss": gait.constant_loss })))
}

pub fn describe(results: &[GroundResult], numbers: &Numbers) -> Summary {
    let (mut text, mut json) = (String::new(), Vec::new());
    for &GroundResult { ground, recordings, with_controls, shortfall } in results {
        let gait = numbers.gaits().find(|gait| gait.senses.ground == ground);
        let heading = match results.len() {
            1 => "movement".into(),
            _ => {
                format!("movement on {} ({})", ground.describe(), counted(recordings, "recording"))
            }
        };
        text.extend(gait.map(|gait| {
            format!(
                "  {heading}: learned from {}; held-out loss {:.2}, against {:.2} for a constant\n",
                counted(gait.patterns, "decision"),
                gait.loss,
                gait.constant_loss
            )
        }));
        text.extend(
            shortfall.map(|why| {
                format!("  {heading}: by the game's routes, since {}\n", why.describe())
            }),
        );
        if (1..recordings).contains(&with_controls) {
            let without = recordings - with_controls;
            text += &format!(
                "    {without} of {recordings} recordings have no controls, so no movement was learned from them\n"
            );
        }
        json.push(json!({ "ground": ground, "recordings": recordings, "with_controls": with_controls, "movement": figures(gait) }));
    }
    Summary { text, json: Value::Array(json) }
}
