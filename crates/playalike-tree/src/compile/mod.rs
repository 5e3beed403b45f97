//! From a file in BehaviorTree.CPP's XML to a flat tree, with every problem that the file has.

mod blackboards;
mod kinds;
mod outline;
mod ports;
mod settings;

use std::path::Path;
use std::sync::Arc;

use playalike_scene::recording::Mention;
use playalike_scene::{Problem, Symbol, text};

use crate::modifiers::{Declared, Modifier};
use crate::palette::{self, Category};
use crate::tick::first_free_byte;
use crate::tree::Node;
use crate::xml::{Document, Element, MAX_DEPTH};
use crate::{Kind, LeafType, NodeId, NodeInfo, Status, Tree};
use blackboards::{Blackboards, ScopeId};
use outline::{Outline, type_name};
use ports::Ports;

const MAX_FILE_MEGABYTES: u64 = 4;
/// With every subtree call written out.
const MAX_NODES: usize = 20_000;

impl Tree {
    pub fn open(file: &Path, custom: &[LeafType]) -> Result<Self, Vec<Problem>> {
        Self::read(file, text::open(file).map_err(|problem| vec![problem])?, custom)
    }

    /// Compiles a tree that messages call `file`.
    pub fn read(
        file: &Path,
        bytes: impl std::io::Read,
        custom: &[LeafType],
    ) -> Result<Self, Vec<Problem>> {
        Self::read_script(file, bytes, custom, &[])
    }

    /// Like [`Self::read`], for a tree whose caller can set the variables that are `offered`.
    pub fn read_script(
        file: &Path,
        bytes: impl std::io::Read,
        custom: &[LeafType],
        offered: &[Symbol],
    ) -> Result<Self, Vec<Problem>> {
        let text = text::read_from(file, bytes, MAX_FILE_MEGABYTES);
        let document =
            text.and_then(|text| Document::parse(file, text)).map_err(|problem| vec![problem])?;
        let document = Arc::new(document);
        let outline = Outline::of(&document).map_err(|problem| vec![problem])?;
        let mut compiler = Compiler {
            document: &document,
            outline: &outline,
            custom,
            nodes: Vec::new(),
            info: Vec::new(),
            scopes: Vec::new(),
            declared: Vec::new(),
            blackboards: Blackboards::new(),
            mentions: Vec::new(),
            calls: vec![outline.main.id],
            problems: Vec::new(),
            is_too_large: false,
        };
        compiler.node(outline.main.body, Place { parent: None, scope: ScopeId::ROOT, depth: 0 });
        compiler.finish(document.clone(), offered)
    }
}

/// Where a node is being compiled.
#[derive(Clone, Copy)]
struct Place {
    parent: Option<NodeId>,
    scope: ScopeId,
    depth: usize,
}

struct Compiler<'a> {
    document: &'a Document,
    outline: &'a Outline<'a>,
    custom: &'a [LeafType],
    nodes: Vec<Node>,
    info: Vec<NodeInfo>,
    /// Each node's blackboard.
    scopes: Vec<ScopeId>,
    declared: Vec<Declared>,
    blackboards: Blackboards,
    mentions: Vec<Mention>,
    /// The trees being written out, to catch one that calls itself.
    calls: Vec<&'a str>,
    problems: Vec<Problem>,
    is_too_large: bool,
}

impl<'a> Compiler<'a> {
    fn problem(&self, line: usize, cause: impl ToString) -> Problem {
        Problem::at(&self.document.file, line, cause)
    }

    fn node(&mut self, element: &'a Element, place: Place) {
        if self.is_too_large
            || self.nodes.len() + self.declared.len() >= MAX_NODES
            || place.depth > MAX_DEPTH
        {
            if !std::mem::replace(&mut self.is_too_large, true) {
                let cause = format!(
                    "with its subtrees written out, the tree is over the limit of {MAX_NODES} nodes or {MAX_DEPTH} levels"
                );
                self.problems.push(self.problem(element.line, cause));
            }
            return;
        }
        let tag = type_name(element);
        let place = Place { depth: place.depth + 1, ..place };
        if let Some(modifier) = Modifier::ALL.into_iter().find(|modifier| modifier.tag() == tag) {
            return self.modifier(modifier, element, place);
        }
        let id = NodeId(self.nodes.len() as u16);
        let mut ports = Ports::new(self, element, place.scope);
        let conditions = ports.conditions();
        let (kind, category) = ports.kind(tag).unzip();
        let info = ports.into_info(tag, place.parent);
        // A node that failed to compile keeps its place, so that those below it are checked too.
        let kind = kind.flatten().unwrap_or(Kind::Constant(Status::Failure));
        let is_call = matches!(kind, Kind::SubTree);
        self.nodes.push(Node {
            kind,
            end: id,
            is_plain: conditions.is_none(),
            conditions,
            sites: Default::default(),
        });
        self.info.push(info);
        self.scopes.push(place.scope);
        let below = Place { parent: Some(id), ..place };
        if let Some(category) = category {
            self.check_children(element, category);
        }
        if is_call {
            self.call(id, element, below);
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
            if !attribute.name.starts_with('_') || ports::CONDITIONS.contains(&&*attribute.name) {
                let cause = format!(
                    "a modifier has a `name` and nothing else, but this has `{}`",
                    attribute.name
                );
                self.problems
                    .push(self.problem(attribute.line, cause).hint("put it on the node below"));
            }
        }
        let id = element.value("name").unwrap_or_default().into();
        let node = NodeId(self.nodes.len() as u16);
        self.declared.push(Declared { modifier, node, id, line: element.line });
        self.document.children(element).for_each(|child| self.node(child, place));
    }

