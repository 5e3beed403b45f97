use std::cmp::Ordering;

use super::Variables;
use super::syntax::{Aggregate, Binary, Field, MAX_BINDINGS, Term, Unary};
use crate::{Degrees, EntityId, Symbol, Value, View};

/// Evaluation never fails: what makes no sense, such as the sum of two words, is nothing.
pub struct Scope<'a> {
    view: &'a View<'a>,
    variables: &'a dyn Variables,
    it: Value,
    bound: [EntityId; MAX_BINDINGS],
}

fn number(number: Option<f64>) -> Value {
    number.filter(|number| !number.is_nan()).map_or(Value::Nothing, Value::Number)
}

fn order(left: Value, right: Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Symbol(left), Value::Symbol(right)) => Some(left.cmp(&right)),
        _ => left.number()?.partial_cmp(&right.number()?),
    }
}

fn equal(left: Value, right: Value) -> bool {
    left.number().zip(right.number()).map_or(left == right, |(left, right)| left == right)
}

impl<'a> Scope<'a> {
    pub fn new(view: &'a View<'a>, variables: &'a dyn Variables, it: Value) -> Self {
        Self { view, variables, it, bound: [view.actor; MAX_BINDINGS] }
    }

    /// The leaves of the syntax tree are most of it, and here cost no call.
    #[inline(always)]
    pub fn value(&mut self, term: &Term) -> Value {
        match term {
            Term::Constant(value) => *value,
            Term::Actor => Value::Entity(self.view.actor),
            Term::Candidate => self.it,
            Term::Bound(depth) => Value::Entity(self.bound[*depth]),
            _ => self.compound(term),
        }
    }

    fn compound(&mut self, term: &Term) -> Value {
        match term {
            Term::Variable(variable) => self.variables.get(*variable),
            Term::Field(owner, field) => {
                let owner = self.value(owner);
                self.field(owner, *field).unwrap_or_default()
            }
            Term::Unary(operator, operand) => {
                let operand = self.value(operand);
                self.unary(*operator, operand)
            }
            Term::Binary(Binary::And, sides) => {
                Value::Flag(self.value(&sides[0]).is_true() && self.value(&sides[1]).is_true())
            }
            Term::Binary(Binary::Or, sides) => {
                Value::Flag(self.value(&sides[0]).is_true() || self.value(&sides[1]).is_true())
            }
            Term::Binary(operator, sides) => {
                let (left, right) = (self.value(&sides[0]), self.value(&sides[1]));
                self.binary(*operator, left, right)
            }
            Term::Either(parts) => {
                let chosen = if self.value(&parts[0]).is_true() { &parts[1] } else { &parts[2] };
                self.value(chosen)
            }
            Term::Aggregate { how, kind, depth, body } => self.aggregate(*how, *kind, *depth, body),
            Term::Constant(_) | Term::Actor | Term::Candidate | Term::Bound(_) => self.value(term),
        }
    }

    #[inline]
    fn field(&self, owner: Value, field: Field) -> Option<Value> {
        let entity = || self.view.scene.get(owner.entity()?);
        let pose = || self.view.locate(owner);
        Some(match field {
            Field::Attribute(name) => entity()?.attributes.get(name),
            Field::Kind => Value::Symbol(entity()?.kind()),
            Field::Position => Value::Point(pose()?.position),
            Field::X => Value::Number(pose()?.position.x.into()),
            Field::Y => Value::Number(pose()?.position.y.into()),
            Field::Z => Value::Number(pose()?.position.z.into()),
            Field::Facing => Value::Number(pose()?.facing.0.into()),
        })
    }

    fn unary(&self, operator: Unary, operand: Value) -> Value {
        match operator {
            Unary::Not => Value::Flag(!operand.is_true()),
            Unary::Negate => number(operand.number().map(|number| -number)),
            Unary::Complement => number(operand.number().map(|bits| !(bits as i64) as f64)),
            Unary::Abs => number(operand.number().map(f64::abs)),
            Unary::Asinh => number(operand.number().map(libm::asinh)),
            Unary::Exists => Value::Flag(match operand {
                Value::Entity(id) => self.view.scene.get(id).is_some(),
                other => other != Value::Nothing,
            }),
        }
    }

