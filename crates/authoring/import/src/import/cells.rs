//! What one cell says, whatever its column.

use arrayvec::ArrayVec;
use playalike_sheet::number;

/// The parts of a point or a rotation.
pub type Numbers = ArrayVec<Option<f32>, 4>;

fn is_among(cell: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Whether a cell says that there is nothing, as databases and data frames write that.
#[inline]
pub fn is_null(cell: &str) -> bool {
    const NULLS: [&str; 11] =
        ["null", "nan", "na", "n/a", "#n/a", "nil", "\\n", "inf", "-inf", "infinity", "-infinity"];
    !cell.ends_with(|last: char| last.is_ascii_digit()) && is_among(cell, &NULLS)
}

/// Whether a cell stands for no number, if the others in its column are numbers.
pub fn is_placeholder(cell: &str) -> bool {
    let unsigned = cell.strip_prefix(['-', '+']).unwrap_or(cell);
    if !unsigned.starts_with(|first: char| first.is_ascii_digit()) {
        let words = ["none", "undefined", "<na>", "<null>", "nat", "missing", "unknown", "?", "-"];
        return is_among(unsigned, &words)
            || is_among(unsigned, &["nan", "nan(ind)", "nan(snan)", "inf", "infinity", "∞"])
            || cell == "-";
    }
    // The ends of the ranges of 32-bit numbers, and the nines of data loggers.
    let ends = [i32::MIN.into(), i32::MAX.into(), u32::MAX.into()];
    let nines = [-999.0, -9999.0, -99_999.0, -999_999.0];
    let is_sentinel = |it: f64| it.abs() >= 1e30 || ends.contains(&it) || nines.contains(&it);
    unsigned.starts_with("1.#")
        || cell.len() >= 4
            && (cell.starts_with("-999")
                || cell.len() >= 10
                || cell.bytes().any(|it| it | 0x20 == b'e'))
            && unsigned.starts_with(['1', '2', '3', '4', '9'])
            && number(cell).is_some_and(is_sentinel)
}

/// Spreadsheets write these in their own language.
pub fn flag(cell: &str) -> Option<bool> {
    let is_true =
        is_among(cell, &["true", "yes", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro"]);
    (is_true || is_among(cell, &["false", "no", "falsch", "faux", "falso", "onwaar"]))
        .then_some(is_true)
}

/// A flag, also as databases and people abbreviate it.
pub fn answer(cell: &str) -> Option<bool> {
    let short = (is_among(cell, &["y", "t", "n", "f"])).then(|| is_among(cell, &["y", "t"]));
    flag(cell).or(short).or(number(cell).map(|number| number != 0.0))
}

/// Whether a word says that a key is held.
pub fn key_state(cell: &str) -> Option<bool> {
    let is_down = is_among(cell, &["down", "keydown", "key_down", "press", "pressed", "on"]);
    (is_down || is_among(cell, &["up", "keyup", "key_up", "release", "released", "off"]))
        .then_some(is_down)
}

pub fn is_binary(cell: &str) -> bool {
    flag(cell).is_some() || number(cell).is_some_and(|number| number == 0.0 || number == 1.0)
}

/// Up to four numbers, as engines print a vector: `(1, 2, 3)` or `P=1 Y=2 R=3`. One that is missing is None.
pub fn numbers(cell: &str) -> Option<Numbers> {
    let inner = cell
        .split_once(['(', '[', '<', '{'])
        .filter(|(name, _)| name.chars().all(char::is_alphanumeric))
        .and_then(|(_, rest)| rest.strip_suffix([')', ']', '>', '}']))
        .unwrap_or(cell);
    let is_spaced = inner.contains([' ', ';']);
    let parts = inner.split(|letter| matches!(letter, ' ' | ';') || letter == ',' && !is_spaced);
    let parts = parts
        .map(|part| part.trim_end_matches(',').rsplit(['=', ':']).next().unwrap_or(part))
        .filter(|part| !part.is_empty());
    let read = |part| match is_null(part) || is_placeholder(part) {
        true => Some(None),
        false => number(part).map(|axis| axis as f32).filter(|axis| axis.is_finite()).map(Some),
    };
    let mut all = Numbers::new();
    parts.map(read).try_for_each(|part| all.try_push(part?).ok())?;
    Some(all)
}
