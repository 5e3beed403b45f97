//! Variables: their names, the expressions that read them, and the order of the named values.

use playalike_scene::Symbol;
use playalike_scene::expr::{Access, Expr, Names, VarId};
use playalike_scene::recording::NameRole;

use super::Compiler;
use super::file::{File, Form, Timed};
use super::hierarchy::in_order;
use super::reader::Spanned;
use crate::behavior::{BUILT_IN_VARIABLES, NamedValue, ValueKind};
use crate::signals::{Formula, Uses};
use crate::steering;

/// What an expression names.
#[derive(Default)]
struct Found {
    variables: Vec<String>,
    mentions: Vec<(NameRole, Symbol)>,
}

struct Resolver<'a> {
    known: &'a [Symbol],
    found: Found,
}

impl Names for Resolver<'_> {
    fn variable(&mut self, name: &str, _: Access) -> VarId {
        self.found.variables.push(name.into());
        let name = Symbol::new(name);
        VarId(self.known.iter().position(|&known| known == name).unwrap_or(0) as u32)
    }

    fn mention(&mut self, role: NameRole, name: Symbol) {
        self.found.mentions.push((role, name));
    }
}

pub fn last_name(control: &str) -> Symbol {
    Symbol::new(&format!("last_{control}"))
}

/// A definition, without the spacing that a harmless edit may change.
pub fn definition(name: &str, kind: &str, text: &str) -> String {
    format!("{name} {kind} {}", text.split_whitespace().collect::<String>())
}

