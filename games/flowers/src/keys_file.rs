//! `keys.csv`: a row for each run, with a digit for each frame and a list of the frames with a swing.

use std::io::{self, Write};
use std::path::Path;

use playalike_scene::Problem;
use playalike_sheet::{Sheet, guarded, label, unguarded};

use crate::{Keys, Map, Run};

const COLUMNS: [&str; 4] = ["player", "level", "keys", "swings"];
/// Over an hour.
const MAX_FRAMES: usize = 100_000;
const MAX_FRAMES_IN_ALL: usize = 10_000_000;
const MAX_RUNS: usize = 10_000;

pub fn read_runs(file: &Path, text: &str) -> Result<Vec<Run>, Problem> {
    let (sheet, columns) = Sheet::with_columns(file, text, COLUMNS)?;
    let (mut runs, mut frames) = (Vec::new(), 0);
    for row in sheet.rows() {
        let run = read_run(columns.map(|column| row.cell(column)))
            .map_err(|cause| sheet.fault(&row, cause))?;
        frames += run.keys.len();
        if runs.len() == MAX_RUNS || frames > MAX_FRAMES_IN_ALL {
            let cause = format!(
                "the file is over the limit of {MAX_RUNS} runs or {MAX_FRAMES_IN_ALL} frames"
            );
            return Err(sheet.fault(&row, cause).hint("split it"));
        }
        runs.push(run);
    }
    if runs.is_empty() {
        Err(sheet.fault(&sheet.header, "no run follows the header"))
    } else {
        Ok(runs)
    }
}

fn read_run(cells @ [player, level, keys, swings]: [&str; 4]) -> Result<Run, String> {
    if let Some((name, _)) = COLUMNS.iter().zip(&cells[..3]).find(|(_, cell)| cell.is_empty()) {
        return Err(format!("`{name}` is empty"));
    }
    let map = Map::all().iter().find(|map| level.parse() == Ok(map.number as f64));
    let map = map.ok_or_else(|| format!("`level` is `{level}`, and must be 1, 2 or 3"))?;
    let mut run = Run { map, player: label(player).into(), keys: read_keys(unguarded(keys))? };
    let frames = run.keys.len();
    for word in unguarded(swings).split_whitespace() {
        let keys = word.parse().ok().and_then(|frame: usize| run.keys.get_mut(frame));
        let keys = keys.ok_or_else(|| {
            format!("`swings` holds `{word}`, and must list frames from 0 to {}", frames - 1)
        })?;
        keys.swings = keys.swings.saturating_add(1);
    }
    match run.ending() {
        (_, played) if played < frames => {
            Err(format!("the run ends after {played} frames, but `keys` has {frames}"))
        }
        _ => Ok(run),
    }
}

fn read_keys(cell: &str) -> Result<Vec<Keys>, String> {
    if cell.len() > MAX_FRAMES {
        return Err(format!("`keys` is over the limit of {MAX_FRAMES} frames"));
    }
    let keys = |(frame, digit): (usize, char)| {
        Keys::of_digit(digit).ok_or_else(|| match digit {
            '.' | ',' | 'E' | '0' if cell.parse::<f64>().is_ok() || cell.contains("E+") => {
                "`keys` was taken for a number by a spreadsheet; import the column as text".into()
            }
            _ => format!("`keys` holds `{digit}` at frame {frame}; the keys are the digits 1 to 9"),
        })
    };
    cell.chars().enumerate().map(keys).collect()
}

pub fn write_runs(runs: &[Run], out: impl Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(COLUMNS)?;
    for run in runs {
        let digits = String::from_iter(run.keys.iter().map(|keys| keys.digit()));
        let frames = run.keys.iter().enumerate();
        let swings =
            frames.flat_map(|(frame, keys)| (0..keys.swings).map(move |_| frame.to_string()));
        let (level, swings) = (run.map.number.to_string(), Vec::from_iter(swings).join(" "));
        table.write_record([&*guarded(&run.player), &level, &digits, &swings])?;
    }
    table.flush()
}
