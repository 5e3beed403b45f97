//! The top of a file: its trees, which is the main one, and the ids of the calls between them.

use playalike_scene::{Problem, nearest_name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::palette::SETTINGS_TREE;
use crate::xml::{Attribute, Document, Element, ElementId};

#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub id: &'a str,
    pub body: &'a Element,
}

pub struct Outline<'a> {
    document: &'a Document,
    pub trees: Vec<Definition<'a>>,
    pub main: Definition<'a>,
    pub settings: Option<&'a Element>,
    call_ids: FxHashMap<ElementId, String>,
}

/// A node's type is its tag or, in the explicit form, its `ID`.
pub fn type_name(element: &Element) -> &str {
    match &*element.tag {
        tag @ ("Action" | "Condition" | "Control" | "Decorator") => {
            element.value("ID").unwrap_or(tag)
        }
        tag => tag,
    }
}

impl<'a> Outline<'a> {
    pub fn of(document: &'a Document) -> Result<Self, Problem> {
        let fault =
            |element: &Element, cause: String| Problem::at(&document.file, element.line, cause);
        let root = document.root();
        if root.tag != "root" {
            let problem = fault(root, format!("the outermost element is `{}`", root.tag));
            return Err(problem.hint("a tree's file starts with <root BTCPP_format=\"4\">"));
        }
        if let Some(format) = root.value("BTCPP_format").filter(|&format| format != "4") {
            return Err(fault(root, format!("BTCPP_format is `{format}`, and only 4 is read")));
        }
        let mut trees: Vec<Definition<'a>> = Vec::new();
        let mut call_ids = FxHashMap::default();
        let mut ids = FxHashSet::default();
        for element in document.children(root) {
            match &*element.tag {
                "BehaviorTree" => {}
                "TreeNodesModel" => continue,
                "include" => {
                    let problem = fault(element, "`include` is not supported".into());
                    return Err(problem.hint("copy the included trees into this file"));
                }
                tag => {
                    let problem =
                        fault(element, format!("`{tag}` cannot stand directly in `root`"));
                    return Err(problem.suggest(tag, ["BehaviorTree", "TreeNodesModel"]));
                }
            }
            let id = element.value("ID").unwrap_or_default();
            if !ids.insert(id) {
                return Err(fault(element, format!("two trees have the ID `{id}`")));
            }
            if id != SETTINGS_TREE
                && nearest_name(id, [SETTINGS_TREE]).is_some()
                && !is_called(document, id)
            {
                return Err(fault(element, format!("the tree `{id}` is never used"))
                    .suggest(id, [SETTINGS_TREE]));
            }
            let mut children = document.children(element);
            let (Some(body), None) = (children.next(), children.next()) else {
                let problem = fault(element, format!("the tree `{id}` needs exactly one child"));
                return Err(problem.hint("put several in a Sequence or a Fallback"));
            };
            name_calls(document, body, &mut call_ids)?;
            trees.push(Definition { id, body });
        }
        let settings = trees
            .iter()
            .position(|tree| tree.id == SETTINGS_TREE)
            .map(|index| trees.remove(index).body);
        let main = match (root.value("main_tree_to_execute"), &trees[..]) {
            (_, []) => return Err(fault(root, "the file holds no `BehaviorTree`".into())),
            (None, [only]) => *only,
            (None, _) => {
                let problem =
                    fault(root, "the file holds several trees, and names no main one".into());
                return Err(problem.hint("add main_tree_to_execute=\"ID\" to `root`"));
            }
            (Some(id), _) => *trees.iter().find(|tree| tree.id == id).ok_or_else(|| {
                fault(root, format!("no tree has the ID `{id}`"))
                    .suggest(id, trees.iter().map(|tree| tree.id))
            })?,
        };
        Ok(Self { document, trees, main, settings, call_ids })
    }

    pub fn call_id(&self, call: &Element) -> Option<String> {
        self.call_ids.get(&call.id).cloned()
    }

    /// The defaults that the `TreeNodesModel` gives a subtree's ports.
    pub fn default_ports(&self, tree: &'a str) -> impl Iterator<Item = Attribute> + use<'a> {
        let document = self.document;
        let models =
            document.children(document.root()).filter(|element| element.tag == "TreeNodesModel");
        models
            .flat_map(|model| document.children(model))
            .filter(move |entry| entry.tag == "SubTree" && entry.value("ID") == Some(tree))
            .flat_map(|entry| document.children(entry))
            .filter_map(|port| {
                Some(Attribute {
                    name: port.value("name")?.into(),
                    ..port.attribute("default")?.clone()
                })
            })
    }
}

fn is_called(document: &Document, id: &str) -> bool {
    document.root().value("main_tree_to_execute") == Some(id)
        || document
            .elements()
            .any(|element| element.tag == "SubTree" && element.value("ID") == Some(id))
}

/// Gives each call in one tree an id that is its own: its `_id`, else its `name` or callee, with a
/// number if need be. The learner writes them into the file as `_id`, so that they last.
fn name_calls(
    document: &Document,
    body: &Element,
    ids: &mut FxHashMap<ElementId, String>,
) -> Result<(), Problem> {
    let mut calls = Vec::new();
    let mut pending = vec![body];
    while let Some(element) = pending.pop() {
        pending.extend(document.children(element));
        calls.extend(Some(element).filter(|element| element.tag == "SubTree"));
    }
    calls.sort_by_key(|call| (call.value("_id").is_none(), call.value("name").is_none(), call.id));
    let mut uses: FxHashMap<String, usize> = FxHashMap::default();
    for call in calls {
        let stem =
            call.value("_id").or(call.value("name")).or(call.value("ID")).unwrap_or_default();
        let mut id = stem.to_owned();
        while uses.contains_key(&id) {
            if call.value("_id").is_some() {
                let problem = Problem::at(
                    &document.file,
                    call.line,
                    format!("two calls have the _id `{id}`"),
                );
                return Err(problem.hint("remove it from the copy"));
            }
            id = format!(
                "{stem} {}",
                uses.entry(stem.into()).and_modify(|count| *count += 1).or_default()
            );
        }
        uses.insert(id.clone(), 1);
        ids.insert(call.id, id);
    }
    Ok(())
}
