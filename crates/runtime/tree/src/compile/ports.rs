//! Reads one element's attributes. A method that gives none for a required port has reported why.

use std::ops::RangeInclusive;

use playalike_scene::expr::{Access, Expr, Names, SyntaxError, VarId, compile_named};
use playalike_scene::recording::NameRole;
use playalike_scene::{Problem, Symbol, nearest_name};

use super::blackboards::ScopeId;
use super::compiler::Compiler;
use super::size::MOST_PROBLEMS;
use crate::palette::{CONDITIONS, Port};
use crate::tree::Conditions;
use crate::xml::{Attribute, Element};
use crate::{NodeId, NodeInfo, Status};

/// How a node uses the variable in a port.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Reads,
    Writes,
    ReadsList,
    WritesList,
}

pub struct Ports<'c, 'a> {
    pub compiler: &'c mut Compiler<'a>,
    pub element: &'a Element,
    scope: ScopeId,
    pub declared: &'static [Port],
    /// The line of the attribute being compiled.
    line: usize,
    /// Whether `it` is a candidate in that attribute. Elsewhere it is a variable like any other.
    has_candidate: bool,
    pub reads: Vec<VarId>,
    writes: Vec<VarId>,
}

impl<'c, 'a> Ports<'c, 'a> {
    pub fn new(compiler: &'c mut Compiler<'a>, element: &'a Element, scope: ScopeId) -> Self {
        let (reads, writes, line) = (Vec::new(), Vec::new(), element.line);
        Self { compiler, element, scope, declared: &[], line, has_candidate: false, reads, writes }
    }

    pub fn into_info(mut self, tag: &str, parent: Option<NodeId>) -> NodeInfo {
        let element = self.element;
        let attributes = element.attributes.iter();
        let shown = attributes.filter(|port| port.is_port() || CONDITIONS.contains(&&*port.name));
        let filled_in = |port: &Attribute| {
            (port.name.clone(), self.literal_behind(port).unwrap_or_else(|| port.clone()).value)
        };
        NodeInfo {
            parent,
            element: element.id,
            tag: tag.into(),
            name: element.value("name").filter(|name| !name.is_empty()).map(Into::into),
            line: element.line,
            ports: shown.map(filled_in).collect(),
            reads: self.reads,
            writes: self.writes,
            ..NodeInfo::default()
        }
    }

    pub fn fault(&self, cause: impl ToString) -> Problem {
        self.compiler.document.problem(self.line, cause)
    }

    pub fn report<T>(&mut self, problem: Problem) -> Option<T> {
        self.compiler.problems.push(problem);
        None
    }

    pub fn warn(&mut self, problem: Problem) {
        if self.compiler.warnings.len() < MOST_PROBLEMS {
            self.compiler.warnings.push(problem);
        }
    }

    /// Checks the attributes against the type's ports, and takes their defaults.
    pub fn declare(&mut self, ports: &'static [Port]) -> Option<()> {
        self.declared = ports;
        self.allow(&ports.iter().map(|port| port.name).collect::<Vec<_>>())?;
        self.line = self.element.line;
        let tag = self.element.type_name();
        match ports.iter().find(|port| port.default.is_none() && self.given(port.name).is_none()) {
            Some(missing) => {
                self.report(self.fault(format!("`{tag}` needs the port `{}`", missing.name)))
            }
            None => Some(()),
        }
    }

    pub fn allow(&mut self, ports: &[&str]) -> Option<()> {
        let is_unknown =
            |attribute: &&Attribute| attribute.is_port() && !ports.contains(&&*attribute.name);
        let Some(unknown) = self.element.attributes.iter().find(is_unknown) else {
            return Some(());
        };
        self.line = unknown.line;
        let problem =
            self.fault(format!("`{}` has no port `{}`", self.element.type_name(), unknown.name));
        self.report(problem.suggest(&unknown.name, ports.iter().copied().chain(["name"])))
    }

