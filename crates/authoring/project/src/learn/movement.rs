//! The contexts that a designer wrote for a tree's movement, and what `learn` says of movement.

use std::path::Path;
use std::sync::Arc;

use playalike_agent::{AnyModel, Error};
use playalike_context::{Behavior, Verdict};
use playalike_learn::GroundResult;
use playalike_output::Summary;
use playalike_output::files::NamedFile;
use playalike_output::table::counted;
use playalike_scene::{Folder, Problem};
use playalike_tree::MOVEMENT_FILES;
use serde_json::{Value, json};

/// Those that lie beside a tree's file, each checked against the recordings' names.
pub fn written_beside(
    tree: &Path,
    in_memory: Option<&[NamedFile]>,
    check: impl Fn(&AnyModel) -> Result<(), Error>,
) -> Result<Vec<Arc<Behavior>>, Error> {
    let mut written = Vec::new();
    for [name, _] in MOVEMENT_FILES {
        let file = tree.with_file_name(name);
        let model = match in_memory.map(|files| files.iter().find(|it| it.0 == name)) {
            Some(Some((_, bytes))) => {
                AnyModel::as_written(Behavior::read(Folder::Memory(&[(name, bytes)]), name, &[])?)
            }
            None if tree.is_file() && file.is_file() => AnyModel::open(&file, &[])?,
            _ => continue,
        };
        if model.contexts().iter().any(|it| it.behavior.steering.is_none()) {
            let cause = "these contexts have no [steering], so they cannot work the keys for the tree beside them";
            let hint = "add one, or move the file away to have it written for you";
            return Err(Problem::new(&file, cause).hint(hint).into());
        }
        check(&model)?;
        written.extend(model.contexts().iter().map(|it| it.behavior.clone()));
    }
    Ok(written)
}

/// The decisions, and the held-out losses of the networks and of a constant.
fn figures(result: &GroundResult) -> Option<(usize, [f64; 2])> {
    let learned = result.steering_networks().filter(|it| it.verdict == Verdict::Learned);
    let tests = learned.clone().filter_map(|it| it.on_held_out.as_ref());
    let tested: usize = tests.clone().map(|test| test.patterns).sum();
    let weighted = tests.map(|it| {
        [it.loss, it.constant_loss].map(|loss| loss * it.patterns as f64 / tested as f64)
    });
    let losses = weighted.fold([0.0; 2], |sum, it| [sum[0] + it[0], sum[1] + it[1]]);
    result.shortfall.is_none().then(|| (learned.map(|it| it.patterns).sum(), losses))
}

pub fn as_json(result: Option<&GroundResult>) -> Value {
    json!(result.and_then(figures).map(|(patterns, [loss, constant_loss])| {
        json!({ "patterns": patterns, "loss": loss, "constant_loss": constant_loss })
    }))
}

pub fn describe(results: &[GroundResult]) -> Summary {
    let (mut text, mut json) = (String::new(), Vec::new());
    for result @ &GroundResult { ground, recordings, with_controls, shortfall, .. } in results {
        let heading = match results.len() {
            1 => "movement".into(),
            _ => {
                format!("movement on {} ({})", ground.describe(), counted(recordings, "recording"))
            }
        };
        if let Some(why) = shortfall {
            text += &format!("  {heading}: by the game's routes, since {}\n", why.describe());
        }
        if let Some((patterns, [loss, constant])) = figures(result) {
            let has_keys = result.behavior.steering.as_ref().is_some_and(|it| it.keys.is_some());
            text += &format!(
                "  {heading}: learned from {}; held-out loss {loss:.2}, against {constant:.2} for a constant\n    by the contexts {} {}{}\n",
                counted(patterns, "decision"),
                if result.is_written { "in" } else { "that were written into the model's" },
                result.behavior.file.display(),
                if has_keys && with_controls == recordings {
                    ""
                } else {
                    ", with moves inferred from positions"
                },
            );
        }
        json.push(json!({ "ground": ground, "recordings": recordings, "with_controls": with_controls, "movement": as_json(Some(result)) }));
    }
    Summary { text, json: Value::Array(json) }
}
