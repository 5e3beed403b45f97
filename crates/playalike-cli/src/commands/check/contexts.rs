use std::path::Path;

use playalike_context::{ContextId, Model};
use serde_json::json;

use playalike::learning::Summary;
use playalike_output::table::counted;
use playalike_output::table::listed;
use playalike_report::played_by;

pub fn describe(path: &Path, model: &Model) -> Summary {
    let behavior = &model.behavior;
    let contexts = counted(behavior.contexts.len(), "context");
    let networks = counted(behavior.networks.len(), "network");
    let sizes = format!("{contexts} and {networks}");
    let origin = model.trained_on.as_ref().map_or(String::new(), |data| {
        format!(", learned from {} of {}", counted(data.traces, "trace"), data.game)
    });
    let controls: Vec<&str> =
        behavior.controls().iter().map(|control| control.name.as_str()).collect();
    let mut text = format!(
        "{}: {sizes}{origin}, deciding every {} s\n  controls: {}\n",
        path.display(),
        behavior.interval.0,
        listed(&controls)
    );
    let mut contexts = Vec::new();
    for (id, context) in (0..).map(ContextId).zip(&behavior.contexts) {
        let within = behavior.parent_names(context);
        let place = if within.is_empty() {
            String::new()
        } else {
            format!(" (within {})", listed(&within))
        };
        let played_by = played_by(model, id);
        text += &format!("  {}{place}: {played_by}\n", context.name);
        contexts.push(json!({ "name": context.name, "line": context.line, "within": within, "played_by": played_by }));
    }
    let json = json!({
        "file": path.to_string_lossy(),
        "method": "contexts",
        "controls": controls,
        "contexts": contexts,
        "trained_on": model.trained_on,
    });
    Summary { text, json }
}