impl Compiler<'_> {
    pub(super) fn values(&mut self, file: &File) {
        self.behavior.variables = BUILT_IN_VARIABLES.map(Symbol::new).into();
        for (name, control) in file.controls.iter() {
            self.declare(last_name(name), self.line(control));
        }
        let (line, steered) = file
            .steering
            .as_ref()
            .map_or((0, &[][..]), |it| (self.line(it), it.get_ref().outputs()));
        steered.iter().for_each(|name| self.declare(last_name(name), line));
        for (name, decision) in file.decisions.iter() {
            self.declare(Symbol::new(name), self.line(decision));
        }
        self.steering(file, self.behavior.variables.len());
        if file.steering.is_some() {
            steering::VARIABLES.iter().for_each(|&name| self.declare(name.into(), line));
        }
        let first = self.behavior.variables.len();
        for (name, value) in file.values.iter() {
            self.declare(Symbol::new(name), self.line(value));
        }
        let (mut kept, mut timers) = (self.behavior.variables.len() as u32, 0);
        let compile = |(index, (name, written)): (usize, &(String, _))| {
            let line = self.line(written);
            let (kind, key, text) = self.kind_of(Spanned::get_ref(written), line)?;
            let formula = self.formula(file, name, text, line)?;
            let variable = VarId((first + index) as u32);
            let (definition, places) = (definition(name, key, text), (VarId(kept), timers));
            (kept, timers) =
                (kept + u32::from(kind.keeps_value()), timers + usize::from(kind.is_timer()));
            Some(NamedValue {
                variable,
                kind,
                formula,
                definition,
                kept: places.0,
                timer: places.1,
            })
        };
        let values: Vec<_> = file.values.iter().enumerate().map(compile).collect();
        let Some(values) = values.into_iter().collect::<Option<Vec<_>>>() else { return };
        let needs = |index: usize| match values[index].kind {
            ValueKind::Previous => Vec::new(),
            _ => {
                let read = values[index].formula.uses.variables.iter();
                read.filter_map(|it| (it.0 as usize).checked_sub(first)).collect()
            }
        };
        match in_order(values.len(), needs) {
            Ok(order) => {
                let mut values = Vec::from_iter(values.into_iter().map(Some));
                self.behavior.values = order.iter().filter_map(|&it| values[it].take()).collect();
            }
            Err(cycle) => {
                let names: Vec<&str> = cycle
                    .iter()
                    .map(|index| self.behavior.variables[first + index].as_str())
                    .collect();
                let cause = format!("these values form a cycle: `{}`", names.join("` needs `"));
                let problem = self.problem(values[cycle[0]].formula.line, cause);
                self.problems.push(problem.hint(
                    "for a value as it was at the last decision, declare { previous = \"...\" }",
                ));
            }
        }
    }

    fn declare(&mut self, name: Symbol, line: usize) {
        let mut resolver = Resolver { known: &[], found: Found::default() };
        if self.behavior.variables.contains(&name) {
            self.refuse(line, format!("the name `{name}` is taken"));
        } else if !name.as_str().starts_with("last_")
            && (Expr::compile(name.as_str(), &mut resolver).is_err()
                || resolver.found.variables != [name.as_str()])
        {
            let cause = format!(
                "no expression could read `{name}`; use letters, digits and `_`, and no keyword"
            );
            self.refuse(line, cause);
        }
        self.behavior.variables.push(name);
    }

    fn kind_of<'f>(
        &mut self,
        written: &'f Form<Timed>,
        line: usize,
    ) -> Option<(ValueKind, &'static str, &'f str)> {
        match written {
            Form::Text(text) => Some((ValueKind::Plain, "is", text)),
            Form::Table(Timed { previous: Some(text), since: None, since_change: None }) => Some((ValueKind::Previous, "previous", text)),
            Form::Table(Timed { previous: None, since: Some(text), since_change: None }) => Some((ValueKind::Since, "since", text)),
            Form::Table(Timed { previous: None, since: None, since_change: Some(text) }) => Some((ValueKind::SinceChange, "since_change", text)),
            _ => self.fail(line, "a value is an expression in quotes, or a table with one of `previous`, `since` and `since_change`"),
        }
    }

    /// Compiles an expression, and adds to its uses those of the named values that it reads.
    pub(super) fn formula(
        &mut self,
        file: &File,
        key: &str,
        text: &str,
        line: usize,
    ) -> Option<Formula> {
        let mut resolver = Resolver { known: &self.behavior.variables, found: Found::default() };
        let (compiled, found) = (Expr::compile(text, &mut resolver), resolver.found);
        let expr = match compiled {
            Ok(expr) if expr.uses_it() => {
                return self.fail(line, format!("in `{key}`: `it` has no meaning outside a tree"));
            }
            Ok(expr) => expr,
            Err(error) => {
                let cause = format!("in `{key}`: {}", error.cause);
                let mut problem =
                    self.problem(line + text[..error.offset].matches('\n').count(), cause);
                problem.hint = error.hint;
                return self.report(problem);
            }
        };
        self.count_names(found.variables.len() + found.mentions.len(), line)?;
        let mut uses = Uses::default();
        for name in &found.variables {
            uses.variables.insert(self.readable(file, key, name, line)?);
        }
        for (role, name) in found.mentions {
            self.mention((role, name, line));
            uses.fields.extend(
                matches!(role, NameRole::Attribute | NameRole::Pose).then_some((role, name)),
            );
        }
        let mut pending: Vec<VarId> = uses.variables.iter().copied().collect();
        while let Some(variable) = pending.pop() {
            if let Some(named) =
                self.behavior.values.iter().find(|named| named.variable == variable)
            {
                let count = named.formula.uses.fields.len() + named.formula.uses.variables.len();
                uses.fields.extend(&named.formula.uses.fields);
                let read = named.formula.uses.variables.iter();
                pending.extend(read.filter(|&&read| uses.variables.insert(read)));
                self.count_names(count, line)?;
            }
        }
        Some(Formula { expr, line, uses })
    }

    fn readable(&mut self, file: &File, key: &str, name: &str, line: usize) -> Option<VarId> {
        if file.decisions.contains_key(name) {
            let cause = format!("in `{key}`: `{name}` is a decision, which only a script can read");
            let problem = self.problem(line, cause);
            return self
                .report(problem.hint("while a player is observed, nothing has decided it yet"));
        }
        if let Some(variable) = self.behavior.variable(Symbol::new(name)) {
            return Some(variable);
        }
        let known = self.behavior.variables.iter().map(|known| known.as_str());
        let hint = match playalike_scene::nearest_name(name, known) {
            _ if file.controls.contains_key(name) => {
                format!("what was pressed is `{}`", last_name(name))
            }
            _ if file.inputs.contains_key(name) => {
                "only networks see inputs; declare it under [values]".into()
            }
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!(
                "a word needs quotes, as in '{name}', and an attribute its entity, as in self.{name}"
            ),
        };
        self.report(
            self.problem(line, format!("in `{key}`: there is no value named `{name}`")).hint(hint),
        )
    }
}
