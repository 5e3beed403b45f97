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
        [0, 1, 2].map(|delay| line.frame(delay)[0])
    };
    assert_eq!(
        [1.0, 2.0, 3.0, 4.0].map(&mut push),
        [[1.0; 3], [2.0, 1.0, 1.0], [3.0, 2.0, 1.0], [4.0, 3.0, 2.0]]
    );
}
