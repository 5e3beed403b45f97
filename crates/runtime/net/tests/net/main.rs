mod gradients;
mod kernels;
mod outputs;
mod proben;
mod rprop;
mod tensors;

use playalike_net::train::Patterns;
use playalike_net::{Head, Matrix, Network, Reading, Shape};
use playalike_scene::Random;

fn mixed_heads(reading: Reading) -> [Head; 3] {
    [Shape::Axis, Shape::Button, Shape::Choice(3)].map(|shape| Head { shape, reading })
}

/// A network of these widths, with five scores, and random patterns for [`mixed_heads`].
fn random_task(widths: &[usize], count: usize) -> (Network, Patterns) {
    let mut random = Random(7);
    let inputs = Matrix::from_fn(count, widths[0], |_, _| 2.0 * random.unit() as f32 - 1.0);
    let targets = Matrix::from_fn(count, 5, |row, column| match column {
        0 => inputs.row(row)[0],
        1 => f32::from(inputs.row(row)[0] > 0.3),
        _ => f32::from(row % 3 + 2 == column),
    });
    (Network::new(&[widths, &[5]].concat(), || random.unit()), Patterns { inputs, targets })
}
