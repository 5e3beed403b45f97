//! The expression language, which `docs/reference/expressions.md` describes: BehaviorTree.CPP's scripts, with
//! entities. Names are resolved when the text is compiled, and evaluating allocates nothing
//! but the words that it joins.

mod aggregates;
mod candidates;
mod directions;
mod eval;
mod extent;
mod lexer;
mod parser;
mod syntax;

mod text;

pub use candidates::Candidates;
pub use directions::Directions;
pub use eval::{Scope, Variables};
pub use lexer::SyntaxError;
pub use parser::{Access, Names, compile_named};
pub use syntax::{Field, VarId};
pub use text::{Spelled, are_near, as_number, literal};

use crate::{Value, View};
use candidates::Test;
use syntax::{Assignment, Term};

/// A compiled expression or script.
#[derive(Clone, Debug)]
pub struct Expr {
    root: Term,
    /// It is there if the expression speaks of `it`.
    test: Option<Box<Test>>,
    assigns: bool,
    ends_in_plain_assignment: bool,
}

impl Expr {
    fn of(root: Term) -> Self {
        Self { root, test: None, assigns: false, ends_in_plain_assignment: false }
    }

    /// The script that unsets a variable.
    pub fn unsetting(variable: VarId) -> Self {
        let assignment =
            Assignment { variable, operator: None, value: Term::Constant(Value::Nothing) };
        Self { assigns: true, ..Self::of(Term::Assignment(assignment.into())) }
    }

    pub fn assigns(&self) -> bool {
        self.assigns
    }

    /// Whether its last statement is an `=`, which in a condition is most likely meant for `==`.
    pub fn ends_in_plain_assignment(&self) -> bool {
        self.ends_in_plain_assignment
    }

    pub fn spelled(&self, view: &View<'_>, variables: &dyn Variables) -> Spelled {
        Scope::new(view, variables).spelled(&self.root)
    }

    /// Whether it speaks of `it`, the candidate.
    pub fn uses_it(&self) -> bool {
        self.test.is_some()
    }

    /// Whether its value is a flag, whatever it is given.
    pub fn gives_flag(&self) -> bool {
        self.root.gives_flag()
    }

    /// Whether it is a constant that counts as false.
    pub fn is_always_false(&self) -> bool {
        matches!(self.root, Term::Constant(value) if !value.is_true())
    }

    #[inline]
    pub fn eval(&self, view: &View<'_>, variables: &dyn Variables, it: Value) -> Value {
        Scope::new(view, variables).about(it).value(&self.root)
    }

    /// Whether its value counts as true.
    #[inline]
    pub fn holds(&self, view: &View<'_>, variables: &dyn Variables, it: Value) -> bool {
        Scope::new(view, variables).about(it).truth(&self.root)
    }
}

impl From<VarId> for Expr {
    fn from(variable: VarId) -> Self {
        Self::of(Term::Variable(variable))
    }
}

impl From<Value> for Expr {
    fn from(value: Value) -> Self {
        Self::of(Term::Constant(value))
    }
}

impl From<Spelled> for Expr {
    fn from((value, spelling): Spelled) -> Self {
        Self::of(spelling.map_or(Term::Constant(value), |text| Term::Literal(value, text)))
    }
}