    fn check_children(&mut self, element: &Element, category: Category) {
        let (tag, count) = (type_name(element), self.document.children(element).len());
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
        self.problems.push(self.problem(element.line, cause));
    }

    fn call(&mut self, node: NodeId, element: &'a Element, place: Place) {
        let id = element.value("ID").unwrap_or_default();
        let Some(callee) = self.outline.trees.iter().find(|tree| tree.id == id) else {
            let problem = self.problem(element.line, format!("no tree has the ID `{id}`"));
            return self
                .problems
                .push(problem.suggest(id, self.outline.trees.iter().map(|tree| tree.id)));
        };
        if self.calls.contains(&id) {
            let cause = format!("a tree calls itself: {} > {id}", self.calls.join(" > "));
            return self.problems.push(self.problem(element.line, cause));
        }
        self.info[node.index()].call_id = self.outline.call_id(element);
        let autoremap = Ports::new(self, element, place.scope).flag("_autoremap");
        let defaults = self
            .outline
            .default_ports(id)
            .filter(|port| !autoremap && element.attribute(&port.name).is_none());
        let given =
            element.attributes.iter().filter(|attribute| ports::is_port(&attribute.name)).cloned();
        let scope = self.blackboards.enter(place.scope, autoremap, given.chain(defaults));
        self.calls.push(id);
        self.node(callee.body, Place { scope, ..place });
        self.calls.pop();
    }

    fn finish(mut self, document: Arc<Document>, offered: &[Symbol]) -> Result<Tree, Vec<Problem>> {
        let settings = self.settings();
        let given = self.blackboards.accept(offered);
        // A node that failed to compile sets nothing, which would only add false reports.
        if self.problems.is_empty() {
            self.problems = self.blackboards.problems(&document.file);
        }
        refuse(self.problems)?;
        let mut fresh = vec![0; first_free_byte(self.nodes.len())];
        let variables = self.blackboards.lay_out(&self.nodes, &mut fresh);
        for ((node, info), scope) in self.nodes.iter_mut().zip(&mut self.info).zip(self.scopes) {
            info.in_scope = self.blackboards.variables_in(scope);
            if let Kind::Custom(custom) = &mut node.kind {
                custom.state = fresh.len()..fresh.len() + custom.leaf_type.state_bytes;
                fresh.resize(custom.state.end, 0);
            }
        }
        let Self { nodes, info, declared, mentions, .. } = self;
        let mut tree = Tree {
            nodes,
            info,
            variables,
            sites: Vec::new(),
            declared,
            mentions,
            given,
            fresh,
            settings,
            document,
        };
        tree.annotate();
        refuse(tree.misplaced_modifiers())?;
        Ok(tree)
    }

    fn unknown_type(&self, element: &Element, tag: &str) -> Problem {
        if palette::NOT_SUPPORTED.contains(&tag) {
            let problem =
                self.problem(element.line, format!("BehaviorTree.CPP's `{tag}` is not supported"));
            return problem.hint("docs/trees.md lists the nodes that are");
        }
        let problem = self.problem(element.line, format!("unknown node type `{tag}`"));
        if palette::SETTINGS.iter().any(|setting| setting.name == tag) {
            return problem
                .hint(format!("it belongs in the tree with the ID `{}`", palette::SETTINGS_TREE));
        }
        if self.outline.trees.iter().any(|tree| tree.id == tag) {
            return problem.hint(format!("call that tree with <SubTree ID=\"{tag}\"/>"));
        }
        let custom = self.custom.iter().map(|leaf| leaf.name.as_str());
        problem.suggest(
            tag,
            palette::tickable().map(|node| node.name).chain(custom).chain(["SubTree"]),
        )
    }
}

/// In the order of the file, and once each, however often their subtree is called.
fn refuse(mut problems: Vec<Problem>) -> Result<(), Vec<Problem>> {
    problems.sort_by(|left, right| (left.line, &left.cause).cmp(&(right.line, &right.cause)));
    problems.dedup();
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}
