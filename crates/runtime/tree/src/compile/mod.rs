//! From a file in BehaviorTree.CPP's XML to a flat tree, with every problem that the file has.

mod blackboards;
mod built_in;
mod compiler;
mod ports;
mod settings;
mod size;
mod stock;
mod tree_index;
mod types;
mod variable_faults;

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use playalike_scene::recording::NameRole;
use playalike_scene::{CompactSort, Folder, Problem, Symbol, text};
use rustc_hash::FxHashSet;

pub use compiler::Host;
pub use size::Size;

use crate::modifiers::{Declared, Modifier};
use crate::palette::{CONDITIONS, Category};
use crate::tick::first_free_byte;
use crate::tree::Node;
use crate::xml::{Document, Element};
use crate::{Kind, LeafType, NodeId, NodeInfo, Status, Tree, Unknown, UnknownRole, source};
use blackboards::{Blackboards, ScopeId};
use compiler::Compiler;
use ports::Ports;
use tree_index::TreeIndex;
use types::Typed;

impl Tree {
    pub fn open(file: &Path, host: Host<'_>) -> Result<Self, Vec<Problem>> {
        let folder = Folder::Disk(file.parent().unwrap_or(file));
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let document =
            text::open(file).and_then(|bytes| source::gather(folder, &name, file, bytes));
        Self::compile(document, host)
    }

    pub fn load(folder: Folder<'_>, name: &str, host: Host<'_>) -> Result<Self, Vec<Problem>> {
        let gather = |bytes| source::gather(folder, name, &folder.path(name), bytes);
        Self::compile(folder.open(name).and_then(gather), host)
    }

    /// Compiles a tree that includes no other file, and that messages call `file`.
    pub fn read(file: &Path, bytes: impl Read, leaves: &[LeafType]) -> Result<Self, Vec<Problem>> {
        Self::compile(source::gather(Folder::Memory(&[]), "", file, bytes), leaves.into())
    }

    fn compile(document: Result<Document, Problem>, host: Host<'_>) -> Result<Self, Vec<Problem>> {
        let document = Arc::new(document.map_err(|problem| vec![problem])?);
        let tree_index =
            TreeIndex::of(&document, host.allows_unknown).map_err(|problem| vec![problem])?;
        let mut compiler = Compiler {
            document: &document,
            tree_index: &tree_index,
            host,
            nodes: Vec::new(),
            info: Vec::new(),
            scopes: Vec::new(),
            declared: Vec::new(),
            blackboards: Blackboards::new(host.beside),
            mentions: Vec::new(),
            mentioned: FxHashSet::default(),
            own_words: FxHashSet::default(),
            warnings: tree_index.warnings.clone(),
            unknown: Vec::new(),
            calls: vec![tree_index.main.id],
            problems: Vec::new(),
            is_too_large: false,
        };
        compiler.blackboards.size.add_text(&document.text);
        compiler.node(tree_index.main.body, Place { parent: None, scope: ScopeId::ROOT, depth: 0 });
        compiler.finish(document.clone())
    }
}

/// Where a node is being compiled.
#[derive(Clone, Copy)]
struct Place {
    parent: Option<NodeId>,
    scope: ScopeId,
    depth: usize,
}

impl<'a> Compiler<'a> {
    fn node(&mut self, element: &'a Element, place: Place) {
        if !self.admits(element, place.depth) {
            return;
        }
        let tag = element.type_name();
        let place = Place { depth: place.depth + 1, ..place };
        if let Some(modifier) = Modifier::ALL.into_iter().find(|modifier| modifier.tag() == tag) {
            return self.modifier(modifier, element, place);
        }
        let id = NodeId(self.nodes.len() as u16);
        let mut ports = Ports::new(self, element, place.scope);
        let conditions = ports.conditions();
        let Typed { kind, category, callee } = ports.typed();
        let has_stand_in = callee.is_some() && tag != "SubTree";
        let info = NodeInfo { has_stand_in, ..ports.into_info(tag, place.parent) };
        // A node that failed to compile keeps its place, so that those below it are checked too.
        let kind = kind.unwrap_or(Kind::Constant(Status::Failure));
        self.nodes.push(Node {
            kind,
            end: id,
            own: 0,
            is_plain: conditions.is_none(),
            shortcut: Default::default(),
            conditions,
            sites: Default::default(),
        });
        self.info.push(info);
        self.scopes.push(place.scope);
        self.check_size(element, 0);
        let below = Place { parent: Some(id), ..place };
        if let Some(category) = category {
            self.check_children(element, category);
        }
        if let Some(callee) = callee {
            self.call(id, element, &callee, below);
        }
        self.document.children(element).for_each(|child| self.node(child, below));
        self.nodes[id.index()].end = NodeId(self.nodes.len() as u16);
    }

    /// A modifier is folded into the node below it, so that learning moves no node.
    fn modifier(&mut self, modifier: Modifier, element: &'a Element, place: Place) {
        self.check_children(element, Category::Decorator);
        for attribute in
            element.attributes.iter().filter(|attribute| !matches!(&*attribute.name, "name" | "ID"))
        {
            if !attribute.name.starts_with('_') || CONDITIONS.contains(&&*attribute.name) {
                let name = &attribute.name;
                let cause =
                    format!("a modifier has a `name` and nothing else, but this has `{name}`");
                self.problems.push(
                    self.document.problem(attribute.line, cause).hint("put it on the node below"),
                );
            }
        }
        let id = element.value("name").unwrap_or_default().into();
        let node = NodeId(self.nodes.len() as u16);
        self.declared.push(Declared { modifier, node, id, line: element.line });
        self.document.children(element).for_each(|child| self.node(child, place));
    }

