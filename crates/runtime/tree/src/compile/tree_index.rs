//! The top of a file: its trees, which is the main one, and the ids of the calls between them.

use playalike_scene::{CompactSort, Problem, nearest_name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::size::MOST_PROBLEMS;
use crate::palette::{SETTINGS_TREE, STAND_IN_ENDING};
use crate::source::uncalled;
use crate::xml::{Attribute, Document, Element, ElementId, MAX_TAG_KILOBYTES};

const MAX_SETTINGS: usize = 1000;

#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub id: &'a str,
    pub body: &'a Element,
}

pub struct TreeIndex<'a> {
    document: &'a Document,
    pub trees: Vec<Definition<'a>>,
    pub main: Definition<'a>,
    pub settings: Vec<&'a Element>,
    pub warnings: Vec<Problem>,
    /// The keywords of our expressions that the file uses as variables.
    pub shadowed: Vec<&'static str>,
    by_id: FxHashMap<&'a str, Definition<'a>>,
    declarations: FxHashMap<&'a str, &'a Element>,
    call_ids: FxHashMap<ElementId, String>,
}

impl<'a> TreeIndex<'a> {
    pub fn of(document: &'a Document, allows_unknown: bool) -> Result<Self, Problem> {
        let fault = |element: &Element, cause: String| document.problem(element.line, cause);
        let root = document.root();
        let calls = document.elements().filter(|element| element.tag == "SubTree");
        let callees = calls.filter_map(|call| call.value("ID"));
        let called: FxHashSet<&str> = callees.chain(root.value("main_tree_to_execute")).collect();
        let mut trees: Vec<Definition<'a>> = Vec::new();
        let stray = |&line: &usize| {
            let problem = document.problem(line, "this stands outside any node, and is ignored");
            problem.hint("a node is <Name/>, and a comment is <!-- text -->")
        };
        let (mut by_id, mut warnings) =
            (FxHashMap::default(), Vec::from_iter(document.stray_lines.iter().map(stray)));
        for element in document.children(root) {
            match &*element.tag {
                "BehaviorTree" => {}
                "TreeNodesModel" => continue,
                "include" if allows_unknown => continue,
                "include" => {
                    let problem = fault(element, "a file in a `ros_pkg` cannot be found".into());
                    return Err(problem.hint("give its `path` from this file's folder"));
                }
                tag => {
                    let cause = format!("`{tag}` means nothing directly in `root`, and is ignored");
                    let problem = fault(element, cause);
                    warnings.extend((warnings.len() < MOST_PROBLEMS).then(|| {
                        problem.suggest(tag, ["BehaviorTree", "TreeNodesModel", "include"])
                    }));
                    continue;
                }
            }
            let id = element.value("ID").unwrap_or_default();
            if by_id.contains_key(id) {
                let cause =
                    format!("two trees have the ID `{id}`, and only this later one is used");
                let problem = fault(element, cause);
                warnings.extend((warnings.len() < MOST_PROBLEMS).then_some(problem));
            }
            let is_near = nearest_name(id, [SETTINGS_TREE]).is_some();
            if id != SETTINGS_TREE && is_near && !called.contains(id) {
                return Err(fault(element, format!("the tree `{id}` is never used"))
                    .suggest(id, [SETTINGS_TREE]));
            }
            let mut children = document.children(element);
            let (Some(body), None) = (children.next(), children.next()) else {
                let problem = fault(element, format!("the tree `{id}` needs exactly one child"));
                return Err(problem.hint("put several in a Sequence or a Fallback"));
            };
            trees.push(Definition { id, body });
            by_id.insert(id, Definition { id, body });
        }
        trees.retain(|tree| tree.id != SETTINGS_TREE && by_id[tree.id].body.id == tree.body.id);
        let settings: Vec<&Element> = match by_id.remove(SETTINGS_TREE) {
            Some(tree) if tree.body.tag == "Sequence" => document.children(tree.body).collect(),
            tree => Vec::from_iter(tree.map(|tree| tree.body)),
        };
        if let Some(setting) = settings.get(MAX_SETTINGS) {
            let cause = format!("the tree is over the limit of {MAX_SETTINGS} settings");
            return Err(fault(setting, cause));
        }
        if let Some(entry) =
            document.declarations().find(|entry| entry.span.len() > MAX_TAG_KILOBYTES << 10)
        {
            let cause = format!("the declaration is over the limit of {MAX_TAG_KILOBYTES} KB");
            return Err(fault(entry, cause));
        }
        let main = match (root.value("main_tree_to_execute"), &trees[..]) {
            (_, []) => return Err(fault(root, "the file holds no `BehaviorTree`".into())),
            (None, [only]) => *only,
            (None, [first, ..]) => {
                let cause = "the file holds several trees, and names no main one";
                let hint = "add main_tree_to_execute=\"ID\" to `root`";
                if !allows_unknown {
                    return Err(fault(root, cause.into()).hint(hint));
                }
                let main =
                    *uncalled(document).first().and_then(|id| by_id.get(id)).unwrap_or(first);
                warnings.push(
                    fault(root, format!("{cause}, so only `{}` is checked", main.id)).hint(hint),
                );
                main
            }
            (Some(id), _) => *trees.iter().find(|tree| tree.id == id).ok_or_else(|| {
                fault(root, format!("no tree has the ID `{id}`"))
                    .suggest(id, trees.iter().map(|tree| tree.id))
            })?,
        };
        let declared =
            document.declarations().filter_map(|entry| Some((entry.value("ID")?, entry)));
        let (declarations, call_ids) = (declared.collect(), FxHashMap::default());
        let shadowed =
            ["self", "nothing"].into_iter().filter(|name| sets(document, name)).collect();
        let mut tree_index = Self {
            document,
            trees,
            main,
            settings,
            warnings,
            shadowed,
            by_id,
            declarations,
            call_ids,
        };
        for tree in tree_index.trees.clone() {
            tree_index.name_calls(tree.body)?;
        }
        Ok(tree_index)
    }

