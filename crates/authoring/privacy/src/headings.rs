//! What a column's name suggests of its values, where too few players show it.

use crate::labels::words;

/// With few players, one of these looks just like a nickname: each has their own, and keeps it.
const OF_THE_GAME: &str = "team side faction class role hero weapon tool spell ability skill item held element type kind \
    state status stance anim animation mode difficulty target outcome gold money coins score xp";
const OF_PEOPLE: &str = "nick nickname username gamertag email mail ip";
/// These name a person if nothing follows them, unlike `attacker_weapon`.
const PARTIES: &str = "by killer attacker victim sender";
/// These name a person, or what a person has named, in front of `name` or `id`.
const OWNERS: &str =
    "player user account owner host killer attacker victim sender friend character display real";

fn has_any(heading: &str, known: &str) -> bool {
    words(heading)
        .any(|word| known.split_whitespace().any(|known| known.eq_ignore_ascii_case(word)))
}

/// Such as `player_name` or `killed_by`.
pub fn is_of_people(heading: &str) -> bool {
    words(heading).last().is_some_and(|last| has_any(last, PARTIES))
        || has_any(heading, OF_PEOPLE)
        || has_any(heading, OWNERS) && has_any(heading, "name id")
}

/// Such as `weapon` or `spell_id`.
pub fn is_of_game(heading: &str) -> bool {
    let is_chosen_name = has_any(heading, "team hero") && has_any(heading, "name");
    has_any(heading, OF_THE_GAME) && !is_of_people(heading) && !is_chosen_name
}
