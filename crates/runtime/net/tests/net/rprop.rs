use playalike_net::train::{Rprop, Rule, Schedule, Variant, train};
use playalike_net::{Kernels, Matrix, Reading};

use crate::{mixed_heads, random_task};

fn path_of(rule: Rule, slopes: &[f32]) -> Vec<f32> {
    let (mut rprop, mut weight) = (Rprop::new(rule, 1), [0.0]);
    let step = |&slope| {
        rprop.step(&mut weight, &[slope]);
        weight[0]
    };
    slopes.iter().map(step).collect()
}

#[track_caller]
fn assert_near(found: &[f32], wanted: &[f32]) {
    assert_eq!(found.len(), wanted.len());
    assert!(found.iter().zip(wanted).all(|(a, b)| (a - b).abs() <= 1e-5 * b.abs()), "{found:?}");
}

const SLOPES: [f32; 8] = [3.0, 0.001, 70.0, -2.0, -1e-20, -5.0, 0.0, 1.0];

// Worked out from the papers' pseudocode. The steps are 0.1, 0.12 and 0.144; the change of sign
// halves that to 0.072, which is used once as it is and then grows to 0.0864.
#[test]
fn rprop_plus_undoes_the_move_that_overshot() {
    let path = path_of(Schedule::PAPER.rule, &SLOPES);
    assert_near(&path, &[-0.1, -0.22, -0.364, -0.22, -0.148, -0.0616, -0.0616, -0.148]);
}

#[test]
fn irprop_minus_rests_after_the_move_that_overshot() {
    let rule = Rule { variant: Variant::ImprovedMinus, ..Schedule::PAPER.rule };
    let path = path_of(rule, &SLOPES);
    assert_near(&path, &[-0.1, -0.22, -0.364, -0.364, -0.292, -0.2056, -0.2056, -0.292]);
}

#[test]
fn steps_stay_between_a_millionth_and_the_cap() {
    let path = path_of(Schedule::PAPER.rule, &[-1.0; 40]);
    assert_near(&[path[39] - path[38]], &[50.0]);
    let path = path_of(Schedule::PAPER.rule, &[-1.0, 1.0].repeat(30));
    assert_near(&path[58..], &[1e-6, 0.0]);
}

#[test]
fn training_stops_early_and_keeps_the_network_that_did_best_on_held_out_patterns() {
    // The choice's target does not depend on the inputs, so sixty patterns are soon memorized.
    let (network, training) = random_task(&[8, 30], 60);
    let (_, mut held_out) = random_task(&[8, 30], 300);
    let later = |matrix: &Matrix| {
        Matrix::from_fn(240, matrix.columns(), |row, column| matrix.row(60 + row)[column])
    };
    (held_out.inputs, held_out.targets) = (later(&held_out.inputs), later(&held_out.targets));
    let heads = mixed_heads(Reading::Sampled);
    let schedule = Schedule::PAPER;
    let (network, curve) = train(network, &heads, [&training, &held_out], &schedule);
    assert!(
        curve.best > 0 && curve.held_out.len() <= curve.best + schedule.patience + 1,
        "{curve:?}"
    );
    assert!(curve.training.last() < curve.training.get(curve.best));
    let loss =
        playalike_net::train::Objective::new(Kernels::fastest(), &held_out, &heads).loss(&network);
    assert_eq!(loss, curve.held_out.iter().copied().fold(f64::MAX, f64::min));
}
