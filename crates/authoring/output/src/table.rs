//! A table that is shown both in a terminal and in the report, and how its numbers are written.

use std::fmt;

/// A last column that is wider holds sentences, which read better from the left.
const WIDEST_FIGURE: usize = 30;

pub struct Table {
    pub title: String,
    /// How to read it.
    pub note: String,
    pub header: Vec<String>,
    /// The first cell of each is its label.
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(title: &str, header: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let header =
            [String::new()].into_iter().chain(header.into_iter().map(Into::into)).collect();
        Self { title: title.into(), note: String::new(), header, rows: Vec::new() }
    }

    pub fn row(&mut self, label: impl Into<String>, cells: impl IntoIterator<Item = String>) {
        self.rows.push([label.into()].into_iter().chain(cells).collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = || [&self.header].into_iter().chain(&self.rows);
        let width = |column: usize| {
            let cells = rows().filter_map(|row| row.get(column));
            cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
        };
        writeln!(formatter, "{}", self.title)?;
        for row in rows() {
            for (column, cell) in row.iter().enumerate() {
                let width = width(column);
                if column + 1 == row.len() && width > WIDEST_FIGURE {
                    write!(formatter, "  {cell}")
                } else if column == 0 {
                    write!(formatter, "  {cell:<width$}")
                } else {
                    write!(formatter, "  {cell:>width$}")
                }?;
            }
            writeln!(formatter)?;
        }
        self.note.lines().try_for_each(|line| writeln!(formatter, "  {line}"))
    }
}

/// With so many decimals. What rounds to zero has no sign.
pub fn decimals(value: f64, digits: usize) -> String {
    let text = format!("{value:.digits$}");
    if text.contains(|digit| ('1'..='9').contains(&digit)) { text } else { text.replace('-', "") }
}

/// A whole percentage, with more digits where it would read as none or all.
pub fn percent(share: f64) -> String {
    let near_an_end = share > 0.0 && share < 0.01 || share > 0.99 && share < 1.0;
    decimals(share * 100.0, usize::from(near_an_end)) + "%"
}

pub fn precise_percent(share: f64) -> String {
    decimals(share * 100.0, 1) + "%"
}

/// "4.5 s", "12 min".
pub fn duration(seconds: f64) -> String {
    match seconds {
        ..10.0 => decimals(seconds, 1) + " s",
        ..120.0 => format!("{seconds:.0} s"),
        _ => format!("{:.0} min", seconds / 60.0),
    }
}

pub fn thousands(count: usize) -> String {
    if count < 1000 {
        count.to_string()
    } else {
        format!("{},{:03}", thousands(count / 1000), count % 1000)
    }
}

/// "1 trace", "9,889 actions".
pub fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", thousands(count))
}

pub fn listed(names: &[&str]) -> String {
    if names.is_empty() { "none".into() } else { names.join(", ") }
}
