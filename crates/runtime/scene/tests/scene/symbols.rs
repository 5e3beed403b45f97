use playalike_scene::Symbol;

#[test]
fn a_symbols_bits_are_the_fnv_1a_hash_of_its_text() {
    assert_eq!(
        ["", "a", "foobar"].map(|text| Symbol::new(text).to_bits()),
        [0x811c_9dc5, 0xe40c_292c, 0xbf9c_f968]
    );
}

#[test]
fn two_texts_with_one_hash_stay_two_symbols() {
    let (first, second) = (Symbol::new("costarring"), Symbol::new("liquid"));
    assert_eq!(first.to_bits().abs_diff(second.to_bits()), 1);
    assert_eq!(
        (first.as_str(), second.as_str(), Symbol::new("liquid")),
        ("costarring", "liquid", second)
    );
}

#[test]
fn threads_agree_on_every_symbol() {
    let make = || Vec::from_iter((0..20_000).map(|number| Symbol::new(&format!("word {number}"))));
    let [first, second] = [make, make].map(std::thread::spawn).map(|thread| thread.join().unwrap());
    assert_eq!(first, second);
    assert!(
        first.iter().zip(0..).all(|(symbol, number)| symbol.as_str() == format!("word {number}"))
    );
}