    pub fn tree(&self, id: &str) -> Option<Definition<'a>> {
        self.by_id.get(id).copied()
    }

    /// The ID of the tree that stands in for a leaf.
    pub fn stand_in(&self, leaf: &str) -> Option<&'a str> {
        self.tree(&format!("{leaf}{STAND_IN_ENDING}")).map(|tree| tree.id)
    }

    pub fn is_given(&self, name: &str) -> bool {
        self.settings.iter().any(|it| it.type_name() == "Given" && it.value("name") == Some(name))
    }

    pub fn call_id(&self, call: &Element) -> Option<String> {
        self.call_ids.get(&call.id).cloned()
    }

    /// The entry of the `TreeNodesModel` for a node type or a subtree.
    pub fn declaration(&self, id: &str) -> Option<&'a Element> {
        self.declarations.get(id).copied()
    }

    pub fn declared_ports(&self, id: &str) -> impl Iterator<Item = &'a Element> + use<'a> {
        let document = self.document;
        self.declaration(id).into_iter().flat_map(|entry| document.children(entry))
    }

    /// The ports that a node is given, and the defaults that the declaration of `id` has for the rest.
    pub fn ports_of(&self, node: &Element, id: &str) -> Vec<Attribute> {
        let defaults = self.declared_ports(id).filter_map(|port| {
            let name = port.value("name").filter(|name| node.attribute(name).is_none())?;
            Some(port.attribute("default")?.renamed(name))
        });
        node.attributes.iter().cloned().chain(defaults).filter(Attribute::is_port).collect()
    }

    /// Gives each call in one tree an id that is its own: its `_id`, else its `name` or callee, with a
    /// number if need be. The learner writes them into the file as `_id`, so that they last.
    fn name_calls(&mut self, body: &'a Element) -> Result<(), Problem> {
        let is_call =
            |node: &&Element| node.tag == "SubTree" || self.stand_in(node.type_name()).is_some();
        let mut calls: Vec<&Element> = self.document.within(body).filter(is_call).collect();
        let rank = |call: &Element| (call.value("_id").is_none(), call.value("name").is_none());
        calls.compact_sort_by(|one, other| rank(one).cmp(&rank(other)));
        let mut uses: FxHashMap<String, usize> = FxHashMap::default();
        for call in calls {
            let stem =
                call.value("_id").or(call.value("name")).or(call.value("ID")).unwrap_or(&call.tag);
            let mut id = stem.to_owned();
            while uses.contains_key(&id) {
                if call.value("_id").is_some() {
                    let problem =
                        self.document.problem(call.line, format!("two calls have the _id `{id}`"));
                    return Err(problem.hint("remove it from the copy"));
                }
                let number = uses.entry(stem.into()).and_modify(|count| *count += 1).or_default();
                id = format!("{stem} {number}");
            }
            uses.insert(id.clone(), 1);
            self.call_ids.insert(call.id, id);
        }
        Ok(())
    }
}

/// Whether a script, a SetBlackboard or a call gives a variable of this name a value.
fn sets(document: &Document, name: &str) -> bool {
    let creates = |before: &str| {
        let rest = before.trim_end().strip_suffix(name);
        rest.is_some_and(|rest| {
            !rest.ends_with(|letter: char| letter.is_alphanumeric() || letter == '_')
        })
    };
    document.elements().any(|element| {
        element.attributes.iter().any(|port| {
            port.value.match_indices(":=").any(|(at, _)| creates(&port.value[..at]))
                || port.name == "output_key" && port.key().unwrap_or(&port.value) == name
                || element.tag == "SubTree" && port.name == name
        })
    })
}
