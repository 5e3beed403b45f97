//! The expression language, which `docs/expressions.md` describes: BehaviorTree.CPP's scripts, with
//! entities. Names are resolved when the text is compiled, and evaluating allocates nothing
//! but the words that it joins.

mod eval;
mod lexer;
mod parser;
mod syntax;
mod text;

pub use syntax::Field;
pub use text::{Spelled, are_near, as_number, literal};

use crate::recording::NameRole;
use crate::{Symbol, Value, View};
use eval::Scope;
use parser::Parser;
use syntax::{Assignment, Term};

/// A variable, as numbered by whoever compiles the expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VarId(pub u32);

/// How an expression touches a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// `=` or `+=`, which need the variable to be created somewhere else.
    Assign,
    /// `:=`
    Create,
}

/// What the compiler asks of, and tells, its caller.
pub trait Names {
    fn variable(&mut self, name: &str, access: Access) -> VarId;
    /// The text uses this name of the game's.
    fn mention(&mut self, role: NameRole, name: Symbol);
    /// The text puts this word in a variable, so it need not be one of the game's.
    fn define(&mut self, _word: Symbol) {}
    /// Whether `self`, `it` or `nothing` is a variable here, as it may be in BehaviorTree.CPP.
    fn is_variable(&self, _keyword: &str) -> bool {
        false
    }
}

/// Where variables live while an expression runs.
pub trait Variables {
    fn get(&self, variable: VarId) -> Value;

    fn spelled(&self, variable: VarId) -> Spelled {
        (self.get(variable), None)
    }

    /// Only a script asks for this.
    fn assign(&self, _variable: VarId, _value: Spelled) {}
}

/// Why a text does not compile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// Bytes into the text.
    pub offset: usize,
    pub cause: String,
    pub hint: Option<String>,
}

impl SyntaxError {
    fn new(offset: usize, cause: impl Into<String>) -> Self {
        Self { offset, cause: cause.into(), hint: None }
    }

    fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

/// A compiled expression or script.
#[derive(Clone, Debug)]
pub struct Expr {
    root: Term,
    uses_it: bool,
    assigns: bool,
    ends_in_plain_assignment: bool,
}

impl Expr {
    /// An expression, which changes nothing.
    pub fn compile(text: &str, names: &mut dyn Names) -> Result<Self, SyntaxError> {
        let mut parser = Parser::new(text, names)?;
        let root = parser.expression_alone()?;
        Ok(parser.finish(root))
    }

    /// Statements, in which an assignment may stand wherever a value may.
    pub fn compile_script(text: &str, names: &mut dyn Names) -> Result<Self, SyntaxError> {
        let mut parser = Parser::new(text, names)?;
        let root = parser.script()?;
        Ok(parser.finish(root))
    }

    fn of(root: Term) -> Self {
        Self { root, uses_it: false, assigns: false, ends_in_plain_assignment: false }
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
        Scope::new(view, variables, Value::Nothing).spelled(&self.root)
    }

    /// Whether it speaks of `it`, the candidate.
    pub fn uses_it(&self) -> bool {
        self.uses_it
    }

    /// Whether it is a constant that counts as false.
    pub fn is_always_false(&self) -> bool {
        matches!(self.root, Term::Constant(value) if !value.is_true())
    }

    #[inline]
    pub fn eval(&self, view: &View<'_>, variables: &dyn Variables, it: Value) -> Value {
        Scope::new(view, variables, it).value(&self.root)
    }

    /// Whether its value counts as true.
    #[inline]
    pub fn holds(&self, view: &View<'_>, variables: &dyn Variables, it: Value) -> bool {
        Scope::new(view, variables, it).truth(&self.root)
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

/// Compiles pairs of `name = expression` that are separated by `;`.
pub fn compile_named(
    text: &str,
    names: &mut dyn Names,
) -> Result<Vec<(Symbol, Expr)>, SyntaxError> {
    Parser::new(text, names)?.named_values()
}
