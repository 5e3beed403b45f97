//! Geometry as seen from above.

use crate::Point;

/// Twice the area between three points. It is positive if `point` lies to the left of the line.
#[inline]
pub fn side(from: Point, to: Point, point: Point) -> f64 {
    let [along, across] = [to, point]
        .map(|it| (f64::from(it.x) - f64::from(from.x), f64::from(it.y) - f64::from(from.y)));
    along.0 * across.1 - along.1 * across.0
}

/// 1 for a triangle that turns left, -1 for one that turns right, and 0 for one that is next to a line.
pub fn turn_of([a, b, c]: [Point; 3]) -> i8 {
    const FLATTEST: f64 = 1e-5;
    let longest =
        f64::from(a.ground_distance(b).max(b.ground_distance(c)).max(c.ground_distance(a)));
    let (area, least) = (side(a, b, c), FLATTEST * longest * longest);
    i8::from(area > least) - i8::from(area < -least)
}

/// How far along a line the point nearest to `point` lies, where its ends are 0 and 1.
#[inline]
pub fn share_along(from: Point, to: Point, point: Point) -> f32 {
    let (line, offset) = (to - from, point - from);
    let square = line.x * line.x + line.y * line.y;
    if square > 0.0 { (line.x * offset.x + line.y * offset.y) / square } else { 0.0 }
}

#[inline]
pub fn nearest_on(from: Point, to: Point, point: Point) -> Point {
    from.lerp(to, share_along(from, to, point).clamp(0.0, 1.0))
}

/// The share of `way` at which it goes through `line`. A point on that line counts as to its right, so
/// that two legs which meet there cannot slip through.
pub fn crossing(way: [Point; 2], line: [Point; 2]) -> Option<f32> {
    /// A door may be a little narrower than its doorway.
    const MARGIN: f32 = 0.1;
    let [start, end] = way.map(|it| side(line[0], line[1], it));
    let share = ((start > 0.0) != (end > 0.0)).then(|| (start / (start - end)) as f32)?;
    let along = share_along(line[0], line[1], way[0].lerp(way[1], share));
    (-MARGIN..=1.0 + MARGIN).contains(&along).then_some(share)
}
