use super::syntax::{Aggregate, Assignment, Binary, Field, MAX_BINDINGS, Term, Unary, VarId};
use super::text::{self, Spelled, as_number, beside_each_other, equal, order};
use crate::{Degrees, Entity, EntityId, Point, Pose, Symbol, Value, View};

/// Where variables live while an expression runs.
pub trait Variables {
    fn get(&self, variable: VarId) -> Value;

    fn spelled(&self, variable: VarId) -> Spelled {
        (self.get(variable), None)
    }

    /// Only a script asks for this.
    fn assign(&self, _variable: VarId, _value: Spelled) {}
}

/// Evaluation never fails: what makes no sense, such as the product of two words, is nothing.
///
/// A [`Value`] is too large for registers. So a term is asked for its truth or its amount wherever
/// that is all that is wanted, and NaN then stands for what is no number.
pub struct Scope<'a> {
    view: &'a View<'a>,
    variables: &'a dyn Variables,
    it: Value,
    /// Those that most attributes are read from, looked up once.
    actor: Option<&'a Entity>,
    candidate: Option<&'a Entity>,
    bound: [Option<&'a Entity>; MAX_BINDINGS],
}

fn number(amount: f64) -> Value {
    if amount.is_nan() { Value::Nothing } else { Value::Number(amount) }
}

fn unit_vector(degrees: f64) -> Point {
    Degrees(degrees as f32).unit_vector()
}

#[inline]
fn compare(operator: Binary, left: Value, right: Value) -> bool {
    match operator {
        Binary::Equal => equal(left, right),
        Binary::Unequal => !equal(left, right),
        _ => order(left, right).is_some_and(|order| match operator {
            Binary::Less => order.is_lt(),
            Binary::AtMost => order.is_le(),
            Binary::Greater => order.is_gt(),
            _ => order.is_ge(),
        }),
    }
}

impl<'a> Scope<'a> {
    #[inline]
    pub fn new(view: &'a View<'a>, variables: &'a dyn Variables, it: Value) -> Self {
        let actor = view.scene.get(view.actor);
        let candidate = it.entity().and_then(|id| view.scene.get(id));
        Self { view, variables, it, actor, candidate, bound: [None; MAX_BINDINGS] }
    }

    /// The leaves of the syntax tree are most of it, and here cost no call.
    #[inline(always)]
    pub fn value(&mut self, term: &Term) -> Value {
        match term {
            Term::Constant(value) => *value,
            Term::Actor => Value::Entity(self.view.actor),
            Term::Candidate => self.it,
            Term::Variable(variable) => self.variables.get(*variable),
            Term::Field(owner, Field::Attribute(name)) => {
                self.entity(owner).map_or(Value::Nothing, |entity| entity.attributes.get(*name))
            }
            _ => self.compound(term),
        }
    }

