//! What networks see and what they set, and how each becomes numbers.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;

use playalike_net::Shape;
use playalike_scene::expr::{Expr, VarId};
use playalike_scene::recording::NameRole;
use playalike_scene::{Seconds, Symbol, Value};

/// Beyond this, a network's sums could overflow.
pub const LARGEST_INPUT: f64 = 1e12;

#[derive(Clone, Debug, PartialEq)]
pub enum Encoding {
    Number,
    Flag,
    /// Degrees, as a cosine and a sine.
    Angle,
    /// A column for each value.
    OneOf(Vec<Value>),
}

impl Encoding {
    pub fn width(&self) -> usize {
        match self {
            Self::Number | Self::Flag => 1,
            Self::Angle => 2,
            Self::OneOf(values) => values.len(),
        }
    }

    /// The columns must hold zeros. Nothing, and a value that is not listed, leave them so. So does a
    /// value that cannot be encoded, for which it returns false.
    #[inline]
    pub fn encode(&self, value: Value, columns: &mut [f32]) -> bool {
        match (self, value.number().filter(|number| number.abs() <= LARGEST_INPUT)) {
            (Self::OneOf(_), None) if !matches!(value, Value::Symbol(_)) => {
                return value == Value::Nothing;
            }
            (Self::OneOf(values), _) => {
                position(values, value).into_iter().for_each(|index| columns[index] = 1.0);
            }
            (Self::Flag, Some(number)) => columns[0] = f32::from(number != 0.0),
            (Self::Number, Some(number)) => columns[0] = number as f32,
            (Self::Angle, Some(degrees)) => {
                let (sine, cosine) = libm::sincos(degrees.to_radians());
                (columns[0], columns[1]) = (cosine as f32, sine as f32);
            }
            (_, None) => return value == Value::Nothing,
        }
        true
    }
}

/// What a value must be to fit.
impl fmt::Display for Encoding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number | Self::Angle => {
                write!(formatter, "a number of at most {LARGEST_INPUT:e}")
            }
            Self::Flag => formatter.write_str("true or false, or 1 or 0"),
            Self::OneOf(values) => write!(
                formatter,
                "one of {}",
                Vec::from_iter(values.iter().map(Value::to_string)).join(", ")
            ),
        }
    }
}

fn position(values: &[Value], value: Value) -> Option<usize> {
    let number = value.number();
    values.iter().position(|known| *known == value || number.is_some() && known.number() == number)
}

/// An expression of the file's.
#[derive(Clone, Debug)]
pub struct Formula {
    pub expr: Expr,
    pub line: usize,
    pub(crate) uses: Uses,
}

/// What an expression reads, directly or through named values.
#[derive(Clone, Debug, Default)]
pub(crate) struct Uses {
    pub variables: BTreeSet<VarId>,
    /// Those of entities that a recording may leave out.
    pub fields: BTreeSet<(NameRole, Symbol)>,
}

impl Formula {
    pub fn fields(&self) -> impl Iterator<Item = (NameRole, Symbol)> {
        self.uses.fields.iter().copied()
    }
}

#[derive(Clone, Debug)]
pub struct Input {
    pub name: Symbol,
    pub formula: Formula,
    pub encoding: Encoding,
    /// For an input `around`, the number of directions for which it is evaluated.
    pub turns: Option<usize>,
    /// Where it lies in a frame. It has no columns if no network sees it.
    pub columns: Range<usize>,
    /// As written, to tell whether a network was trained on it.
    pub(crate) definition: String,
}

/// A control, or a decision for a script to carry out.
#[derive(Clone, Debug)]
pub struct Output {
    pub name: Symbol,
    pub encoding: Encoding,
    /// Whether it is an axis whose unpredictable part is played too.
    pub is_unsteady: bool,
    pub line: usize,
    /// A decision is in no recording, and is read from what the player did next.
    pub label: Option<Label>,
    pub(crate) definition: String,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub shown_by: Formula,
    pub within: Seconds,
}

impl Output {
    pub fn shape(&self) -> Shape {
        match &self.encoding {
            Encoding::Flag => Shape::Button,
            Encoding::OneOf(values) => Shape::Choice(values.len()),
            _ if self.is_unsteady => Shape::UnsteadyAxis,
            Encoding::Number | Encoding::Angle => Shape::Axis,
        }
    }

    /// Its value while nothing sets it.
    pub fn at_rest(&self) -> Value {
        self.value(0.0)
    }

    /// An axis's number, 0 or 1 for a button, or the index of a choice.
    pub fn code(&self, value: Value) -> Option<f32> {
        let number = value.number().filter(|number| number.abs() <= LARGEST_INPUT);
        match &self.encoding {
            Encoding::OneOf(values) => position(values, value).map(|index| index as f32),
            Encoding::Flag => number
                .filter(|&number| number == 0.0 || number == 1.0)
                .map(|number| f32::from(number == 1.0)),
            Encoding::Number | Encoding::Angle => number.map(|number| number as f32),
        }
    }

    /// The reverse of [`Self::code`].
    pub fn value(&self, code: f32) -> Value {
        match &self.encoding {
            Encoding::OneOf(values) => values[code as usize],
            Encoding::Flag => Value::Flag(code != 0.0),
            Encoding::Number | Encoding::Angle => Value::Number(code.into()),
        }
    }
}
