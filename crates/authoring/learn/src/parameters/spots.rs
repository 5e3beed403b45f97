//! Where players aim: clusters of points, each in the frame in which it is tightest.
//!
//! Lengths are in units of [`Example::near`].

use std::collections::BTreeSet;

use playalike_scene::{Point, Value};
use playalike_tree::parameters::{Anchor, Choice};

use super::examples::Example;
use crate::statistics::{MeanAndDeviation, quantile, rounded};

const MOST_SPOTS: usize = 24;
const MOST_SEEDS: usize = 48;
/// The largest standard deviation of a spot. About one in twenty draws from it lands near a given point of it.
const WIDEST: f32 = 2.4;
/// Logs round, so no deviation counts as smaller.
const TIGHTEST: f32 = 0.03;
/// A normal distribution in the plane has half its points within 1.177 deviations, and 99.5% within this many times that.
const RADIUS_OVER_MEDIAN: f32 = 2.8;
const MEDIAN_OVER_DEVIATION: f32 = 1.177;
/// In nats: by how much a frame must do better than a simpler one.
const MARGIN: f32 = 5.0;

type Axes = (Anchor, Option<Anchor>);
type Aim<'a> = (Point, &'a Example);

struct Cluster {
    axes: Axes,
    centre: Point,
    radius: f32,
    members: Vec<Point>,
    /// The log likelihood that it gains over points that are spread wide.
    gain: f32,
}