    /// Groot2 saves a port that was left blank as an empty attribute.
    pub fn given(&self, port: &str) -> Option<&'a Attribute> {
        self.element.attribute(port).filter(|attribute| !attribute.value.trim().is_empty())
    }

    pub fn resolve(&mut self, key: &str) -> VarId {
        self.compiler.blackboards.resolve(self.scope, key)
    }

    pub fn literal_behind(&mut self, port: &Attribute) -> Option<Attribute> {
        let variable = self.resolve(port.key()?);
        let literal = self.compiler.blackboards.usage(variable).literal.clone()?;
        self.compiler.blackboards.size.add_text(&literal.value);
        Some(literal)
    }

    /// The port's text or, if it names a literal that a subtree call passed, that literal's.
    fn written(&mut self, port: &str) -> Option<String> {
        let Some(given) = self.given(port) else {
            let default = self.declared.iter().find(|known| known.name == port)?.default?;
            return Some(default.into()).filter(|text: &String| !text.is_empty());
        };
        self.line = given.line;
        let Some(key) = given.key() else { return Some(given.value.clone()) };
        let variable = self.resolve(key);
        let usage = self.compiler.blackboards.usage(variable);
        let Some(literal) = &usage.literal else {
            if self.compiler.host.allows_unknown {
                self.touch(key, Access::Read);
                return None;
            }
            let problem =
                self.compiler.blackboards.not_fixed(self.scope, given, self.compiler.document);
            return self.report(problem);
        };
        usage.folded.get_or_insert(given.line);
        self.line = literal.line;
        let text = Some(literal.value.clone()).filter(|text| !text.trim().is_empty());
        let is_required =
            self.declared.iter().any(|known| known.name == port && known.default.is_none());
        if text.is_none() && is_required {
            self.report(self.fault(format!("`{key}` is empty")))
        } else {
            text
        }
    }

    pub fn text(&mut self, port: &str) -> Option<String> {
        self.written(port).map(|text| text.trim().into())
    }

    pub fn number(&mut self, port: &str, allowed: RangeInclusive<f64>) -> Option<f64> {
        let text = self.written(port)?;
        self.number_in(port, &text, allowed)
    }

    pub fn number_in(
        &mut self,
        port: &str,
        text: &str,
        allowed: RangeInclusive<f64>,
    ) -> Option<f64> {
        text.trim().parse().ok().filter(|number| allowed.contains(number)).or_else(|| {
            let (least, most) = allowed.into_inner();
            self.report(self.fault(format!(
                "`{port}` is `{text}`, and must be a number from {least} to {most}"
            )))
        })
    }

    pub fn flag(&mut self, port: &str) -> bool {
        let text = self.written(port).unwrap_or_default();
        match &*text.trim().to_ascii_lowercase() {
            "true" | "1" => true,
            "false" | "0" | "" => false,
            _ => self
                .report(self.fault(format!("`{port}` is `{text}`, and must be true or false")))
                .unwrap_or(false),
        }
    }

    pub fn variable_in(&mut self, port: &str, role: Role) -> Option<VarId> {
        self.variable_of(self.given(port)?, role)
    }

    pub fn variable_of(&mut self, given: &Attribute, role: Role) -> Option<VarId> {
        let port = &given.name;
        self.line = given.line;
        let Some(key) = given.key().filter(|key| !key.is_empty()) else {
            let name = given.value.trim_matches(['{', '}', ' ']);
            let problem = self.fault(format!("`{port}` must name a variable"));
            return self.report(problem.hint(format!("write {port}=\"{{{name}}}\"")));
        };
        let reads = matches!(role, Role::Reads | Role::ReadsList);
        let access = if reads { Access::Read } else { Access::Create };
        let (variable, line) = (self.touch(key, access), self.line_of(key));
        let usage = self.compiler.blackboards.usage(variable);
        let is_single = matches!(role, Role::Reads | Role::Writes);
        let shape = if is_single { &mut usage.as_single } else { &mut usage.as_list };
        shape.get_or_insert(line);
        Some(variable)
    }

    /// Where a variable got its name: in the call that passes it, or else here.
    fn line_of(&self, key: &str) -> usize {
        self.compiler.blackboards.passed_at(self.scope, key).unwrap_or(self.line)
    }

    pub fn touch(&mut self, key: &str, access: Access) -> VarId {
        let (variable, line) = (self.resolve(key), self.line_of(key));
        self.compiler.blackboards.size.names += 1;
        let usage = self.compiler.blackboards.usage(variable);
        usage.readers += usize::from(access != Access::Create);
        match access {
            Access::Read | Access::Assign => usage.read.get_or_insert(line),
            Access::Create => usage.written.get_or_insert(self.line),
        };
        match access {
            // A script may read what it has just set.
            Access::Read if self.writes.contains(&variable) => {}
            Access::Read => self.reads.push(variable),
            Access::Assign | Access::Create => self.writes.push(variable),
        }
        variable
    }

    /// The text of an expression. A port that names a variable stands for its value.
    fn source(&mut self, port: &str) -> Option<String> {
        let given = self.given(port)?;
        match given.key() {
            Some(key) if self.literal_behind(given).is_none() => {
                self.line = given.line;
                Some(key.into())
            }
            _ => self.written(port),
        }
    }

    /// None if the port is left out.
    pub fn expression(&mut self, port: &str) -> Option<Expr> {
        let text = self.source(port)?;
        Expr::compile(&text, self).map_or_else(|error| self.syntax_error(port, &text, error), Some)
    }

    /// An expression in which `it` is the candidate.
    pub fn rule(&mut self, port: &str) -> Option<Expr> {
        self.has_candidate = true;
        let rule = self.expression(port);
        self.has_candidate = false;
        rule
    }

    pub fn script(&mut self, port: &str) -> Option<Expr> {
        let text = self.written(port)?;
        self.script_of(port, &text)
    }

    fn script_of(&mut self, port: &str, text: &str) -> Option<Expr> {
        Expr::compile_script(text, self)
            .map_or_else(|error| self.syntax_error(port, text, error), Some)
    }

    /// A script whose value counts.
    pub fn condition(&mut self, port: &str) -> Option<Expr> {
        let text = self.source(port)?;
        let condition = self.script_of(port, &text)?;
        if condition.ends_in_plain_assignment() {
            let problem = self.fault(format!("`{port}` ends by setting a variable"));
            self.warn(problem.hint("compare with `==`"));
        }
        Some(condition)
    }

    pub fn named_values(&mut self, port: &str) -> Vec<(Symbol, Expr)> {
        let Some(text) = self.written(port) else { return Vec::new() };
        compile_named(&text, self)
            .map_or_else(|error| self.syntax_error(port, &text, error), Some)
            .unwrap_or_default()
    }

    fn syntax_error<T>(&mut self, port: &str, text: &str, error: SyntaxError) -> Option<T> {
        self.line += text[..error.offset].matches('\n').count();
        let mut problem = self.fault(format!("in `{port}`: {}", error.cause));
        problem.hint = error.hint;
        self.report(problem)
    }

    pub fn conditions(&mut self) -> Option<Box<Conditions>> {
        // Other attributes that start with an underscore are ignored, which would hide a slip.
        for attribute in
            self.element.attributes.iter().filter(|attribute| attribute.name.starts_with('_'))
        {
            let known = CONDITIONS.into_iter().chain(["_autoremap"]);
            if let Some(nearest) =
                nearest_name(&attribute.name, known).filter(|&known| known != attribute.name)
            {
                let cause = format!("the unknown attribute `{}` is ignored", attribute.name);
                let problem = self.compiler.document.problem(attribute.line, cause);
                self.warn(problem.hint(format!("did you mean `{nearest}`?")));
            }
        }
        CONDITIONS.iter().find_map(|name| self.given(name))?;
        let shortcuts =
            CONDITIONS.into_iter().zip([Status::Failure, Status::Success, Status::Skipped]);
        Some(Box::new(Conditions {
            shortcuts: shortcuts
                .filter_map(|(name, status)| Some((self.condition(name)?, status)))
                .collect(),
            only_while: self.condition("_while"),
            on_success: self.script("_onSuccess"),
            on_failure: self.script("_onFailure"),
            post: self.script("_post"),
            on_halted: self.script("_onHalted"),
        }))
    }
}

impl Names for Ports<'_, '_> {
    fn variable(&mut self, name: &str, access: Access) -> VarId {
        let variable = self.touch(name, access);
        if access != Access::Read {
            let line = self.line_of(name);
            self.compiler.blackboards.usage(variable).as_single.get_or_insert(line);
        }
        variable
    }

    fn define(&mut self, word: Symbol) {
        self.compiler.own_words.insert(word);
    }

    fn is_variable(&self, keyword: &str) -> bool {
        match keyword {
            "it" => !self.has_candidate,
            _ => self.compiler.tree_index.shadowed.contains(&keyword),
        }
    }

    fn mention(&mut self, role: NameRole, name: Symbol) {
        self.compiler.blackboards.size.names += 1;
        if self.compiler.mentioned.insert((role, name)) {
            self.compiler.mentions.push((role, name, self.line));
        }
    }
}
