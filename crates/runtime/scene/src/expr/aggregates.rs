//! `count`, `nearest` and their like, as they run.

use super::eval::Scope;
use super::syntax::{Aggregate, Aggregation, Extent, Term};
use crate::{Entity, Point};

/// Rounds a small number to about nine decimals. Sums of such numbers are exact, and so the same in
/// whatever order a search meets them.
pub(super) fn exactly_summable(part: f64) -> f64 {
    const ROUNDER: f64 = (3 << 21) as f64;
    part + ROUNDER - ROUNDER
}

impl<'a> Scope<'a> {
    #[inline(always)]
    fn binding(&mut self, depth: usize, entity: &'a Entity) -> &mut Self {
        self.bound[depth] = Some(entity);
        self
    }

    pub(super) fn nearest(&mut self, search: &Aggregation) -> Option<&'a Entity> {
        let &Aggregation { how, kind, depth, ref body, ref extent } = search;
        let limit = match extent {
            Extent::Within(radius, center)
                if how == Aggregate::Nearest && matches!(**center, Term::Actor) =>
            {
                *radius
            }
            _ => f32::INFINITY,
        };
        let is_by_route = how == Aggregate::Closest;
        self.view.nearest(kind, limit, is_by_route, &mut |it| self.binding(depth, it).truth(body))
    }

    /// Of any aggregate but a search. For `any`, it is above zero if that holds.
    pub(super) fn total(&mut self, aggregation: &Aggregation) -> f64 {
        match &aggregation.extent {
            Extent::Unknown => self.total_of_all(aggregation),
            &Extent::Attributes(key) => {
                self.view.scene.total(aggregation.kind, key, &mut || self.total_of_all(aggregation))
            }
            Extent::Within(radius, center) => self.total_within(aggregation, *radius, center),
        }
    }

    fn total_of_all(
        &mut self,
        &Aggregation { how, kind, depth, ref body, .. }: &Aggregation,
    ) -> f64 {
        let is_extreme = matches!(how, Aggregate::Least | Aggregate::Most);
        let mut total = if is_extreme { f64::NAN } else { 0.0 };
        for entity in self.view.scene.of_kind(kind) {
            let part = self.binding(depth, entity).part(how, body);
            total = match how {
                Aggregate::Any if part > 0.0 => return part,
                Aggregate::Least => total.min(part),
                Aggregate::Most => total.max(part),
                _ => total + part,
            };
        }
        total
    }

    fn total_within(&mut self, aggregation: &Aggregation, radius: f32, center: &Term) -> f64 {
        let (&Aggregation { how, ref body, .. }, mut total) = (aggregation, 0.0);
        let circle = self.pose(center).map(|pose| (pose.position, radius));
        self.each_within(aggregation, circle, &mut |scope| {
            if how != Aggregate::Any || total == 0.0 {
                total += exactly_summable(scope.part(how, body));
            }
        });
        total
    }

    /// Binds in turn each entity of the aggregate's kind that is within a radius of a center.
    pub(super) fn each_within(
        &mut self,
        &Aggregation { kind, depth, .. }: &Aggregation,
        circle: Option<(Point, f32)>,
        visit: &mut dyn FnMut(&mut Self),
    ) {
        let (Some((center, radius)), view) = (circle, self.view) else { return };
        // The scene may have the actor elsewhere than the view does.
        if let Some(actor) = self.actor.filter(|actor| actor.kind() == kind) {
            visit(self.binding(depth, actor));
        }
        view.scene.around(kind, (center, radius), |id, position| {
            if id != view.actor
                && center.distance(position) <= radius
                && let Some(entity) = view.scene.get(id)
            {
                visit(self.binding(depth, entity));
            }
        });
    }

    /// What the bound entity brings to a total.
    #[inline]
    fn part(&mut self, how: Aggregate, body: &Term) -> f64 {
        match how {
            Aggregate::Any | Aggregate::Count => self.truth(body).into(),
            Aggregate::Sum => Some(self.amount(body)).filter(|it| !it.is_nan()).unwrap_or(0.0),
            _ => self.amount(body),
        }
    }
}
