use playalike_net::train::{Patterns, Schedule, train};
use playalike_net::{Activations, Head, Kernels, Matrix, Network, Reading, Scaling, Shape};
use playalike_scene::Random;

fn read(name: &str) -> Patterns {
    let path = format!("{}/../../../../shared/data/proben/{name}", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(&path).expect(&path);
    let numbers: Vec<f32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let [count, inputs, outputs] = [0, 1, 2].map(|index| numbers[index] as usize);
    let cell = |row: usize, column: usize| numbers[3 + row * (inputs + outputs) + column];
    Patterns {
        inputs: Matrix::from_fn(count, inputs, cell),
        targets: Matrix::from_fn(count, outputs, |row, column| cell(row, inputs + column)),
    }
}

/// Every fifth pattern, or the others.
fn part(all: &Patterns, is_fifth: bool) -> Patterns {
    let rows: Vec<usize> =
        (0..all.inputs.rows()).filter(|row| (row % 5 == 0) == is_fifth).collect();
    let pick = |matrix: &Matrix| {
        Matrix::from_fn(rows.len(), matrix.columns(), |row, column| matrix.row(rows[row])[column])
    };
    Patterns { inputs: pick(&all.inputs), targets: pick(&all.targets) }
}

/// The percentage misclassified by 16 hidden units after at most 300 epochs, as FANN's figures were
/// taken. As in `learn`, a fifth of the training set is held out to stop by.
fn test_error(problem: &str, schedule: Schedule, reading: Reading, seed: u64) -> f64 {
    let [mut training, mut test] = ["train", "test"].map(|part| read(&format!("{problem}.{part}")));
    let scaling = Scaling::fit(&training.inputs);
    for inputs in [&mut training.inputs, &mut test.inputs] {
        (0..inputs.rows()).for_each(|row| scaling.apply(inputs.row_mut(row)));
    }
    let (classes, mut random) = (training.targets.columns(), Random(seed));
    let heads = [Head { shape: Shape::Choice(classes), reading }];
    let network = Network::new(&[training.inputs.columns(), 16, classes], || random.unit());
    let parts = [false, true].map(|is_fifth| part(&training, is_fifth));
    let (network, _) =
        train(network, &heads, parts.each_ref(), &Schedule { most_epochs: 300, ..schedule });
    let mut activations = Activations::default();
    let is_wrong = |&row: &usize| {
        let scores = network.infer(Kernels::fastest(), test.inputs.row(row), &mut activations);
        heads[0].likeliest(scores) != heads[0].likeliest(test.targets.row(row))
    };
    100.0 * (0..test.inputs.rows()).filter(is_wrong).count() as f64 / test.inputs.rows() as f64
}

#[test]
#[ignore = "needs ../shared/data/proben"]
fn test_error_is_within_two_of_fanns_deviations() {
    let mut misses = Vec::new();
    for (problem, fann, deviation) in [
        ("diabetes", 26.2, 1.1),
        ("thyroid", 1.83, 0.17),
        ("gene", 12.0, 1.0),
        ("soybean", 12.6, 1.8),
    ] {
        let [default, paper] =
            [(Schedule::DEFAULT, Reading::Sampled), (Schedule::PAPER, Reading::Thresholded)].map(
                |(schedule, reading)| {
                    (0..10).map(|seed| test_error(problem, schedule, reading, seed)).sum::<f64>()
                        / 10.0
                },
            );
        println!("{problem}: default {default:.2}%, paper {paper:.2}%, FANN {fann}%");
        misses.extend((default > fann + 2.0 * deviation).then_some(problem));
    }
    assert_eq!(misses, [""; 0]);
}
