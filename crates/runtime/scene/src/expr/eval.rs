use super::Expr;
use super::candidates::Candidates;
use super::syntax::{Aggregate, Assignment, Binary, Field, MAX_BINDINGS, Term, Unary, VarId};
use super::text::{self, Spelled, as_number, beside_each_other, equal, order};
use crate::grid::{Cell, Detours};
use crate::{Degrees, Entity, Point, Pose, Value, View};

/// Where variables live while an expression runs.
pub trait Variables {
    fn get(&self, variable: VarId) -> Value;

    fn spelled(&self, variable: VarId) -> Spelled {
        (self.get(variable), None)
    }

    /// Only a script asks for this, and [`Scope::eval_around`].
    fn assign(&self, _variable: VarId, _value: Spelled) {}
}

/// Evaluates any number of expressions in one view. That never fails: what makes no sense, such as
/// the product of two words, is nothing.
///
/// A [`Value`] is too large for registers. So a term is asked for its truth or its amount wherever
/// that is all that is wanted, and NaN then stands for what is no number.
pub struct Scope<'a> {
    pub(super) view: &'a View<'a>,
    pub(super) variables: &'a dyn Variables,
    it: Value,
    /// Those that most attributes are read from, looked up once.
    pub(super) actor: Option<&'a Entity>,
    candidate: Option<&'a Entity>,
    pub(super) bound: [Option<&'a Entity>; MAX_BINDINGS],
    /// The latest, since `detour_via` is asked for each direction in turn.
    detours: Option<Detours>,
}

pub(super) fn number(amount: f64) -> Value {
    if amount.is_nan() { Value::Nothing } else { Value::Number(amount) }
}

pub(super) fn unit_vector(degrees: f64) -> Point {
    Degrees(degrees as f32).unit_vector()
}

#[inline(always)]
pub(super) fn compare(operator: Binary, left: Value, right: Value) -> bool {
    match (operator, left, right) {
        (Binary::Equal | Binary::Unequal, ..) => {
            let is_equal = match (left, right) {
                (Value::Symbol(left), Value::Symbol(right)) => left == right,
                (Value::Number(left), Value::Number(right)) => text::are_near(left, right),
                _ => equal(left, right),
            };
            is_equal == (operator == Binary::Equal)
        }
        (Binary::Less, Value::Number(left), Value::Number(right)) => left < right,
        (Binary::Greater, Value::Number(left), Value::Number(right)) => left > right,
        _ => order(left, right).is_some_and(|order| match operator {
            Binary::Less => order.is_lt(),
            Binary::AtMost => order.is_le(),
            Binary::Greater => order.is_gt(),
            _ => order.is_ge(),
        }),
    }
}

#[inline(always)]
pub(super) fn share_bits(left: f64, right: f64) -> bool {
    left as i64 & right as i64 != 0
}

impl<'a> Scope<'a> {
    #[inline(always)]
    pub fn new(view: &'a View<'a>, variables: &'a dyn Variables) -> Self {
        let (actor, it, bound) = (view.scene.get(view.actor), Value::Nothing, [None; _]);
        Self { view, variables, it, actor, candidate: None, bound, detours: None }
    }

    /// Sets what `it` is.
    #[inline(always)]
    pub fn about(&mut self, it: Value) -> &mut Self {
        (self.it, self.candidate) = (it, it.entity().and_then(|id| self.view.scene.get(id)));
        self
    }

    #[inline(always)]
    pub fn about_entity(&mut self, entity: Option<&'a Entity>) -> &mut Self {
        (self.it, self.candidate) =
            (entity.map_or(Value::Nothing, |it| Value::Entity(it.id())), entity);
        self
    }

    #[inline]
    pub fn eval(&mut self, expression: &Expr) -> Value {
        self.value(&expression.root)
    }

    /// The set of the candidates for which an expression counts as true.
    pub fn holds_for(&mut self, expression: &Expr, candidates: &Candidates<'a>) -> u64 {
        match &expression.test {
            Some(test) => self.passing(test, candidates, candidates.present),
            None => candidates.present * u64::from(self.truth(&expression.root)),
        }
    }

