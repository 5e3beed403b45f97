//! Finds the inputs that a network does as well without. An agent then never works them out, and
//! they are most of what a decision costs.

use playalike_context::{Behavior, Layout};
use playalike_net::train::{Objective, Patterns, train_with_adam};
use playalike_net::{Kernels, Matrix, Network};
use playalike_scene::Random;

/// Of the held-out patterns. Each input takes two passes over them.
const MOST_PATTERNS: usize = 3000;

/// The share by which the held-out loss may rise. Two trainings with different seeds differ about as much.
const ALLOWANCE: f64 = 0.005;

/// A network without some inputs, and the patterns to train it on and to test it on.
pub struct Pruned {
    pub left_out: Vec<usize>,
    /// Those of the whole pattern that are left.
    pub columns: Vec<usize>,
    pub network: Network,
    pub patterns: [Patterns; 2],
}

/// The patterns are scaled. It may train for so many `epochs`, to see whether the network can learn to do without more.
pub fn prune(
    (behavior, layout): (&Behavior, &Layout),
    network: &Network,
    patterns: [Patterns; 2],
    epochs: usize,
    random: &mut Random,
) -> Pruned {
    let without = |left_out: Vec<usize>| {
        let columns = columns_without(behavior, layout, &left_out);
        let narrowed = |it: &Patterns| Patterns {
            inputs: it.inputs.with_columns(&columns),
            targets: it.targets.clone(),
        };
        Pruned {
            network: network.with_inputs(&columns),
            patterns: patterns.each_ref().map(narrowed),
            left_out,
            columns,
        }
    };
    let dispensable = dispensable_inputs((behavior, layout), network, &patterns[1]);
    // An input `around` costs as much as all the others, and a network leans on it even where they tell the same.
    let kept = || layout.inputs().filter(|input| !dispensable.contains(input));
    let is_around = |&input: &usize| behavior.inputs[input].turns.is_some();
    if !kept().any(|it| is_around(&it)) || kept().all(|it| is_around(&it)) {
        return without(dispensable);
    }
    let mut more = Vec::from_iter(kept().filter(is_around).chain(dispensable.iter().copied()));
    more.sort_unstable();
    more.dedup();
    let seed = Random(random.next_word());
    let retrained = |left_out| {
        let (pruned, mut random) = (without(left_out), seed);
        let sides = (&pruned.patterns[..1], Some(&pruned.patterns[1]));
        let (network, curve) =
            train_with_adam(pruned.network, &layout.heads, sides, epochs, |it| random.below(it));
        (curve.held_out[curve.best], Pruned { network, ..pruned })
    };
    let ((loss, with_around), (other_loss, plain)) =
        rayon::join(|| retrained(dispensable.clone()), || retrained(more));
    if other_loss <= (1.0 + ALLOWANCE) * loss { plain } else { with_around }
}

/// The input that each of a pattern's columns comes from. A persona's are left off the end.
fn sources(behavior: &Behavior, layout: &Layout) -> Vec<usize> {
    let each = |input: usize| behavior.inputs[input].columns.clone().map(move |_| input);
    layout.inputs().flat_map(each).collect()
}

/// The columns of a pattern that are left without these inputs.
fn columns_without(behavior: &Behavior, layout: &Layout, left_out: &[usize]) -> Vec<usize> {
    let sources = sources(behavior, layout);
    let is_kept = |&column: &usize| sources.get(column).is_none_or(|it| !left_out.contains(it));
    (0..layout.width).filter(is_kept).collect()
}

/// Holds one input after another at its mean, the least missed first, and keeps it there if the
/// loss on these scaled patterns has risen by no more than the allowance.
fn dispensable_inputs(
    (behavior, layout): (&Behavior, &Layout),
    network: &Network,
    held_out: &Patterns,
) -> Vec<usize> {
    let (sources, rows) = (sources(behavior, layout), held_out.inputs.rows());
    let count = rows.min(MOST_PATTERNS);
    let sampled = |all: &Matrix| {
        Matrix::from_fn(count, all.columns(), |row, it| all.row(row * rows / count)[it])
    };
    let sample =
        Patterns { inputs: sampled(&held_out.inputs), targets: sampled(&held_out.targets) };
    let mut objective = Objective::new(Kernels::fastest(), &sample, &layout.heads);
    let mut loss_without = |inputs: &[usize]| {
        objective
            .loss(&network.ignoring(|it| sources.get(it).is_some_and(|it| inputs.contains(it))))
    };
    let limit = (1.0 + ALLOWANCE) * loss_without(&[]);
    let mut inputs = sources.clone();
    inputs.sort_unstable();
    inputs.dedup();
    let mut ranked = Vec::from_iter(inputs.into_iter().map(|it| (loss_without(&[it]), it)));
    ranked.sort_by(|one, other| one.0.total_cmp(&other.0));
    let mut left_out = Vec::new();
    // The most useful one stays, so that a network has an input.
    for &(_, input) in ranked[..ranked.len() - 1].iter().take_while(|it| it.0 <= limit) {
        left_out.push(input);
        if loss_without(&left_out) > limit {
            left_out.pop();
        }
    }
    left_out.sort_unstable();
    left_out
}
