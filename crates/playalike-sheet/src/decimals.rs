//! Numbers whose digits may be grouped. In `1,234` the mark can be either kind, and only the
//! table's other numbers tell which.

#[derive(Clone, Copy, Debug, Default)]
pub struct Decimals {
    has_point: bool,
    has_comma: bool,
}

/// A number such as `1,234`, in a table that does not show which mark its decimals have.
pub struct Ambiguous;

impl Decimals {
    pub fn marked_by(mark: char) -> Self {
        Self { has_point: mark != ',', has_comma: mark == ',' }
    }

    /// Learns from one cell.
    pub fn see(&mut self, cell: &str) {
        match (read_with(cell, '.'), read_with(cell, ',')) {
            (Some(_), None) => self.has_point |= cell.contains('.'),
            (None, Some(_)) => self.has_comma |= cell.contains(','),
            _ => {}
        }
    }

    /// None for a cell that is no finite number.
    pub fn number(self, cell: &str) -> Result<Option<f64>, Ambiguous> {
        match (read_with(cell, '.'), read_with(cell, ',')) {
            (Some(point), Some(comma)) if point != comma => {
                match (self.has_point, self.has_comma) {
                    (true, false) => Ok(Some(point)),
                    (false, true) => Ok(Some(comma)),
                    // No program groups digits with points unless it writes decimal commas.
                    (false, false) if cell.contains('.') => Ok(Some(point)),
                    _ => Err(Ambiguous),
                }
            }
            (point, comma) => Ok(point.or(comma)),
        }
    }
}

fn read_with(cell: &str, mark: char) -> Option<f64> {
    if !cell.starts_with(|first: char| first.is_ascii_digit() || "+-−.,".contains(first)) {
        return None;
    }
    let plain = cell.parse().ok().filter(|_| mark == '.' || !cell.contains('.'));
    plain.or_else(|| grouped(cell, mark)).filter(|number: &f64| number.is_finite())
}

fn grouped(cell: &str, mark: char) -> Option<f64> {
    if let Some(share) =
        cell.strip_suffix('%').map(str::trim_end).filter(|share| !share.ends_with('%'))
    {
        return Some(read_with(share, mark)? / 100.0);
    }
    let (sign, digits) = cell.strip_prefix(['-', '−']).map_or(("", cell), |digits| ("-", digits));
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, "0"));
    let groups: Vec<&str> = whole.split(['.', ',', ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    let is_grouped = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    (groups.len() == 1 || is_grouped)
        .then(|| format!("{sign}{}.{fraction}", groups.concat()).parse().ok())?
}