    /// The leaves of the syntax tree are most of it, and here cost no call.
    #[inline(always)]
    pub(super) fn value(&mut self, term: &Term) -> Value {
        match term {
            Term::Constant(value) => *value,
            Term::Actor => Value::Entity(self.view.actor),
            Term::Candidate => self.it,
            Term::Variable(variable) => self.variables.get(*variable),
            Term::Field(owner, Field::Attribute(name)) => {
                self.entity(owner).map_or(Value::Nothing, |entity| entity.attributes.get(*name))
            }
            Term::Field(owner, Field::Kind) => {
                self.entity(owner).map_or(Value::Nothing, |entity| Value::Symbol(entity.kind()))
            }
            Term::Binary(Binary::Distance, sides) => number(self.distance(sides)),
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
    pub(super) fn pose(&mut self, term: &Term) -> Option<Pose> {
        match term {
            Term::Actor => Some(self.view.pose),
            Term::Bound(depth) => self.bound[*depth].map(|entity| self.view.pose_of(entity)),
            Term::Candidate if let Some(entity) = self.candidate => Some(self.view.pose_of(entity)),
            _ => self.located(term),
        }
    }

    #[inline(never)]
    fn located(&mut self, term: &Term) -> Option<Pose> {
        self.view.locate(self.value(term))
    }

    #[inline(never)]
    fn distance(&mut self, [from, to]: &[Term; 2]) -> f64 {
        match (self.pose(from), self.pose(to)) {
            (Some(from), Some(to)) => from.position.distance(to.position).into(),
            _ => f64::NAN,
        }
    }

    fn poses(&mut self, [from, to]: &[Term; 2]) -> Option<(Pose, Point)> {
        Some((self.pose(from)?, self.pose(to)?.position))
    }

    #[inline(never)]
    fn compound(&mut self, term: &Term) -> Value {
        match term {
            &Term::Binary(operator, ref sides)
                if operator != Binary::Add && operator.is_arithmetic() =>
            {
                number(self.arithmetic(operator, sides))
            }
            Term::Binary(operator, _) if operator.gives_flag() => Value::Flag(self.truth(term)),
            _ => self.uncommon(term),
        }
    }

    #[inline(never)]
    fn uncommon(&mut self, term: &Term) -> Value {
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
            Term::Aggregate(it) if matches!(it.how, Aggregate::Nearest | Aggregate::Closest) => {
                self.nearest(it).map_or(Value::Nothing, |entity| Value::Entity(entity.id()))
            }
            _ if term.gives_flag() => Value::Flag(self.truth(term)),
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
            Term::Unary(..) | Term::Binary(..) | Term::Aggregate(_) => number(self.computed(term)),
        }
    }

    #[inline]
    pub(super) fn spelled(&mut self, term: &Term) -> Spelled {
        match term {
            Term::Literal(value, spelling) => (*value, Some(*spelling)),
            Term::Variable(variable) => self.variables.spelled(*variable),
            Term::Constant(value) => (*value, None),
            _ => (self.unspelled(term), None),
        }
    }

    #[inline(never)]
    fn unspelled(&mut self, term: &Term) -> Value {
        self.value(term)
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
    pub(super) fn truth(&mut self, term: &Term) -> bool {
        match term {
            Term::Binary(Binary::And, sides) => self.both(sides),
            Term::Binary(Binary::Or, sides) => self.either(sides),
            Term::Binary(Binary::BitAnd, sides) => self.share_bits(sides),
            &Term::Binary(operator, ref sides) if operator.compares() => {
                self.compares(operator, sides)
            }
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
    fn compares(&mut self, operator: Binary, [left, right]: &[Term; 2]) -> bool {
        let (left, right) = match (left, right) {
            (Term::Variable(_), _) | (_, Term::Variable(_)) => {
                beside_each_other(self.spelled(left), self.spelled(right))
            }
            _ => (self.value(left), self.value(right)),
        };
        compare(operator, left, right)
    }

    #[inline(never)]
    fn share_bits(&mut self, [left, right]: &[Term; 2]) -> bool {
        share_bits(self.amount(left), self.amount(right))
    }

    #[inline(never)]
    fn tested(&mut self, term: &Term) -> bool {
        match term {
            Term::Unary(Unary::Not, operand) => !self.truth(operand),
            Term::Unary(Unary::Exists, operand) => match self.value(operand) {
                Value::Entity(id) => self.view.scene.get(id).is_some(),
                other => other != Value::Nothing,
            },
            Term::Binary(Binary::Reachable, sides) => {
                self.poses(sides).is_some_and(|(from, to)| self.view.navigator().leads_to(from, to))
            }
            Term::Aggregate(it) if it.how == Aggregate::Any => self.total(it) > 0.0,
            _ => self.value(term).is_true(),
        }
    }

    #[inline(always)]
    pub(super) fn amount(&mut self, term: &Term) -> f64 {
        let value = match term {
            &Term::Binary(operator, ref sides) if operator.is_arithmetic() => {
                return self.arithmetic(operator, sides);
            }
            &Term::Constant(Value::Number(number)) => return number,
            Term::Variable(variable) => self.variables.get(*variable),
            Term::Field(owner, Field::Attribute(name)) => {
                self.entity(owner).map_or(Value::Nothing, |entity| entity.attributes.get(*name))
            }
            _ => return self.computed(term),
        };
        value.number().unwrap_or(f64::NAN)
    }

    #[inline(never)]
    fn arithmetic(&mut self, operator: Binary, [left, right]: &[Term; 2]) -> f64 {
        arithmetic(operator, self.amount(left), self.amount(right))
    }

    #[inline(never)]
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
            Term::Binary(Binary::Distance, sides) => self.distance(sides),
            Term::Binary(operator, sides) if !operator.gives_flag() => {
                self.measured(*operator, sides).map_or(f64::NAN, f64::from)
            }
            Term::Aggregate(it)
                if !matches!(it.how, Aggregate::Any | Aggregate::Nearest | Aggregate::Closest) =>
            {
                self.total(it)
            }
            _ => self.compound(term).number().unwrap_or(f64::NAN),
        }
    }

    #[inline(never)]
    fn measured(&mut self, operator: Binary, sides: &[Term; 2]) -> Option<f32> {
        let navigator = self.view.navigator();
        Some(match operator {
            Binary::Path => self.poses(sides).map(|(from, to)| navigator.path(from, to))?,
            Binary::Bearing => self.poses(sides).map(|(from, to)| from.bearing(to).0)?,
            Binary::Route => {
                self.poses(sides).and_then(|(from, to)| navigator.direction(from, to))?.0
            }
            Binary::Clearance => {
                let angle = Degrees(self.unspelled(&sides[1]).number()? as f32);
                navigator.clearance(self.pose(&sides[0])?.position, angle)
            }
            Binary::PathVia | Binary::DetourVia => {
                let direction = Degrees(self.unspelled(&sides[0]).number()? as f32);
                let (to, is_detour) =
                    (self.pose(&sides[1])?.position, operator == Binary::DetourVia);
                if is_detour && self.detours.as_ref().is_none_or(|it| it.target != Cell::at(to)) {
                    self.detours = self.view.detours(Cell::at(to));
                }
                let clearance = &mut || navigator.clearance(self.view.pose.position, direction);
                self.view.path_via(
                    (direction, clearance),
                    to,
                    self.detours.as_ref().filter(|_| is_detour),
                )
            }
            _ => self.arithmetic(operator, sides) as f32,
        })
    }
}

fn bits(left: f64, right: f64, apply: impl Fn(i64, i64) -> i64) -> f64 {
    if left.is_nan() || right.is_nan() { f64::NAN } else { apply(left as i64, right as i64) as f64 }
}

#[inline(always)]
pub(super) fn arithmetic(operator: Binary, left: f64, right: f64) -> f64 {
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
