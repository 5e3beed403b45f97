//! `keys.csv`: a row for each trial, with one letter for each cook on each tick.

use std::io::{self, Write};
use std::path::Path;

use csv::{ReaderBuilder, StringRecord, Trim};
use playalike_scene::Problem;

use crate::{Key, Layout, Trial};

const COLUMNS: [&str; 4] = ["layout", "pair", "keys0", "keys1"];
/// Over four hours.
const MAX_TICKS: usize = 100_000;

/// Reads the table, also as a spreadsheet saves it: with semicolons or tabs, titles and empty rows.
pub fn read_trials(file: &Path, text: &str, layouts: &[Layout]) -> Result<Vec<Trial>, Problem> {
    let text = &text.replace("\r\n", "\n").replace('\r', "\n");
    let delimiters = [b',', b';', b'\t', b'|'];
    let named_columns =
        |row: &StringRecord| COLUMNS.iter().filter(|name| column(row, name).is_some()).count();
    let header = delimiters
        .into_iter()
        .filter_map(|delimiter| {
            Some((delimiter, rows(text, delimiter).find(|(_, row)| named_columns(row) > 1)?))
        })
        .min_by_key(|(_, (line, _))| *line);
    let Some((delimiter, (header_line, header))) = header else {
        return Err(Problem::new(file, format!("no row names the columns {}", COLUMNS.join(","))));
    };
    let mut columns = [0; COLUMNS.len()];
    for (index, name) in columns.iter_mut().zip(COLUMNS) {
        *index = column(&header, name).ok_or_else(|| {
            let found = header.iter().collect::<Vec<_>>().join("`, `");
            Problem::at(
                file,
                header_line,
                format!("the column `{name}` is missing; found `{found}`"),
            )
        })?;
    }
    let trials = rows(text, delimiter)
        .filter(|(line, row)| {
            *line > header_line && *row != header && row.iter().any(|cell| !cell.is_empty())
        })
        .map(|(line, row)| {
            read_trial(file, line, columns.map(|index| row.get(index).unwrap_or_default()), layouts)
        })
        .collect::<Result<Vec<_>, _>>()?;
    if trials.is_empty() {
        Err(Problem::at(file, header_line, "no trial follows the header"))
    } else {
        Ok(trials)
    }
}

/// Each row with its line. Text is valid and rows may differ in length, so reading cannot fail.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = (usize, StringRecord)> {
    let reader = ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    reader.into_records().map_while(Result::ok).map(|row| {
        // A row's position is that of any empty lines before it.
        let (line, start) = row
            .position()
            .map_or((1, 0), |position| (position.line() as usize, position.byte() as usize));
        (line + text.bytes().skip(start).take_while(|&byte| byte == b'\n').count(), row)
    })
}

/// Names match whatever their case, spaces and underscores.
fn same_name(left: &str, right: &str) -> bool {
    let letters = |name: &str| name.to_lowercase().replace([' ', '_', '-', '\u{a0}'], "");
    letters(left) == letters(right)
}

fn column(header: &StringRecord, name: &str) -> Option<usize> {
    header.iter().position(|cell| same_name(cell, name))
}

fn read_trial(
    file: &Path,
    line: usize,
    cells: [&str; 4],
    layouts: &[Layout],
) -> Result<Trial, Problem> {
    let fault = |cause: String| Problem::at(file, line, cause);
    if let Some((name, _)) = COLUMNS.iter().zip(cells).find(|(_, cell)| cell.is_empty()) {
        return Err(fault(format!("`{name}` is empty")));
    }
    let [layout, pair, first, second] = cells;
    let layout = layouts.iter().find(|known| same_name(known.name(), layout)).ok_or_else(|| {
        fault(format!("unknown layout `{layout}`"))
            .suggest(layout, layouts.iter().map(Layout::name))
    })?;
    let first = read_keys(first).map_err(|cause| fault(format!("`keys0` {cause}")))?;
    let second = read_keys(second).map_err(|cause| fault(format!("`keys1` {cause}")))?;
    if first.len() != second.len() {
        return Err(fault(format!(
            "`keys0` has {} keys, but `keys1` has {}",
            first.len(),
            second.len()
        )));
    }
    // A spreadsheet may save pair 7 as 7.0 or 007, and it must stay one group.
    let whole = pair
        .replace(',', ".")
        .parse::<f64>()
        .ok()
        .filter(|number| number.fract() == 0.0 && number.abs() < 1e15);
    let pair = whole.map_or_else(|| pair.into(), |number| number.to_string());
    Ok(Trial {
        layout: layout.clone(),
        pair,
        keys: first.into_iter().zip(second).map(Into::into).collect(),
    })
}

fn read_keys(cell: &str) -> Result<Vec<Key>, String> {
    if cell.starts_with(['#', '=']) {
        return Err("was taken for a formula by a spreadsheet; import the column as text".into());
    }
    if cell.len() > MAX_TICKS {
        return Err(format!("is over the limit of {MAX_TICKS} keys"));
    }
    let key = |(tick, letter): (usize, char)| {
        let known = Key::ALL.into_iter().find(|(_, known)| known.eq_ignore_ascii_case(&letter));
        known.map(|(key, _)| key).ok_or_else(|| {
            format!("holds `{letter}` as key {}; the keys are N, S, E, W, I and -", tick + 1)
        })
    };
    // An apostrophe is how people tell a spreadsheet that a cell is text.
    cell.trim_start_matches('\'').chars().enumerate().map(key).collect()
}

pub fn write_trials(trials: &[Trial], out: impl Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(COLUMNS)?;
    for trial in trials {
        let letters =
            |seat: usize| trial.keys.iter().map(|keys| keys[seat].letter()).collect::<String>();
        table.write_record([trial.layout.name(), &trial.pair, &letters(0), &letters(1)])?;
    }
    table.flush()
}
