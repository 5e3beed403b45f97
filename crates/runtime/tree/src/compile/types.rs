//! Finds out whose type a node has: ours, BehaviorTree.CPP's, the game's, or nobody's here.

use playalike_scene::expr::{Access, literal};
use playalike_scene::{Problem, nearest_name};

use super::ports::Ports;
use crate::custom::{CustomNode, Source};
use crate::palette::{self, Category, NodeType, STAND_IN_ENDING};
use crate::{Kind, LeafType, Status, Unknown, UnknownRole};

/// What an element compiles to.
pub struct Typed {
    /// None if its ports are wrong.
    pub kind: Option<Kind>,
    /// None if its type is unknown.
    pub category: Option<Category>,
    /// The ID of the tree that is written out below it.
    pub callee: Option<String>,
}

impl<'a> Ports<'_, 'a> {
    pub fn typed(&mut self) -> Typed {
        let (element, compiler) = (self.element, &*self.compiler);
        let tag = element.type_name();
        let leaf = |kind, callee| Typed { kind, category: Some(Category::Action), callee };
        if tag == "SubTree" {
            let id = element.value("ID").unwrap_or_default();
            return match compiler.tree_index.tree(id).is_none() && compiler.host.allows_unknown {
                true => self.unknown(UnknownRole::SubTree, id),
                false => leaf(Some(Kind::SubTree), Some(id.into())),
            };
        }
        let known = palette::tickable().find(|known| known.name == tag);
        let stand_in = compiler.tree_index.stand_in(tag).map(String::from);
        let registered = compiler.host.leaves.iter().find(|leaf| leaf.name == tag);
        // A game's leaf may have the name of a stock one, which its stand-in can still use.
        let is_in_stand_in = compiler.calls.iter().any(|id| id.ends_with(STAND_IN_ENDING));
        let may_be_own = known.is_none() || element.is_childless() && !is_in_stand_in;
        match (known, registered) {
            (_, Some(leaf_type)) if may_be_own => {
                leaf(self.custom(leaf_type, stand_in.is_some()), stand_in)
            }
            _ if may_be_own && stand_in.is_some() => leaf(Some(Kind::SubTree), stand_in),
            (Some(known), _) if !self.is_namesake(known) => {
                let is_stock = palette::STOCK.iter().any(|stock| stock.name == tag);
                let kind = self.declare(known.ports).and_then(|()| match is_stock {
                    true => self.stock(tag),
                    false => self.built_in(tag),
                });
                Typed { kind, category: Some(known.category), callee: None }
            }
            _ if compiler.host.allows_unknown => self.unknown(self.role(), tag),
            _ => {
                self.report::<()>(self.unknown_type(tag));
                Typed { kind: None, category: None, callee: None }
            }
        }
    }

    /// Whether this is somebody else's node with the name of a known type, to judge by its ports.
    fn is_namesake(&self, known: NodeType) -> bool {
        let is_stock = palette::STOCK.iter().any(|stock| stock.name == known.name);
        let has_port = |name: &str| known.ports.iter().any(|port| port.name == name);
        let misfits =
            self.element.attributes.iter().any(|port| port.is_port() && !has_port(&port.name))
                || known
                    .ports
                    .iter()
                    .any(|port| port.default.is_none() && self.given(port.name).is_none())
                || self.given("target").is_some_and(|target| target.key().is_none());
        self.compiler.host.allows_unknown
            && misfits
            && (is_stock || self.compiler.tree_index.declaration(known.name).is_some())
    }

    fn role(&self) -> UnknownRole {
        let declared = self.compiler.tree_index.declaration(self.element.type_name());
        let children = self.compiler.document.children(self.element).len();
        match (children, &*declared.unwrap_or(self.element).tag) {
            (0, _) => UnknownRole::Leaf,
            (1, tag) if tag != "Control" => UnknownRole::Decorator,
            _ => UnknownRole::Control,
        }
    }

    /// It counts as setting every variable that it is not declared to read.
    fn unknown(&mut self, role: UnknownRole, name: &str) -> Typed {
        let (element, tree_index) = (self.element, self.compiler.tree_index);
        for port in element.attributes.iter().filter(|port| port.is_port()) {
            let is_input = tree_index.declared_ports(name).any(|declared| {
                declared.tag == "input_port" && declared.value("name") == Some(&port.name)
            });
            if let Some(key) = port.key() {
                self.touch(key, if is_input { Access::Read } else { Access::Create });
            }
        }
        self.compiler.unknown.push(Unknown { role, name: name.into(), line: element.line });
        Typed { kind: Some(Kind::Constant(Status::Failure)), category: None, callee: None }
    }

    fn unknown_type(&self, tag: &str) -> Problem {
        let problem = self.fault(format!("unknown node type `{tag}`"));
        if palette::SETTINGS.iter().any(|setting| setting.name == tag) {
            return problem
                .hint(format!("it belongs in the tree with the ID `{}`", palette::SETTINGS_TREE));
        }
        let registered = self.compiler.host.leaves.iter().map(|leaf| leaf.name.as_str());
        let ids = self.compiler.tree_index.trees.iter();
        let trees = ids.map(|tree| tree.id.trim_end_matches(STAND_IN_ENDING));
        let known = palette::tickable().map(|node| node.name).chain(registered).chain(trees);
        problem.hint(match nearest_name(tag, known.chain(["SubTree"]).filter(|&name| name != tag)) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if self.element.is_childless() => format!(
                "a leaf of your game's needs a stand-in of built-in leaves, in <BehaviorTree ID=\"{tag}{STAND_IN_ENDING}\">; \
                 `playalike check --allow-unknown` lists all that do"
            ),
            None => "only leaves can be a game's own, so write this with the standard nodes; \
                     `playalike check --allow-unknown` checks the rest"
                .into(),
        })
    }

    /// A stand-in tells what the leaf reads and writes. Without one, the leaf must declare it.
    fn custom(&mut self, leaf_type: &LeafType, has_stand_in: bool) -> Option<Kind> {
        let declared = leaf_type.inputs.iter().chain(&leaf_type.outputs);
        if !has_stand_in {
            self.allow(&declared.map(String::as_str).collect::<Vec<_>>())?;
        }
        let mut ports = Vec::new();
        for port in self.compiler.tree_index.ports_of(self.element, &leaf_type.name) {
            let is_output = leaf_type.outputs.contains(&port.name);
            let source = match port.key() {
                _ if port.value.trim().is_empty() => continue,
                Some(key) if has_stand_in => Source::Variable(self.resolve(key)),
                Some(key) if !is_output => Source::Variable(self.touch(key, Access::Read)),
                None if has_stand_in || !is_output => Source::Literal(literal(&port.value).0),
                _ => Source::Variable(self.variable_of(&port, super::ports::Role::Writes)?),
            };
            ports.push((port.name, source));
        }
        let (file, line) = self.compiler.document.origin(self.element.line);
        let (leaf_type, origin) = (leaf_type.clone(), (file.into(), line));
        Some(Kind::Custom(Box::new(CustomNode { leaf_type, ports, state_at: 0, origin })))
    }
}
