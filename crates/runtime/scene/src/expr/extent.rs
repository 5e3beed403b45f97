//! Reads from an aggregate's body how few entities it needs.

use super::syntax::{Aggregate, Binary, Extent, Field, Term, Unary};
use crate::{Random, Value};

impl Extent {
    /// For a body whose entity is bound at this depth.
    pub fn of(how: Aggregate, body: &Term, depth: usize) -> Self {
        let is_search = matches!(how, Aggregate::Nearest | Aggregate::Closest);
        if let Some(digest) = digest(body, depth).filter(|_| !is_search) {
            return Self::Attributes(Random::digest([how as u64, digest]));
        }
        // A zero counts for these.
        let may_skip = !matches!(how, Aggregate::Least | Aggregate::Most);
        match support(body, depth).filter(|_| may_skip) {
            // The body works in other numbers than a search does, and so rounds otherwise.
            Some((radius, center)) => Self::Within(1.001 * radius as f32, center.clone().into()),
            None => Self::Unknown,
        }
    }
}

/// None if the term reads anything but the bound entity's attributes.
fn digest(term: &Term, depth: usize) -> Option<u64> {
    let of_all = |label: u64, terms: &[Term]| {
        terms.iter().try_fold(label, |sum, it| Some(Random::digest([sum, digest(it, depth)?])))
    };
    let leaf = |label: u64, bits: u64| Some(Random::digest([label, bits]));
    match term {
        Term::Constant(Value::Symbol(word)) => leaf(0, word.to_bits().into()),
        Term::Constant(Value::Flag(flag)) => leaf(1, (*flag).into()),
        Term::Constant(Value::Number(number)) => leaf(2, number.to_bits()),
        Term::Field(owner, Field::Attribute(name)) if is_bound(owner, depth) => {
            leaf(3, name.to_bits().into())
        }
        Term::Either(parts) => of_all(4, &parts[..]),
        Term::Unary(operator, operand) if *operator != Unary::Exists => {
            of_all(0x100 + *operator as u64, std::slice::from_ref(operand))
        }
        Term::Binary(operator, sides)
            if operator.is_arithmetic()
                || operator.gives_flag() && *operator != Binary::Reachable =>
        {
            of_all(0x200 + *operator as u64, &sides[..])
        }
        _ => None,
    }
}

fn is_bound(term: &Term, depth: usize) -> bool {
    matches!(*term, Term::Bound(own) if own == depth)
}

/// The distance from a place, beyond which the term is false, zero or nothing.
fn support(term: &Term, depth: usize) -> Option<(f64, &Term)> {
    let Term::Binary(operator, sides) = term else { return None };
    let [left, right] = &**sides;
    let line = |term| Line::of(term, depth);
    let is_zero = |term: &Term| matches!(term, Term::Constant(Value::Number(0.0)));
    match operator {
        Binary::And | Binary::Multiply => support(left, depth).or(support(right, depth)),
        Binary::Less | Binary::AtMost => line(right)?.plus(line(left)?, -1.0)?.falls_to_zero(),
        Binary::Greater | Binary::AtLeast => line(left)?.plus(line(right)?, -1.0)?.falls_to_zero(),
        Binary::Max if is_zero(left) => positive_within(right, depth),
        Binary::Max if is_zero(right) => positive_within(left, depth),
        _ => None,
    }
}

/// The distance from a place, beyond which the term is at most zero.
fn positive_within(term: &Term, depth: usize) -> Option<(f64, &Term)> {
    match term {
        Term::Binary(Binary::Min, sides) => sides.iter().find_map(|it| positive_within(it, depth)),
        _ => Line::of(term, depth)?.falls_to_zero(),
    }
}

/// `start + slope * distance(center, entity)`, or without a center a constant.
#[derive(Clone, Copy)]
struct Line<'a> {
    start: f64,
    slope: f64,
    center: Option<&'a Term>,
}

impl<'a> Line<'a> {
    fn of(term: &'a Term, depth: usize) -> Option<Self> {
        let (operator, [left, right]) = match term {
            &Term::Constant(Value::Number(start)) => {
                return Some(Self { start, slope: 0.0, center: None });
            }
            Term::Binary(operator, sides) => (*operator, &**sides),
            _ => return None,
        };
        if operator == Binary::Distance {
            let [entity, center] =
                if is_bound(left, depth) { [left, right] } else { [right, left] };
            let varies = |term: &Term| is_bound(term, depth) || matches!(term, Term::Assignment(_));
            return (is_bound(entity, depth) && !center.has(&varies)).then_some(Self {
                start: 0.0,
                slope: 1.0,
                center: Some(center),
            });
        }
        let (left, right) = (Self::of(left, depth)?, Self::of(right, depth)?);
        match (operator, left.center, right.center) {
            (Binary::Add, ..) => left.plus(right, 1.0),
            (Binary::Subtract, ..) => left.plus(right, -1.0),
            (Binary::Multiply, None, _) => Some(right.times(left.start)),
            (Binary::Multiply, _, None) => Some(left.times(right.start)),
            (Binary::Divide, _, None) => Some(left.times(1.0 / right.start)),
            _ => None,
        }
    }

    /// At what distance, and from where.
    fn falls_to_zero(self) -> Option<(f64, &'a Term)> {
        let radius = Some(-self.start / self.slope).filter(|it| it.is_finite())?;
        Some((radius.max(0.0), self.center.filter(|_| self.slope < 0.0)?))
    }

    fn times(self, factor: f64) -> Self {
        Self { start: self.start * factor, slope: self.slope * factor, ..self }
    }

    fn plus(self, other: Self, sign: f64) -> Option<Self> {
        let (start, slope) = (self.start + sign * other.start, self.slope + sign * other.slope);
        (self.center.is_none() || other.center.is_none()).then(|| Self {
            start,
            slope,
            center: self.center.or(other.center),
        })
    }
}