    #[inline]
    fn binary(&self, operator: Binary, left: Value, right: Value) -> Value {
        let compare =
            |holds: fn(Ordering) -> bool| Value::Flag(order(left, right).is_some_and(holds));
        let numbers = || left.number().zip(right.number());
        let arithmetic = |apply: fn(f64, f64) -> f64| number(numbers().map(|(a, b)| apply(a, b)));
        let bits = |apply: fn(i64, i64) -> i64| {
            number(numbers().map(|(a, b)| apply(a as i64, b as i64) as f64))
        };
        let poses = || self.view.locate(left).zip(self.view.locate(right));
        let path = || poses().map(|(from, to)| f64::from(self.view.level.path(from, to.position)));
        match operator {
            Binary::Or => Value::Flag(left.is_true() || right.is_true()),
            Binary::And => Value::Flag(left.is_true() && right.is_true()),
            Binary::Equal => Value::Flag(equal(left, right)),
            Binary::Unequal => Value::Flag(!equal(left, right)),
            Binary::Less => compare(Ordering::is_lt),
            Binary::AtMost => compare(Ordering::is_le),
            Binary::Greater => compare(Ordering::is_gt),
            Binary::AtLeast => compare(Ordering::is_ge),
            Binary::BitOr => bits(|a, b| a | b),
            Binary::BitXor => bits(|a, b| a ^ b),
            Binary::BitAnd => bits(|a, b| a & b),
            Binary::Add => arithmetic(|a, b| a + b),
            Binary::Subtract => arithmetic(|a, b| a - b),
            Binary::Multiply => arithmetic(|a, b| a * b),
            Binary::Divide => arithmetic(|a, b| a / b),
            Binary::Min => arithmetic(f64::min),
            Binary::Max => arithmetic(f64::max),
            Binary::Distance => {
                number(poses().map(|(from, to)| from.position.distance(to.position).into()))
            }
            Binary::Path => number(path()),
            Binary::Reachable => Value::Flag(path().is_some_and(f64::is_finite)),
            Binary::Bearing => number(poses().map(|(from, to)| from.bearing(to.position).0.into())),
            Binary::Route => {
                number(poses().and_then(|(from, to)| {
                    Some(self.view.level.route(from, to.position)?.0.into())
                }))
            }
            Binary::Clearance => {
                number(self.view.locate(left).zip(right.number()).map(|(from, angle)| {
                    self.view.level.clearance(from.position, Degrees(angle as f32)).into()
                }))
            }
        }
    }

    fn aggregate(&mut self, how: Aggregate, kind: Symbol, depth: usize, body: &Term) -> Value {
        let view = self.view;
        let mut results = view.scene.of_kind(kind).map(|entity| {
            self.bound[depth] = entity.id();
            (entity, self.value(body))
        });
        match how {
            Aggregate::Count => {
                Value::Number(results.filter(|(_, holds)| holds.is_true()).count() as f64)
            }
            Aggregate::Any => Value::Flag(results.any(|(_, holds)| holds.is_true())),
            Aggregate::Sum | Aggregate::Least | Aggregate::Most => {
                let numbers = results.filter_map(|(_, value)| value.number());
                number(match how {
                    Aggregate::Least => numbers.reduce(f64::min),
                    Aggregate::Most => numbers.reduce(f64::max),
                    _ => Some(numbers.sum()),
                })
            }
            Aggregate::Nearest | Aggregate::Closest => results
                .filter(|(entity, holds)| entity.id() != view.actor && holds.is_true())
                .map(|(entity, _)| match how {
                    Aggregate::Nearest => {
                        (view.pose.position.distance(entity.pose.position), entity.id())
                    }
                    _ => (view.level.path(view.pose, entity.pose.position), entity.id()),
                })
                .filter(|(length, _)| length.is_finite())
                .min_by(|left, right| left.0.total_cmp(&right.0))
                .map_or(Value::Nothing, |(_, id)| Value::Entity(id)),
        }
    }
}
