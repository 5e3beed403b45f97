//! What `learn` says of movement, for each ground that the recordings have.

use playalike_learn::GroundResult;
use playalike_tree::Numbers;
use playalike_tree::movement::MovementNumbers;
use serde_json::{Value, json};

use playalike_output::Summary;
use playalike_output::table::counted;

pub fn figures(movement: Option<&MovementNumbers>) -> Value {
    json!(movement.map(|movement| json!({ "patterns": movement.patterns, "loss": movement.loss, "constant_loss": movement.constant_loss })))
}

pub fn describe(results: &[GroundResult], numbers: &Numbers) -> Summary {
    let (mut text, mut json) = (String::new(), Vec::new());
    for &GroundResult { ground, recordings, with_controls, shortfall } in results {
        let movement = numbers.movements().find(|movement| movement.senses.ground == ground);
        let heading = match results.len() {
            1 => "movement".into(),
            _ => {
                format!("movement on {} ({})", ground.describe(), counted(recordings, "recording"))
            }
        };
        text.extend(movement.map(|movement| {
            format!(
                "  {heading}: learned from {}; held-out loss {:.2}, against {:.2} for a constant\n",
                counted(movement.patterns, "decision"),
                movement.loss,
                movement.constant_loss
            )
        }));
        if let Some(why) = shortfall {
            text += &format!("  {heading}: by the game's routes, since {}\n", why.describe());
        }
        if (1..recordings).contains(&with_controls) {
            let without = recordings - with_controls;
            text += &format!(
                "    {without} of {recordings} recordings have no controls, so no movement was learned from them\n"
            );
        }
        json.push(json!({ "ground": ground, "recordings": recordings, "with_controls": with_controls, "movement": figures(movement) }));
    }
    Summary { text, json: Value::Array(json) }
}
