use std::sync::LazyLock;

use crate::{Symbol, Value};

/// How many `count`, `sum` and their like may stand inside one another.
pub const MAX_BINDINGS: usize = 3;

/// A variable, as numbered by whoever compiles the expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VarId(pub u32);

#[derive(Clone, Debug)]
pub enum Term {
    Constant(Value),
    /// A number or a flag, with the text that it was written as.
    Literal(Value, Symbol),
    Variable(VarId),
    Actor,
    Candidate,
    /// The entity that an enclosing aggregate is at, by that aggregate's depth.
    Bound(usize),
    Field(Box<Term>, Field),
    Unary(Unary, Box<Term>),
    Binary(Binary, Box<[Term; 2]>),
    /// A condition, then the two results.
    Either(Box<[Term; 3]>),
    /// Several comparisons in a row, as in `1 < n < 3`.
    Chain(Box<Term>, Box<[(Binary, Term)]>),
    Assignment(Box<Assignment>),
    /// They run in order, and the last gives the value.
    Statements(Box<[Term]>),
    Aggregate(Box<Aggregation>),
}

/// A function over the entities of one kind.
#[derive(Clone, Debug)]
pub struct Aggregation {
    pub how: Aggregate,
    pub kind: Symbol,
    pub depth: usize,
    pub body: Term,
    pub extent: Extent,
}

/// What is known of an aggregate's body that spares going through the whole kind.
#[derive(Clone, Debug)]
pub enum Extent {
    Unknown,
    /// It reads only its entity's attributes. The digest is equal for aggregates that are.
    Attributes(u64),
    /// It is false, zero or nothing for an entity that is farther than this from a place.
    Within(f32, Box<Term>),
}

#[derive(Clone, Debug)]
pub struct Assignment {
    pub variable: VarId,
    /// That of `+=` and its like.
    pub operator: Option<Binary>,
    pub value: Term,
}

impl Term {
    /// Meets the words that can end up in its value.
    pub(super) fn words(&self, meet: &mut dyn FnMut(Symbol)) {
        let parts = match self {
            Self::Constant(Value::Symbol(word)) => return meet(*word),
            Self::Either(parts) => &parts[1..],
            Self::Binary(Binary::Add | Binary::Join, sides) => &sides[..],
            _ => return,
        };
        parts.iter().for_each(|part| part.words(meet));
    }

    /// Whether this holds of it, or of any term within it.
    pub(super) fn has(&self, holds: &dyn Fn(&Self) -> bool) -> bool {
        let any = |terms: &[Self]| terms.iter().any(|term| term.has(holds));
        holds(self)
            || match self {
                Self::Field(inner, _) | Self::Unary(_, inner) => inner.has(holds),
                Self::Binary(_, sides) => any(&sides[..]),
                Self::Either(parts) => any(&parts[..]),
                Self::Statements(terms) => any(terms),
                Self::Chain(first, rest) => {
                    first.has(holds) || rest.iter().any(|(_, term)| term.has(holds))
                }
                Self::Assignment(assignment) => assignment.value.has(holds),
                Self::Aggregate(aggregation) => aggregation.body.has(holds),
                _ => false,
            }
    }

    /// Whether its value is a flag, whatever it is given.
    pub(super) fn gives_flag(&self) -> bool {
        match self {
            Self::Binary(operator, _) => operator.gives_flag(),
            Self::Aggregate(aggregation) => aggregation.how == Aggregate::Any,
            _ => matches!(self, Self::Unary(Unary::Not | Unary::Exists, _) | Self::Chain(..)),
        }
    }
}

/// What follows the dot in `entity.field`.
#[derive(Clone, Copy, Debug)]
pub enum Field {
    Kind,
    Position,
    X,
    Y,
    Z,
    Facing,
    Attribute(Symbol),
}

static BUILT_IN: LazyLock<[(Symbol, Field); 6]> = LazyLock::new(|| {
    use Field::*;
    [("kind", Kind), ("position", Position), ("x", X), ("y", Y), ("z", Z), ("facing", Facing)]
        .map(|(name, field)| (name.into(), field))
});

impl Field {
    pub(super) fn named(name: Symbol) -> Self {
        let built_in = BUILT_IN.iter().find(|(known, _)| *known == name);
        built_in.map_or(Self::Attribute(name), |&(_, field)| field)
    }

    /// The fields that every entity has.
    pub fn built_in() -> impl Iterator<Item = Symbol> {
        BUILT_IN.iter().map(|&(name, _)| name)
    }

    pub(crate) fn is_built_in(name: Symbol) -> bool {
        Self::built_in().any(|known| known == name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Not,
    Negate,
    Complement,
    Abs,
    Asinh,
    Cosine,
    Sine,
    Exists,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    BitOr,
    BitXor,
    BitAnd,
    Add,
    Subtract,
    Join,
    Multiply,
    Divide,
    Min,
    Max,
    Point,
    Distance,
    Path,
    Reachable,
    Bearing,
    Route,
    Clearance,
    PathVia,
    DetourVia,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregate {
    Count,
    Any,
    Sum,
    Least,
    Most,
    Nearest,
    Closest,
}

impl Binary {
    #[inline]
    pub fn gives_flag(self) -> bool {
        self.compares() || matches!(self, Self::Or | Self::And | Self::Reachable)
    }

    #[inline]
    pub fn compares(self) -> bool {
        use Binary::*;
        matches!(self, Equal | Unequal | Less | AtMost | Greater | AtLeast)
    }

    /// Whether it takes any two numbers to a number.
    #[inline]
    pub fn is_arithmetic(self) -> bool {
        use Binary::*;
        matches!(self, BitOr | BitXor | BitAnd | Add | Subtract | Multiply | Divide | Min | Max)
    }
}
