//! What a piece of text shows by itself.

use std::net::{Ipv4Addr, Ipv6Addr};

/// Words that tell a role or an event, and name nobody.
const COMMON_WORDS: &str = "player players local hero human user avatar pc pawn character clone bot agent synthetic script \
    tester participant subject seat slot pair group party team match game session round run trial episode take test \
    playtest play replay recording log logs data telemetry day week part level map seed of in";

/// Its runs of letters and its runs of digits. A capital after a small letter starts a new one.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|letter: char| !letter.is_alphanumeric());
        let ends = |&(before, (_, letter)): &(char, (usize, char))| {
            !letter.is_alphanumeric()
                || before.is_numeric() != letter.is_numeric()
                || before.is_lowercase() && letter.is_uppercase()
        };
        let end = rest.chars().zip(rest.char_indices().skip(1)).find(ends);
        let word;
        (word, rest) = rest.split_at(end.map_or(rest.len(), |(_, (index, _))| index));
        Some(word).filter(|word| !word.is_empty())
    })
}

/// Whether it is made of common words, the game's own words, single letters, and numbers of at
/// most so many digits, as `pair 3, cook 0` is.
pub fn is_anonymous(text: &str, most_digits: usize, is_of_game: impl Fn(&str) -> bool) -> bool {
    let is_plain = |word: &str| match word.starts_with(char::is_numeric) {
        true => word.len() <= most_digits,
        false => {
            word.len() == 1
                || COMMON_WORDS.split_whitespace().any(|common| common.eq_ignore_ascii_case(word))
                || is_of_game(&word.to_lowercase())
        }
    };
    !has_address(text) && words(text).all(is_plain)
}

/// Whether it holds an e-mail or IP address, or the path of somebody's home folder.
pub fn has_address(text: &str) -> bool {
    let is_mail = |(user, rest): (&str, &str)| {
        let host = rest.split(|letter: char| !letter.is_alphanumeric() && !".-".contains(letter));
        let ending = host.take(1).find_map(|host| host.trim_end_matches('.').rsplit_once('.'));
        !user.is_empty()
            && ending.is_some_and(|(_, ending)| ending.starts_with(char::is_alphabetic))
    };
    let pieces = |is_part: fn(char) -> bool| text.split(move |letter| !is_part(letter));
    text.split('@').zip(text.split('@').skip(1)).any(is_mail)
        || pieces(|letter| letter.is_ascii_digit() || letter == '.')
            .any(|piece| piece.trim_matches('.').parse::<Ipv4Addr>().is_ok())
        || pieces(|letter| letter.is_alphanumeric() || letter == ':').any(|piece| {
            // Without a digit it is more likely a name in code, such as `Face::Add`.
            let without_port = piece.rsplit_once(':').map_or(piece, |(address, _)| address);
            piece.contains(char::is_numeric)
                && [piece, without_port].iter().any(|it| it.parse::<Ipv6Addr>().is_ok())
        })
        || ["\\Users\\", "/Users/", "/home/"].iter().any(|folder| text.contains(folder))
}