    fn check_children(&mut self, element: &Element, category: Category) {
        let (tag, count) = (element.type_name(), self.document.children(element).len());
        let cause = match category {
            Category::Control if count == 0 => format!("`{tag}` needs at least one child"),
            Category::Decorator if count != 1 => {
                format!("`{tag}` needs one child, and has {count}")
            }
            Category::Action | Category::Condition if count > 0 => {
                format!("`{tag}` can have no children")
            }
            _ => return,
        };
        self.problems.push(self.document.problem(element.line, cause));
    }

    fn call(&mut self, node: NodeId, element: &'a Element, id: &str, place: Place) {
        let Some(callee) = self.tree_index.tree(id) else {
            let problem = self.document.problem(element.line, format!("no tree has the ID `{id}`"));
            return self
                .problems
                .push(problem.suggest(id, self.tree_index.trees.iter().map(|tree| tree.id)));
        };
        if self.calls.contains(&id) {
            let cause = format!("a tree calls itself: {} > {id}", self.calls.join(" > "));
            return self.problems.push(self.document.problem(element.line, cause));
        }
        self.info[node.index()].call_id = self.tree_index.call_id(element);
        let autoremap = Ports::new(self, element, place.scope).flag("_autoremap");
        let mut ports =
            self.tree_index.ports_of(element, element.value("ID").unwrap_or(&element.tag));
        ports.retain(|port| !autoremap || element.attribute(&port.name).is_some());
        self.own_words.extend(
            ports.iter().filter(|port| port.key().is_none()).map(|port| Symbol::new(&port.value)),
        );
        let scope = self.blackboards.enter((element.id, place.scope), autoremap, ports.into_iter());
        self.calls.push(callee.id);
        self.node(callee.body, Place { scope, ..place });
        self.calls.pop();
    }

    fn finish(mut self, document: Arc<Document>) -> Result<Tree, Vec<Problem>> {
        let settings = self.settings();
        let given = self.blackboards.accept(self.host.offered);
        let unset = self.blackboards.accept_unset(|_| self.host.allows_unknown).into_iter();
        let role = UnknownRole::Variable;
        self.unknown.extend(unset.map(|(_, name, line)| Unknown { role, name, line }));
        self.unknown.compact_sort();
        self.unknown
            .dedup_by(|later, first| (later.role, &later.name) == (first.role, &first.name));
        // A node that failed to compile sets nothing, which would only add false reports.
        if self.problems.is_empty() {
            self.problems = self.blackboards.problems(&document);
        }
        refuse(std::mem::take(&mut self.problems))?;
        let mut fresh = vec![0; first_free_byte(self.nodes.len())];
        let variables = self.blackboards.lay_out(&self.nodes, &self.info, &mut fresh);
        for (info, &scope) in self.info.iter_mut().zip(&self.scopes) {
            info.in_scope = self.blackboards.variables_in(scope);
        }
        let mut warnings = self.warnings();
        Problem::put_in_order(&mut warnings);
        self.mentions
            .retain(|(role, name, _)| *role != NameRole::Word || !self.own_words.contains(name));
        let Self { nodes, info, declared, mentions, unknown, blackboards, .. } = self;
        let sites = Vec::new();
        let mut tree = Tree {
            nodes,
            info,
            variables,
            sites,
            declared,
            mentions,
            given,
            fresh,
            settings,
            unknown,
            warnings,
            size: blackboards.size,
            document,
        };
        for id in tree.nodes() {
            let bytes = tree.kind(id).own_bytes(tree.children(id).count());
            let node = &mut tree.nodes[id.index()];
            node.own = tree.fresh.len();
            if let Kind::Custom(custom) = &mut node.kind {
                custom.state_at = node.own;
            }
            tree.fresh.resize(tree.fresh.len() + bytes, 0);
        }
        tree.annotate();
        refuse(tree.misplaced_modifiers())?;
        Ok(tree)
    }

    /// A game that gives some leaves has most likely misspelt, or forgotten, one that it does not.
    fn warnings(&self) -> Vec<Problem> {
        let mut missing: Vec<&NodeInfo> = (self.nodes.iter().zip(&self.info))
            .filter(|(node, info)| info.has_stand_in && matches!(node.kind, Kind::SubTree))
            .map(|(_, info)| info)
            .filter(|_| !self.host.leaves.is_empty())
            .collect();
        missing.compact_sort_by(|one, other| one.tag.cmp(&other.tag));
        missing.dedup_by_key(|info| &info.tag);
        let warn = |info: &NodeInfo| {
            let cause = format!("the game gives no leaf `{}`, so its stand-in plays", info.tag);
            self.document.problem(info.line, cause)
        };
        self.warnings.iter().cloned().chain(missing.into_iter().map(warn)).collect()
    }
}

fn refuse(mut problems: Vec<Problem>) -> Result<(), Vec<Problem>> {
    Problem::put_in_order(&mut problems);
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}
