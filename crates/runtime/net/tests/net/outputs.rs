use playalike_net::{DelayLine, Head, Matrix, Reading, Scaling, Shape};

/// How often each value is picked, over evenly spaced draws.
fn picks(head: Head, shares: &[f32]) -> [usize; 3] {
    let scores: Vec<f32> = shares.iter().map(|&share| head.constant_score(share)).collect();
    let mut counts = [0; 3];
    (0..1000).for_each(|draw| counts[head.pick(&scores, (draw as f32 + 0.5) / 1000.0)] += 1);
    counts
}

#[test]
fn sampling_keeps_rare_values_that_a_threshold_loses() {
    let head = |shape, reading| Head { shape, reading };
    assert_eq!(picks(head(Shape::Button, Reading::Sampled), &[0.05]), [950, 50, 0]);
    assert_eq!(picks(head(Shape::Button, Reading::Thresholded), &[0.05]), [1000, 0, 0]);
    assert_eq!(picks(head(Shape::Choice(3), Reading::Sampled), &[0.3, 0.6, 0.1]), [300, 600, 100]);
    assert_eq!(picks(head(Shape::Choice(3), Reading::Thresholded), &[0.3, 0.6, 0.1]), [0, 1000, 0]);
}

#[test]
fn scaling_centers_what_varies_and_ignores_what_training_never_saw() {
    let patterns = Matrix::from_fn(2, 2, |row, column| [[1e6, 7.0], [1e6 + 4.0, 7.0]][row][column]);
    let scaling = Scaling::fit(&patterns);
    let mut pattern = [1e9, -3.0];
    scaling.apply(&mut pattern);
    assert_eq!(pattern, [1.0, 0.0]);
    assert_eq!([0.5, 9.0].map(|scaled| scaling.restored(0, scaled)), [1e6 + 3.0, 1e6 + 4.0]);
}

#[test]
fn one_wild_value_does_not_squeeze_the_others() {
    let patterns =
        Matrix::from_fn(1000, 1, |row, _| if row == 500 { 1e9 } else { (row % 11) as f32 });
    let scaling = Scaling::fit(&patterns);
    assert!(
        scaling.scaled(0, 10.0) - scaling.scaled(0, 0.0) > 2.0 && scaling.scaled(0, 1e9) < 15.0
    );
}

#[test]
fn a_delay_line_repeats_its_first_frame_until_it_has_filled() {
    let mut line = DelayLine::new(1, 2);
    let mut push = |value| {
        line.advance()[0] = value;
        Vec::from_iter(line.frames().map(|frame| frame[0]))
    };
    assert_eq!(
        [1.0, 2.0, 3.0, 4.0].map(&mut push),
        [[1.0; 3], [2.0, 1.0, 1.0], [3.0, 2.0, 1.0], [4.0, 3.0, 2.0]]
    );
}

#[test]
fn an_unsteady_axis_learns_its_mean_by_squared_error_and_its_width_by_the_slope_of_its_loss() {
    let head = Head { shape: Shape::UnsteadyAxis, reading: Reading::Sampled };
    let loss = |scores: [f32; 2]| head.loss(&scores, &[0.3, 0.0], &mut [0.0; 2]);
    for [center, width] in [[0.0, 0.0], [1.0, -1.5], [0.35, -3.0]] {
        let mut slopes = [0.0; 2];
        head.loss(&[center, width], &[0.3, 0.0], &mut slopes);
        let measured = (loss([center, width + 0.005]) - loss([center, width - 0.005])) / 0.01;
        assert!(
            slopes[0] == center - 0.3 && (measured - slopes[1]).abs() < 5e-4,
            "{slopes:?} {measured}"
        );
    }
}

#[test]
fn the_mean_of_networks_gives_the_mean_of_their_scores() {
    use playalike_net::{Activations, Kernels, Matrix, Network};
    let mut random = playalike_scene::Random(1);
    for widths in [&[3, 2][..], &[3, 4, 2], &[3, 4, 5, 2]] {
        let mut layer = |pair: &[usize]| {
            Matrix::from_fn(pair[0] + 1, pair[1], |_, _| random.unit() as f32 - 0.5)
        };
        let members = [(); 3]
            .map(|()| Network::from_layers(widths.windows(2).map(&mut layer).collect()).unwrap());
        let score = |network: &Network| {
            network.infer(Kernels::fastest(), &[0.5, -1.0, 2.0], &mut Activations::default())[1]
        };
        assert!(
            (score(&Network::mean_of(&members)) - members.iter().map(score).sum::<f32>() / 3.0)
                .abs()
                < 1e-5,
            "{widths:?}"
        );
    }
}
