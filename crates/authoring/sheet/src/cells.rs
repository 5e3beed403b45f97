//! What a spreadsheet does to a single cell.

use std::borrow::Cow;

/// Names match whatever their case, spaces and underscores.
pub fn same_name(left: &str, right: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|letter| !" _-\u{a0}".contains(*letter)).flat_map(char::to_lowercase)
    }
    letters(left).eq(letters(right))
}

/// A finite number, with a decimal point or a decimal comma.
pub fn number(cell: &str) -> Option<f64> {
    let number = cell.parse().or_else(|_| cell.replace(',', ".").replace('−', "-").parse());
    number.ok().filter(|number: &f64| number.is_finite())
}

/// A cell that names something. A spreadsheet may save 7 as 7.0 or 007, and it must stay one name.
pub fn label(cell: &str) -> Cow<'_, str> {
    let whole = number(cell).filter(|number| number.fract() == 0.0 && number.abs() < 1e15);
    whole.map_or(unguarded(cell).into(), |number| number.to_string().into())
}

/// Text that a spreadsheet will not take for a formula.
pub fn guarded(text: &str) -> Cow<'_, str> {
    let is_risky = text.trim_start().starts_with(['=', '+', '-', '@', '\'']) && text != "-";
    if is_risky { format!("'{text}").into() } else { text.into() }
}

/// An apostrophe is how people tell a spreadsheet that a cell is text.
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').unwrap_or(cell)
}
