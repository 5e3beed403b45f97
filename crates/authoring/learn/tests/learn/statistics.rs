use playalike_learn::statistics::{MeanAndDeviation, TTest};

/// Cushny and Peebles' hours of extra sleep, on which Student showed his test in 1908.
const SLEEP: [[f64; 10]; 2] = [
    [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0],
    [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4],
];

#[test]
fn the_t_test_gives_the_textbook_values() {
    let test = TTest::paired(&SLEEP[0], &SLEEP[1]).unwrap();
    assert_eq!(
        format!("{:.4} {} {:.6}", test.t, test.degrees_of_freedom, test.p),
        "-4.0621 9 0.002833"
    );
    assert_eq!(format!("{:.3}", MeanAndDeviation::of(&SLEEP[0]).deviation), "1.789");
    assert!(TTest::paired(&SLEEP[0], &SLEEP[0]).is_none());
}

#[test]
fn so_does_the_t_test_of_two_groups() {
    let test = TTest::unpaired(&SLEEP[0], &SLEEP[1]).unwrap();
    assert_eq!(
        format!("{:.4} {} {:.5}", test.t, test.degrees_of_freedom, test.p),
        "-1.8608 18 0.07919"
    );
    assert!(TTest::unpaired(&SLEEP[0], &[]).is_none());
}
