//! Numbers whose digits may be grouped. In `1,234` the mark can be either kind, and only the
//! table's other numbers tell which.

/// What a table shows of its decimal mark.
#[derive(Clone, Copy, Debug)]
pub struct Decimals {
    /// Whether a number can only be read with a decimal point, and one only with a comma.
    proven: [bool; 2],
    /// Whether a number could be read either way, and has a point, and one a comma.
    possible: [bool; 2],
    has_semicolons: bool,
}

/// A number such as `1,234`, in a table that does not show which mark its decimals have.
pub struct Ambiguous;

const MARKS: [char; 2] = ['.', ','];

impl Decimals {
    pub(crate) fn new(delimiter: u8) -> Self {
        Self { proven: [false; 2], possible: [false; 2], has_semicolons: delimiter == b';' }
    }

    pub fn marked_by(mark: char) -> Self {
        Self { proven: MARKS.map(|known| known == mark), ..Self::new(b',') }
    }

    pub fn is_point_proven(self) -> bool {
        self.proven[0]
    }

    /// Learns from one cell.
    pub fn see(&mut self, cell: &str) {
        let is_plain =
            |mark: u8| cell.bytes().filter(|it| !it.is_ascii_digit() && *it != b'-').eq([mark]);
        if self.proven[0] && is_plain(b'.') || self.proven[1] && is_plain(b',') {
            return;
        }
        let readings = MARKS.map(|mark| read_with(cell, mark));
        for own in
            (0..MARKS.len()).filter(|&own| cell.contains(MARKS[own]) && readings[own].is_some())
        {
            self.possible[own] = true;
            self.proven[own] |= readings[1 - own].is_none();
        }
    }

    /// Adds what other rows of the table showed.
    pub fn merge(&mut self, other: Self) {
        self.proven = [0, 1].map(|mark| self.proven[mark] || other.proven[mark]);
        self.possible = [0, 1].map(|mark| self.possible[mark] || other.possible[mark]);
    }

    /// None for a cell that is no finite number. With semicolons between cells a comma is decimal,
    /// and otherwise a point is, unless the numbers prove the opposite.
    pub fn number(self, cell: &str) -> Result<Option<f64>, Ambiguous> {
        let likely = match (self.proven, self.possible) {
            ([false, false], [_, true]) if self.has_semicolons => [false, true],
            ([false, false], [true, _]) => [true, false],
            (proven, _) => proven,
        };
        Self { proven: likely, ..self }.certain_number(cell)
    }

    /// For a count, such as of milliseconds, whose thousands are as likely as any decimals.
    pub fn count(self, cell: &str) -> Result<Option<f64>, Ambiguous> {
        if self.has_semicolons { self.certain_number(cell) } else { self.number(cell) }
    }

    fn certain_number(self, cell: &str) -> Result<Option<f64>, Ambiguous> {
        let has_points = self.proven == [true, false];
        if let Some((plain, _)) =
            short_number(cell).filter(|&(_, has_point)| has_points || !has_point)
        {
            return Ok(Some(plain));
        }
        if (has_points || !cell.contains('.'))
            && let Ok(plain) = cell.parse::<f64>()
        {
            return Ok(Some(plain).filter(|it| it.is_finite()));
        }
        match (MARKS.map(|mark| read_with(cell, mark)), self.proven) {
            ([Some(point), Some(comma)], [true, false] | [false, true]) => {
                Ok(Some(if self.proven[0] { point } else { comma }))
            }
            ([Some(point), Some(comma)], _) if point != comma => Err(Ambiguous),
            ([point, comma], _) => Ok(point.or(comma)),
        }
    }
}

/// Most cells are a few digits, perhaps with a minus and a point. Gives the number, and whether it has that point.
///
/// The digits and the power of ten are both exact, so their quotient is what `parse` would give.
#[inline]
pub fn short_number(cell: &str) -> Option<(f64, bool)> {
    const POWERS: [f64; 10] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];
    let digits = cell.strip_prefix('-').unwrap_or(cell).as_bytes();
    if cell.len() >= POWERS.len() || !digits.first()?.is_ascii_digit() {
        return None;
    }
    let (mut whole, mut point) = (0, None);
    for (place, &byte) in digits.iter().enumerate() {
        match byte {
            b'0'..=b'9' => whole = 10 * whole + u32::from(byte - b'0'),
            b'.' if point.is_none() => point = Some(place),
            _ => return None,
        }
    }
    let size = f64::from(whole) / POWERS[point.map_or(0, |place| digits.len() - 1 - place)];
    Some((if digits.len() < cell.len() { -size } else { size }, point.is_some()))
}

fn read_with(cell: &str, mark: char) -> Option<f64> {
    let digits = cell.trim_start_matches(['+', '-', '−', '.', ',']);
    if !digits.starts_with(|first: char| first.is_ascii_digit()) {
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
    let groups = whole.split(['.', ',', ' ', '\u{a0}', '\u{202f}', '\'', '’']);
    let mut later = groups.clone();
    let first = later.next()?;
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && later.all(|group| group.len() == 3);
    (first.len() == whole.len() || is_grouped)
        .then(|| format!("{sign}{}.{fraction}", String::from_iter(groups)).parse().ok())?
}
