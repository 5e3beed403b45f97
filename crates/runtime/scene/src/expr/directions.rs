//! An expression for several directions at once. What they have in common is worked out once, and
//! a sum searches for its entities once. Each result is what that direction alone would give.

use super::Expr;
use super::aggregates::exactly_summable;
use super::eval::{Scope, arithmetic, number, unit_vector};
use super::syntax::{Aggregate, Aggregation, Binary, Extent, Term, Unary, VarId};
use crate::{Degrees, Point, Value, View};

/// A number for each direction. NaN stands for what is none.
type Amounts = [f64; Directions::MOST];

/// Up to [`Self::MOST`] directions from the actor, each with the point that lies a step that way.
pub struct Directions {
    direction: VarId,
    ahead: VarId,
    count: usize,
    angles: [Degrees; Self::MOST],
    points: [Point; Self::MOST],
    clearances: [Option<f32>; Self::MOST],
}

impl Directions {
    pub const MOST: usize = 12;

    /// Expressions know a direction and its point by these two variables.
    pub fn new(
        [direction, ahead]: [VarId; 2],
        (from, step): (Point, f32),
        each: impl Iterator<Item = Degrees>,
    ) -> Self {
        let (count, angles, points, clearances) = Default::default();
        let mut all = Self { direction, ahead, count, angles, points, clearances };
        for (lane, angle) in (0..Self::MOST).zip(each) {
            (all.angles[lane], all.points[lane]) = (angle, from + angle.unit_vector() * step);
            all.count = lane + 1;
        }
        all
    }

    fn is_direction(&self, term: &Term) -> bool {
        matches!(*term, Term::Variable(it) if it == self.direction)
    }

    fn is_ahead(&self, term: &Term) -> bool {
        matches!(*term, Term::Variable(it) if it == self.ahead)
    }

    fn share(&self, term: &Term) -> bool {
        matches!(term, Term::Constant(_) | Term::Bound(_))
            || !term.has(&|it| self.is_direction(it) || self.is_ahead(it))
    }

    fn clearance(&mut self, view: &View<'_>, lane: usize) -> f32 {
        *self.clearances[lane].get_or_insert_with(|| {
            view.navigator().clearance(view.pose.position, self.angles[lane])
        })
    }
}

impl Scope<'_> {
    /// Gives `note` each direction's place and value. The scope's variables must take assignments.
    pub fn eval_around(
        &mut self,
        expression: &Expr,
        all: &mut Directions,
        mut note: impl FnMut(usize, Value),
    ) {
        // `+` may join words.
        let is_amount = match &expression.root {
            Term::Binary(operator, _) => operator.is_arithmetic() && *operator != Binary::Add,
            root => matches!(root, Term::Aggregate(it) if it.how == Aggregate::Sum),
        };
        let amounts = is_amount.then(|| self.amounts(&expression.root, all));
        for lane in 0..all.count {
            let value = match &amounts {
                Some(amounts) => number(amounts[lane]),
                None => self.turned_to(all, lane).eval(expression),
            };
            note(lane, value);
        }
    }

    fn turned_to(&mut self, all: &Directions, lane: usize) -> &mut Self {
        self.variables.assign(all.direction, (Value::Number(all.angles[lane].0.into()), None));
        self.variables.assign(all.ahead, (Value::Point(all.points[lane]), None));
        self
    }

    fn amounts(&mut self, term: &Term, all: &mut Directions) -> Amounts {
        let (mut amounts, view) = ([f64::NAN; _], self.view);
        let lanes = amounts.iter_mut().take(all.count).enumerate();
        match term {
            &Term::Constant(Value::Number(number)) => return [number; _],
            &Term::Binary(operator, ref sides) if operator.is_arithmetic() => {
                return combined(
                    operator,
                    self.amounts(&sides[0], all),
                    self.amounts(&sides[1], all),
                );
            }
            _ if all.is_direction(term) => return all.angles.map(|it| it.0.into()),
            Term::Binary(Binary::Distance, sides)
                if all.is_ahead(&sides[0]) && all.share(&sides[1]) =>
            {
                if let Some(to) = self.pose(&sides[1]) {
                    return all.points.map(|from| from.distance(to.position).into());
                }
            }
            Term::Binary(Binary::Clearance, sides)
                if matches!(sides[0], Term::Actor) && all.is_direction(&sides[1]) =>
            {
                lanes.for_each(|(lane, it)| *it = all.clearance(view, lane).into());
            }
            Term::Binary(Binary::PathVia, sides)
                if all.is_direction(&sides[0]) && all.share(&sides[1]) =>
            {
                let Some(to) = self.pose(&sides[1]) else { return amounts };
                for (lane, it) in lanes {
                    let (angle, clearance) = (all.angles[lane], &mut || all.clearance(view, lane));
                    *it = view.path_via((angle, clearance), to.position, None).into();
                }
            }
            _ if all.share(term) => return [self.plain_amount(term); _],
            Term::Unary(Unary::Cosine, angle) => {
                let angles = self.amounts(angle, all);
                lanes.for_each(|(lane, it)| *it = unit_vector(angles[lane]).x.into());
            }
            Term::Aggregate(sum)
                if let (Aggregate::Sum, Extent::Within(radius, center)) =
                    (sum.how, &sum.extent)
                    && (all.is_ahead(center) || all.share(center)) =>
            {
                return self.sums(sum, (*radius, center), all);
            }
            _ => lanes.for_each(|(lane, it)| *it = self.turned_to(all, lane).plain_amount(term)),
        }
        amounts
    }

    #[inline(never)]
    fn plain_amount(&mut self, term: &Term) -> f64 {
        self.amount(term)
    }

    /// An entity that is out of one direction's range brings that one nothing, so one search serves all.
    fn sums(
        &mut self,
        sum: &Aggregation,
        (radius, center): (f32, &Term),
        all: &mut Directions,
    ) -> Amounts {
        let (mut sums, here) = ([0.0; _], self.view.pose.position);
        let circle = if all.is_ahead(center) {
            let steps = all.points[..all.count].iter().map(|&point| here.distance(point));
            Some((here, radius + steps.fold(0.0, f32::max)))
        } else {
            self.pose(center).map(|center| (center.position, radius))
        };
        self.each_within(sum, circle, &mut |scope| {
            for (sum, part) in sums.iter_mut().zip(scope.amounts(&sum.body, all)) {
                *sum += if part.is_nan() { 0.0 } else { exactly_summable(part) };
            }
        });
        sums
    }
}

/// The commonest operators get loops of their own, which the compiler turns into vector instructions.
fn combined(operator: Binary, mut left: Amounts, right: Amounts) -> Amounts {
    let pairs = left.iter_mut().zip(right);
    match operator {
        Binary::Subtract => pairs.for_each(|(left, right)| *left -= right),
        Binary::Multiply => pairs.for_each(|(left, right)| *left *= right),
        Binary::Divide => pairs.for_each(|(left, right)| *left /= right),
        Binary::Max => pairs.for_each(|(it, right)| *it = arithmetic(Binary::Max, *it, right)),
        _ => pairs.for_each(|(it, right)| *it = arithmetic(operator, *it, right)),
    }
    left
}