    #[inline(always)]
    fn entity(&mut self, term: &Term) -> Option<&'a Entity> {
        match term {
            Term::Bound(depth) => self.bound[*depth],
            Term::Candidate => self.candidate,
            Term::Actor => self.actor,
            _ => self.unbound_entity(term),
        }
    }

    fn unbound_entity(&mut self, term: &Term) -> Option<&'a Entity> {
        self.view.scene.get(self.value(term).entity()?)
    }

    #[inline(always)]
    fn pose(&mut self, term: &Term) -> Option<Pose> {
        match term {
            Term::Actor => Some(self.view.pose),
            Term::Bound(depth) => self.bound[*depth].map(|entity| self.view.pose_of(entity)),
            _ => self.view.locate(self.value(term)),
        }
    }

    fn poses(&mut self, [from, to]: &[Term; 2]) -> Option<(Pose, Point)> {
        Some((self.pose(from)?, self.pose(to)?.position))
    }

    fn compound(&mut self, term: &Term) -> Value {
        match term {
            Term::Constant(_) | Term::Actor | Term::Candidate | Term::Variable(_) => {
                self.value(term)
            }
            Term::Literal(value, _) => *value,
            Term::Assignment(assignment) => self.assign(assignment),
            Term::Statements(terms) => {
                terms.iter().fold(Value::Nothing, |_, term| self.value(term))
            }
            Term::Chain(first, rest) => {
                let mut left = self.spelled(first);
                Value::Flag(rest.iter().all(|(operator, right)| {
                    let right = self.spelled(right);
                    let (one, other) =
                        beside_each_other(std::mem::replace(&mut left, right), right);
                    compare(*operator, one, other)
                }))
            }
            Term::Bound(depth) => {
                self.bound[*depth].map_or(Value::Nothing, |it| Value::Entity(it.id()))
            }
            Term::Field(owner, field) => self.field(owner, *field).unwrap_or_default(),
            Term::Either(parts) => {
                let chosen = if self.truth(&parts[0]) { &parts[1] } else { &parts[2] };
                self.value(chosen)
            }
            Term::Aggregate {
                how: how @ (Aggregate::Nearest | Aggregate::Closest),
                kind,
                depth,
                body,
            } => self.nearest(*how, *kind, *depth, body).map_or(Value::Nothing, Value::Entity),
            Term::Unary(Unary::Not | Unary::Exists, _)
            | Term::Aggregate { how: Aggregate::Any, .. } => Value::Flag(self.truth(term)),
            Term::Binary(operator, _) if operator.gives_flag() => Value::Flag(self.truth(term)),
            Term::Binary(Binary::Point, sides) => {
                let point =
                    Point::new(self.amount(&sides[0]) as f32, self.amount(&sides[1]) as f32);
                if point.is_finite() { Value::Point(point) } else { Value::Nothing }
            }
            Term::Binary(Binary::Add, sides) => {
                text::sum(self.spelled(&sides[0]), self.spelled(&sides[1]))
            }
            Term::Binary(Binary::Join, sides) => {
                text::joined(self.spelled(&sides[0]), self.spelled(&sides[1]))
            }
            Term::Unary(..) | Term::Binary(..) | Term::Aggregate { .. } => {
                number(self.computed(term))
            }
        }
    }

    pub fn spelled(&mut self, term: &Term) -> Spelled {
        match term {
            Term::Literal(value, spelling) => (*value, Some(*spelling)),
            Term::Variable(variable) => self.variables.spelled(*variable),
            _ => (self.compound(term), None),
        }
    }

    fn assign(&mut self, &Assignment { variable, operator, ref value }: &Assignment) -> Value {
        let (new, old) = (self.spelled(value), self.variables.spelled(variable));
        let amount = |(value, _): Spelled| value.number().unwrap_or(f64::NAN);
        let new = match (operator, old) {
            (Some(Binary::Add), _) => (text::sum(old, new), None),
            (Some(operator), _) => (number(arithmetic(operator, amount(old), amount(new))), None),
            // A variable that holds a number goes on doing so, if it can.
            (None, (Value::Number(_) | Value::Flag(_), None)) => match new.0 {
                Value::Symbol(_) => (as_number(new.0).map_or(new.0, Value::Number), None),
                value => (value, None),
            },
            (None, _) => new,
        };
        self.variables.assign(variable, new);
        new.0
    }

    fn field(&mut self, owner: &Term, field: Field) -> Option<Value> {
        Some(match field {
            Field::Attribute(name) => self.entity(owner)?.attributes.get(name),
            Field::Kind => Value::Symbol(self.entity(owner)?.kind()),
            Field::Position => Value::Point(self.pose(owner)?.position),
            Field::X => Value::Number(self.pose(owner)?.position.x.into()),
            Field::Y => Value::Number(self.pose(owner)?.position.y.into()),
            Field::Z => Value::Number(self.pose(owner)?.position.z.into()),
            Field::Facing => Value::Number(self.pose(owner)?.facing.0.into()),
        })
    }

    #[inline]
    pub fn truth(&mut self, term: &Term) -> bool {
        match term {
            Term::Binary(Binary::And, sides) => self.both(sides),
            Term::Binary(Binary::Or, sides) => self.either(sides),
            Term::Binary(Binary::Equal, sides) => self.are_equal(sides),
            Term::Binary(Binary::Unequal, sides) => !self.are_equal(sides),
            Term::Binary(Binary::BitAnd, sides) => self.share_bits(sides),
            _ => self.tested(term),
        }
    }

    // The commonest tests are apart from the rest, which take longer to enter and leave.

    #[inline(never)]
    fn both(&mut self, [left, right]: &[Term; 2]) -> bool {
        self.truth(left) && self.truth(right)
    }

    #[inline(never)]
    fn either(&mut self, [left, right]: &[Term; 2]) -> bool {
        self.truth(left) || self.truth(right)
    }

    #[inline(never)]
    fn are_equal(&mut self, [left, right]: &[Term; 2]) -> bool {
        let (left, right) = self.operands(left, right);
        match (left, right) {
            (Value::Symbol(left), Value::Symbol(right)) => left == right,
            _ => equal(left, right),
        }
    }

    #[inline(always)]
    fn operands(&mut self, left: &Term, right: &Term) -> (Value, Value) {
        match (left, right) {
            (Term::Variable(_), _) | (_, Term::Variable(_)) => {
                beside_each_other(self.spelled(left), self.spelled(right))
            }
            _ => (self.value(left), self.value(right)),
        }
    }

    #[inline(never)]
    fn share_bits(&mut self, [left, right]: &[Term; 2]) -> bool {
        self.amount(left) as i64 & self.amount(right) as i64 != 0
    }

    fn tested(&mut self, term: &Term) -> bool {
        match term {
            Term::Unary(Unary::Not, operand) => !self.truth(operand),
            Term::Unary(Unary::Exists, operand) => match self.value(operand) {
                Value::Entity(id) => self.view.scene.get(id).is_some(),
                other => other != Value::Nothing,
            },
            Term::Binary(Binary::Reachable, sides) => self.path(sides).is_finite(),
            Term::Binary(
                operator @ (Binary::Less | Binary::AtMost | Binary::Greater | Binary::AtLeast),
                sides,
            ) => {
                let (left, right) = self.operands(&sides[0], &sides[1]);
                compare(*operator, left, right)
            }
            Term::Aggregate { how: Aggregate::Any, kind, depth, body } => {
                self.view.scene.of_kind(*kind).any(|it| self.binding(*depth, it).truth(body))
            }
            _ => self.value(term).is_true(),
        }
    }

    #[inline(always)]
    fn amount(&mut self, term: &Term) -> f64 {
        match term {
            Term::Unary(..) | Term::Binary(..) | Term::Aggregate { .. } => self.computed(term),
            _ => self.value(term).number().unwrap_or(f64::NAN),
        }
    }

    fn computed(&mut self, term: &Term) -> f64 {
        match term {
            Term::Unary(Unary::Negate, operand) => -self.amount(operand),
            Term::Unary(Unary::Abs, operand) => self.amount(operand).abs(),
            Term::Unary(Unary::Asinh, operand) => libm::asinh(self.amount(operand)),
            Term::Unary(Unary::Cosine, operand) => unit_vector(self.amount(operand)).x.into(),
            Term::Unary(Unary::Sine, operand) => unit_vector(self.amount(operand)).y.into(),
            Term::Unary(Unary::Complement, operand) => {
                bits(self.amount(operand), 0.0, |bits, _| !bits)
            }
            Term::Binary(operator, sides) if !operator.gives_flag() => {
                self.measured(*operator, sides).unwrap_or(f64::NAN)
            }
            Term::Aggregate { how: Aggregate::Count, kind, depth, body } => {
                let all = self.view.scene.of_kind(*kind);
                let count = match body.as_test_of_word(*depth) {
                    Some((name, word)) => all.filter(|it| it.attributes.get(name) == word).count(),
                    None => all.filter(|it| self.binding(*depth, it).truth(body)).count(),
                };
                count as f64
            }
            Term::Aggregate {
                how: how @ (Aggregate::Sum | Aggregate::Least | Aggregate::Most),
                kind,
                depth,
                body,
            } => {
                let all = self.view.scene.of_kind(*kind);
                let amounts = all.map(|entity| self.binding(*depth, entity).amount(body));
                match how {
                    Aggregate::Least => amounts.fold(f64::NAN, f64::min),
                    Aggregate::Most => amounts.fold(f64::NAN, f64::max),
                    _ => amounts.filter(|amount| !amount.is_nan()).sum(),
                }
            }
            _ => self.compound(term).number().unwrap_or(f64::NAN),
        }
    }

    #[inline]
    fn measured(&mut self, operator: Binary, sides: &[Term; 2]) -> Option<f64> {
        let navigator = self.view.navigator();
        let length = match operator {
            Binary::Path => self.path(sides),
            Binary::Distance => self.poses(sides).map(|(from, to)| from.position.distance(to))?,
            Binary::Bearing => self.poses(sides).map(|(from, to)| from.bearing(to).0)?,
            Binary::Route => {
                self.poses(sides).and_then(|(from, to)| navigator.direction(from, to))?.0
            }
            Binary::Clearance => {
                let angle = Degrees(self.value(&sides[1]).number()? as f32);
                navigator.clearance(self.pose(&sides[0])?.position, angle)
            }
            Binary::PathVia | Binary::DetourVia => {
                let direction = Degrees(self.value(&sides[0]).number()? as f32);
                let to = self.pose(&sides[1])?.position;
                self.view.path_via(direction, to, operator == Binary::DetourVia)
            }
            _ => return Some(arithmetic(operator, self.amount(&sides[0]), self.amount(&sides[1]))),
        };
        Some(length.into())
    }

    fn path(&mut self, sides: &[Term; 2]) -> f32 {
        self.poses(sides).map_or(f32::NAN, |(from, to)| self.view.navigator().path(from, to))
    }

    #[inline(always)]
    fn binding(&mut self, depth: usize, entity: &'a Entity) -> &mut Self {
        self.bound[depth] = Some(entity);
        self
    }

    fn nearest(
        &mut self,
        how: Aggregate,
        kind: Symbol,
        depth: usize,
        body: &Term,
    ) -> Option<EntityId> {
        let (view, mut best) = (self.view, (f32::INFINITY, None));
        for radius in view.radii(&[kind], 1, f32::INFINITY) {
            view.around(kind, radius, |entity| {
                if self.binding(depth, entity).truth(body) {
                    let length = match how {
                        Aggregate::Nearest => view.pose.position.distance(entity.pose.position),
                        _ => view.navigator().path(view.pose, entity.pose.position),
                    };
                    if (length, Some(entity.id())) < best {
                        best = (length, Some(entity.id()));
                    }
                }
            });
            if best.0 <= radius {
                break;
            }
        }
        best.1
    }
}

fn bits(left: f64, right: f64, apply: impl Fn(i64, i64) -> i64) -> f64 {
    if left.is_nan() || right.is_nan() { f64::NAN } else { apply(left as i64, right as i64) as f64 }
}

#[inline]
fn arithmetic(operator: Binary, left: f64, right: f64) -> f64 {
    match operator {
        Binary::Add => left + right,
        Binary::Subtract => left - right,
        Binary::Join | Binary::Point => f64::NAN,
        Binary::Multiply => left * right,
        Binary::Divide => left / right,
        Binary::BitOr => bits(left, right, |left, right| left | right),
        Binary::BitXor => bits(left, right, |left, right| left ^ right),
        Binary::BitAnd => bits(left, right, |left, right| left & right),
        _ if left.is_nan() || right.is_nan() => f64::NAN,
        Binary::Min => left.min(right),
        _ => left.max(right),
    }
}