/// The last stand for the points that follow no pattern, and for when no other's origin is there.
pub fn spots(aims: &[Aim<'_>]) -> Vec<Choice> {
    let Some(near) = quantile(aims.iter().map(|it| it.1.near.into()).collect(), 0.5) else {
        return Vec::new();
    };
    let (near, frames) = (near as f32, frames(aims));
    let (mut left, mut spots) = (aims.to_vec(), Vec::new());
    while spots.len() < MOST_SPOTS {
        let tries = frames.len() * left.len();
        let clusters = frames.iter().filter_map(|&axes| cluster(axes, &left, near, tries));
        let best = clusters.reduce(|best, it| if it.gain > best.gain + MARGIN { it } else { best });
        let Some(Cluster { axes, centre, radius, members, .. }) = best else { break };
        left.retain(|aim| offset(axes, aim).is_none_or(|it| it.distance(centre) > radius));
        let radius = Some(rounded(radius.max(near).into()));
        spots.push(Choice { radius, ..around(axes, &members) });
    }
    left.retain(|&(point, example)| spots.iter().all(|it| misfit(it, point, example).is_none()));
    let wide = |axes: Axes, aims: &[Aim<'_>]| {
        let offsets: Vec<Point> =
            aims.iter().map(|aim| offset(axes, aim)).collect::<Option<_>>()?;
        Some(around(axes, &offsets)).filter(|_| !aims.is_empty())
    };
    let plain = frames.iter().filter(|it| it.1.is_none() && !matches!(it.0, Anchor::Nearest(_)));
    let strays = plain.filter_map(|&axes| wide(axes, &left));
    spots.extend(strays.min_by(|one, other| deviation(one).total_cmp(&deviation(other))));
    if !spots.last().is_some_and(|it| it.radius.is_none() && it.origin == Some(Anchor::Actor)) {
        spots.extend(wide((Anchor::Actor, None), aims));
    }
    spots
}

/// How badly a point suits a spot, if it may count as one of its points.
pub fn misfit(spot: &Choice, point: Point, example: &Example) -> Option<f32> {
    let miss =
        offset((spot.origin?, spot.toward), &(point, example))?.distance(spot.value.point()?);
    let Some(radius) = spot.radius else { return Some(f32::MAX) };
    let variance = deviation(spot).max(TIGHTEST * example.near).powi(2);
    (miss <= radius).then(|| miss * miss / variance / 2.0 + libm::logf(variance))
}

pub fn deviation(spot: &Choice) -> f32 {
    spot.scatter.unwrap_or_default().distance(Point::default()) / std::f32::consts::SQRT_2
}

/// The simplest first.
fn frames(aims: &[Aim<'_>]) -> Vec<Axes> {
    let anchors = BTreeSet::from_iter(aims.iter().flat_map(|it| &it.1.anchors).map(|it| it.0));
    let mut frames = Vec::from_iter(anchors.iter().map(|&anchor| (anchor, None)));
    for anchor in anchors.into_iter().filter(|anchor| !matches!(anchor, Anchor::Map(_))) {
        if anchor != Anchor::Actor {
            frames.extend([(anchor, Some(anchor)), (Anchor::Actor, Some(anchor))]);
        }
        frames.push((anchor, Some(Anchor::Actor)));
    }
    frames
}

fn offset((origin, toward): Axes, &(point, example): &Aim<'_>) -> Option<Point> {
    Some(example.frame(origin, toward)?.offset_of(point)).filter(|offset| offset.is_finite())
}

/// The densest, if it is narrow and more than chance would give in so many tries.
fn cluster(axes: Axes, aims: &[Aim<'_>], near: f32, tries: usize) -> Option<Cluster> {
    let offsets = Vec::from_iter(aims.iter().filter_map(|aim| offset(axes, aim)));
    let within = |centre: Point, radius: f32| {
        offsets.iter().copied().filter(move |it| it.distance(centre) <= radius)
    };
    let density = |&seed: &Point| {
        let closeness = |it: Point| -libm::logf((it.distance(seed) / near).max(TIGHTEST));
        (within(seed, near).map(closeness).sum::<f32>(), seed)
    };
    let seeds = offsets.iter().step_by(offsets.len().div_ceil(MOST_SEEDS).max(1));
    let (_, mut centre) = seeds.map(density).max_by(|one, other| one.0.total_cmp(&other.0))?;
    let (mut radius, mut spread) = (near, 0.0);
    for _ in 0..10 {
        let members = Vec::from_iter(within(centre, radius));
        let median = |of: &dyn Fn(&Point) -> f32| {
            quantile(members.iter().map(|it| of(it).into()).collect(), 0.5).map(|it| it as f32)
        };
        centre = Point { x: median(&|it| it.x)?, y: median(&|it| it.y)?, z: median(&|it| it.z)? };
        let usual = median(&|it| it.distance(centre))?.max(TIGHTEST * near);
        (radius, spread) = (RADIUS_OVER_MEDIAN * usual, usual / MEDIAN_OVER_DEVIATION);
    }
    let members = Vec::from_iter(within(centre, radius));
    // The seed is there by choice. Chance would put as many others in it as lie around it.
    let (others, outer) = (members.len() as f32 - 1.0, 3.0 * radius.max(near));
    let around = within(centre, outer).count() - members.len();
    let expected = (around + 1) as f32 * radius * radius / (outer * outer - radius * radius);
    let surprise = others * libm::logf(others / expected) - others + expected;
    let is_real = others > expected && surprise > libm::logf(tries as f32) + 1.0;
    let gain = 2.0 * others * libm::logf(2.0 * WIDEST * near / spread);
    (is_real && spread <= WIDEST * near).then_some(Cluster { axes, centre, radius, members, gain })
}

fn around((origin, toward): Axes, offsets: &[Point]) -> Choice {
    let axis = |of: fn(&Point) -> f32| {
        MeanAndDeviation::of(&Vec::from_iter(offsets.iter().map(|it| of(it).into())))
    };
    let [x, y, z] = [axis(|it| it.x), axis(|it| it.y), axis(|it| it.z)];
    // Far from a map's origin, four digits would move the spot.
    let place = |axis: MeanAndDeviation| ((axis.mean * 1000.0).round() / 1000.0) as f32 + 0.0;
    Choice {
        value: Value::Point(Point { x: place(x), y: place(y), z: place(z) }),
        origin: Some(origin),
        toward,
        scatter: Some(Point::new(rounded(x.deviation), rounded(y.deviation))),
        ..Choice::default()
    }
}
