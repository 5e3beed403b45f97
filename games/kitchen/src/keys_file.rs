//! `keys.csv`: a row for each trial, with one letter for each cook on each tick.

use std::io::{self, Write};
use std::path::Path;

use playalike_scene::Problem;
use playalike_sheet::{Sheet, guarded, label, same_name, unguarded};

use crate::{Key, Layout, Trial};

const COLUMNS: [&str; 4] = ["layout", "pair", "keys0", "keys1"];
/// Over four hours.
const MAX_TICKS: usize = 100_000;
const MAX_TICKS_IN_ALL: usize = 500_000;
const MAX_TRIALS: usize = 1000;

pub fn read_trials(file: &Path, text: &str, layouts: &[Layout]) -> Result<Vec<Trial>, Problem> {
    let (sheet, columns) = Sheet::with_columns(file, text, COLUMNS)?;
    let (mut trials, mut ticks) = (Vec::new(), 0);
    for row in sheet.rows() {
        let trial = read_trial(file, row.line, columns.map(|column| row.cell(column)), layouts)?;
        ticks += trial.keys.len();
        if trials.len() == MAX_TRIALS || ticks > MAX_TICKS_IN_ALL {
            let cause = format!(
                "the file is over the limit of {MAX_TRIALS} trials or {MAX_TICKS_IN_ALL} ticks"
            );
            return Err(sheet.fault(&row, cause).hint("split it"));
        }
        trials.push(trial);
    }
    if trials.is_empty() {
        Err(sheet.fault(&sheet.header, "no trial follows the header"))
    } else {
        Ok(trials)
    }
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
    let found = layouts.iter().find(|known| same_name(known.name(), unguarded(layout)));
    let layout = found.ok_or_else(|| {
        fault(format!("unknown layout `{layout}`"))
            .suggest(layout, layouts.iter().map(Layout::name))
    })?;
    let first = read_keys(first).map_err(|cause| fault(format!("`keys0` {cause}")))?;
    let second = read_keys(second).map_err(|cause| fault(format!("`keys1` {cause}")))?;
    if first.len() != second.len() {
        let cause = format!("`keys0` has {} keys, but `keys1` has {}", first.len(), second.len());
        return Err(fault(cause));
    }
    let keys = first.into_iter().zip(second).map(Into::into).collect();
    Ok(Trial { layout: layout.clone(), pair: label(pair).into(), keys })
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
    unguarded(cell).chars().enumerate().map(key).collect()
}

pub fn write_trials(trials: &[Trial], out: impl Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(COLUMNS)?;
    for trial in trials {
        let letters =
            |seat: usize| trial.keys.iter().map(|keys| keys[seat].letter()).collect::<String>();
        let name = guarded(trial.layout.name());
        table.write_record([&*name, &guarded(&trial.pair), &letters(0), &letters(1)])?;
    }
    table.flush()
}
