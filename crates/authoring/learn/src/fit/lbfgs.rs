//! Limited-memory BFGS with a backtracking line search. It uses no library call that could round
//! differently on another system, so a model's bytes are the same everywhere.

use std::collections::VecDeque;

const MAX_ITERATIONS: usize = 80;
const PAIRS_KEPT: usize = 12;
/// It stops once several iterations in a row each lower the loss by less than this share.
const TOLERANCE: f64 = 1e-4;
const SLOW_ITERATIONS: usize = 3;

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

fn add_scaled(sum: &mut [f64], factor: f64, term: &[f64]) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += factor * term);
}

/// A step, and how it changed the gradient.
struct Pair {
    step: Vec<f64>,
    change: Vec<f64>,
}

/// Minimizes a convex function, which also writes its gradient, starting from zero.
pub fn minimize(
    dimensions: usize,
    mut function: impl FnMut(&[f64], &mut [f64]) -> f64,
) -> Vec<f64> {
    let (mut point, mut gradient) = (vec![0.0; dimensions], vec![0.0; dimensions]);
    let mut value = function(&point, &mut gradient);
    let mut pairs: VecDeque<Pair> = VecDeque::new();
    let mut slow = 0;
    for _ in 0..MAX_ITERATIONS {
        let direction = descent(&gradient, &pairs);
        let slope = dot(&gradient, &direction);
        let mut new_gradient = vec![0.0; dimensions];
        let mut lengths = std::iter::successors(Some(1.0), |length| Some(length / 3.0)).take(25);
        let Some((new_point, new_value)) = lengths.find_map(|length| {
            let mut new_point = point.clone();
            add_scaled(&mut new_point, length, &direction);
            let new_value = function(&new_point, &mut new_gradient);
            (new_value <= value + 1e-4 * length * slope).then_some((new_point, new_value))
        }) else {
            break;
        };
        let mut pair = Pair { step: new_point.clone(), change: new_gradient.clone() };
        add_scaled(&mut pair.step, -1.0, &point);
        add_scaled(&mut pair.change, -1.0, &gradient);
        slow = if value - new_value <= TOLERANCE * value.abs() { slow + 1 } else { 0 };
        let has_converged = slow == SLOW_ITERATIONS || dot(&pair.step, &pair.change) <= 0.0;
        (point, gradient, value) = (new_point, new_gradient, new_value);
        if has_converged {
            break;
        }
        pairs.truncate(PAIRS_KEPT - 1);
        pairs.push_front(pair);
    }
    point
}

/// The two-loop recursion. The newest pair is first.
fn descent(gradient: &[f64], pairs: &VecDeque<Pair>) -> Vec<f64> {
    let mut direction: Vec<f64> = gradient.iter().map(|slope| -slope).collect();
    let mut shares = Vec::new();
    for Pair { step, change } in pairs {
        let share = dot(step, &direction) / dot(step, change);
        add_scaled(&mut direction, -share, change);
        shares.push(share);
    }
    let scale =
        pairs.front().map_or(0.1, |Pair { step, change }| dot(step, change) / dot(change, change));
    direction.iter_mut().for_each(|part| *part *= scale);
    for (Pair { step, change }, share) in pairs.iter().zip(shares).rev() {
        let correction = share - dot(change, &direction) / dot(step, change);
        add_scaled(&mut direction, correction, step);
    }
    direction
}
