//! What a tree leaves to its game.

use playalike_scene::{Problem, nearest_name};
use playalike_tree::palette::{self, STAND_IN_ENDING};
use playalike_tree::{Tree, UnknownRole};
use serde_json::{Map, Value};

use playalike::learning::{Monitor, Summary};
use playalike_output::table::listed;

/// Each role, its key in JSON, and its heading.
const ROLES: [(UnknownRole, &str, &str); 5] = [
    (UnknownRole::Leaf, "leaves", "leaves without a stand-in"),
    (UnknownRole::Decorator, "decorators", "decorators defined elsewhere"),
    (UnknownRole::Control, "controls", "controls defined elsewhere"),
    (UnknownRole::SubTree, "subtrees", "subtrees defined elsewhere"),
    (UnknownRole::Variable, "variables", "variables set elsewhere"),
];

pub fn describe(tree: &Tree, monitor: &Monitor) -> Summary {
    monitor.warn(near_misses(tree));
    let (mut text, mut json) = (String::new(), Map::new());
    for (role, key, heading) in ROLES {
        let of_role = tree.unknown.iter().filter(|unknown| unknown.role == role);
        let names: Vec<&str> = of_role.map(|unknown| &*unknown.name).collect();
        if let Some(first) = names.first() {
            let names = listed(&names);
            let remedy = remedy(role, first);
            text += &format!("  {heading}: {names}\n    to learn the tree, {remedy}\n");
        }
        json.insert(key.into(), names.into());
    }
    Summary { text, json: Value::Object(json) }
}

fn remedy(role: UnknownRole, name: &str) -> String {
    match role {
        UnknownRole::Leaf => format!(
            "write each with built-in leaves, as in <BehaviorTree ID=\"{name}{STAND_IN_ENDING}\">"
        ),
        UnknownRole::SubTree => "<include> their files".into(),
        UnknownRole::Variable => format!(
            "put <Given name=\"{name}\" value=\"...\"/> for each among its LearningSettings"
        ),
        _ => "replace them with standard nodes".into(),
    }
}

/// Allowing unknown types would otherwise hide a slip in the name of a known one.
fn near_misses(tree: &Tree) -> impl Iterator<Item = Problem> {
    let branches = tree
        .unknown
        .iter()
        .filter(|unknown| matches!(unknown.role, UnknownRole::Control | UnknownRole::Decorator));
    branches.filter_map(|unknown| {
        let nearest = nearest_name(&unknown.name, palette::tickable().map(|known| known.name))?;
        let problem = tree
            .document
            .problem(unknown.line, format!("`{}` is taken to be the game's own", unknown.name));
        (nearest != unknown.name).then(|| problem.hint(format!("did you mean `{nearest}`?")))
    })
}
