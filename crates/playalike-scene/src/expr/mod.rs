//! The expression language, which `docs/expressions.md` describes: BehaviorTree.CPP's scripts, with
//! entities. Names are resolved when the text is compiled, and evaluating allocates nothing
//! but the words that it joins.

mod eval;
mod lexer;
mod parser;
mod syntax;

pub use syntax::Field;

use crate::recording::NameRole;
use crate::{Symbol, Value, View};
use eval::Scope;
use parser::Parser;
use syntax::Term;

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
}

/// Where variables live while an expression runs.
pub trait Variables {
    fn get(&self, variable: VarId) -> Value;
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

/// A compiled expression. It changes nothing.
#[derive(Clone, Debug)]
pub struct Expr {
    root: Term,
    uses_it: bool,
}

impl Expr {
    pub fn compile(text: &str, names: &mut dyn Names) -> Result<Self, SyntaxError> {
        let mut parser = Parser::new(text, names)?;
        let root = parser.expression_alone()?;
        Ok(Self { root, uses_it: parser.uses_it })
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
        Self { root: Term::Variable(variable), uses_it: false }
    }
}

impl From<Value> for Expr {
    fn from(value: Value) -> Self {
        Self { root: Term::Constant(value), uses_it: false }
    }
}

/// One statement of a script. A bare expression has no variable.
#[derive(Clone, Debug)]
pub struct Statement {
    pub variable: Option<VarId>,
    pub value: Expr,
}

/// Compiles statements that are separated by `;`.
pub fn compile_script(text: &str, names: &mut dyn Names) -> Result<Vec<Statement>, SyntaxError> {
    Parser::new(text, names)?.script()
}

/// Compiles pairs of `name = expression` that are separated by `;`.
pub fn compile_named(
    text: &str,
    names: &mut dyn Names,
) -> Result<Vec<(Symbol, Expr)>, SyntaxError> {
    Parser::new(text, names)?.named_values()
}
