use playalike_privacy::{Pseudonyms, has_address};

/// Users' recordings hold these, so a later import must give the same. The digits are from Python's `hmac`.
#[test]
fn a_name_keeps_its_pseudonym_in_every_release_and_spelling() {
    for name in ["Zoë", "ZOE\u{308}", " zoë\0", "player-83667b54b82a"] {
        assert_eq!(Pseudonyms::with_key(1).of("player", name).unwrap(), "player-83667b54b82a");
    }
}

#[test]
fn addresses_are_told_from_the_words_of_a_game() {
    let addresses =
        ["mail a.b+c@example.co.uk.", "10.0.0.7:27910", "[2001:db8::1]:80", "::ffff:1.2.3.4"];
    assert_eq!(addresses.map(has_address), [true; 4]);
    assert_eq!(
        ["sword@2", "icon@1.5", "1.2.3", "Face::Add", "12:30:45"].map(has_address),
        [false; 5]
    );
}
