//! Reads a table a row at a time. CSV may be as a spreadsheet saves it: with semicolons or tabs, a
//! title, empty rows and names in another case.
//!
//! This crate is internal to Playalike and may change in any release.

mod cells;
mod decimals;
mod delimited;
mod input;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use cells::{guarded, label, number, same_name, unguarded};
pub use csv::StringRecord;
pub use decimals::{Ambiguous, Decimals, short_number};
use delimited::{Delimited, MAX_ROW_BYTES};
pub use input::Input;
use playalike_scene::{Problem, text};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// A header lies within so many rows of the top.
const MOST_TITLE_ROWS: usize = 50;
/// A spreadsheet may save many empty ones.
pub const MAX_COLUMNS: usize = 4096;
const MAX_HEADER_KILOBYTES: usize = 128;

/// The rows below a header, which can be gone through any number of times.
pub trait RowSource: Send + Sync {
    fn open(&self) -> Result<Box<dyn RowReader>, Problem>;
}

pub trait RowReader: Send {
    /// Fills in the next row. False at the end.
    fn read(&mut self, row: &mut Row) -> Result<bool, Problem>;
}

#[derive(Clone)]
pub struct Sheet {
    pub input: Input,
    pub file: PathBuf,
    /// Its name within a file that holds several tables.
    pub part: String,
    pub header: Row,
    pub source: Arc<dyn RowSource>,
    delimiter: u8,
}

#[derive(Clone, Default)]
pub struct Row {
    pub line: usize,
    pub cells: StringRecord,
    pub state: RowState,
}

#[derive(Clone, Default, PartialEq)]
pub enum RowState {
    #[default]
    Whole,
    /// The last row, without a line break. It may be whole.
    Unterminated,
    /// The last row, which plainly is not.
    CutOff,
    /// With the cause.
    Malformed(String),
}

impl Row {
    /// A row may end early, and its other cells are then empty.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default()
    }

    fn column(&self, name: &str) -> Option<usize> {
        self.cells.iter().position(|cell| same_name(cell, name))
    }
}

impl Sheet {
    /// A table that must have these columns, in any order. Gives where each is.
    pub fn with_columns<const N: usize>(
        file: &Path,
        text: &str,
        names: [&str; N],
    ) -> Result<(Self, [usize; N]), Problem> {
        let input = Input::of_bytes(file, text.as_bytes());
        let is_header = |row: &Row| names.iter().filter_map(|name| row.column(name)).count() > 1;
        let header_by = |delimiter| Some((delimiter, top_rows(&input, delimiter).find(is_header)?));
        let Some((delimiter, header)) =
            DELIMITERS.into_iter().filter_map(header_by).min_by_key(|(_, row)| row.line)
        else {
            let cause = format!("no row names the columns {}", names.join(","));
            return Err(Problem::new(file, cause));
        };
        let (sheet, mut columns) = (Self::delimited(input, header, delimiter)?, [0; N]);
        let (mut reader, mut row) = (sheet.source.open()?, Row::default());
        while reader.read(&mut row)? {}
        for (column, name) in columns.iter_mut().zip(names) {
            *column = sheet.column(name)?;
        }
        Ok((sheet, columns))
    }

    /// CSV with any columns. Its header is the first row of names that is about as full as the fullest.
    pub fn open(input: Input) -> Result<Self, Problem> {
        let head = input.head(MAX_ROW_BYTES)?;
        if let Some(error) = str::from_utf8(&head)
            .err()
            .filter(|it| it.error_len().is_some() && it.valid_up_to() + 4 < head.len())
        {
            let line =
                1 + head[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
            return Err(Problem::at(&input.file, line, text::NOT_TEXT).hint(text::NOT_TEXT_HINT));
        }
        let top = Input::of_bytes(&input.file, &head);
        let filled = |row: &Row| row.cells.iter().filter(|cell| !cell.is_empty()).count();
        let header_among = |delimiters: &[u8], fullness: usize| {
            let header_by = |&delimiter: &u8| {
                let top = Vec::from_iter(top_rows(&top, delimiter));
                let fullest = top.iter().map(filled).max()?;
                let is_header = |row: &Row| {
                    filled(row) >= 2
                        && 3 * filled(row) >= fullness * fullest
                        && row.cells.iter().all(|cell| number(cell).is_none())
                };
                Some((delimiter, top.into_iter().find(is_header)?))
            };
            let present = delimiters.iter().rev().filter(|it| head.contains(it));
            present.filter_map(header_by).max_by_key(|(_, row)| filled(row))
        };
        // Rows that are far wider than their header are a fault to name by its line.
        let found = header_among(&DELIMITERS, 2).or_else(|| header_among(&DELIMITERS, 0));
        match found.or_else(|| header_among(b" ", 3)) {
            Some((delimiter, header)) => Self::delimited(input, header, delimiter),
            None => Err(Problem::new(&input.file, "no row near the top names the columns")),
        }
    }

    fn delimited(input: Input, header: Row, delimiter: u8) -> Result<Self, Problem> {
        let source = Delimited { input: input.clone(), delimiter, header: header.clone() };
        Ok(Self { delimiter, ..Self::new(input, header, Arc::new(source))? })
    }

    pub fn new(input: Input, header: Row, source: Arc<dyn RowSource>) -> Result<Self, Problem> {
        if header.cells.len() > MAX_COLUMNS
            || header.cells.as_slice().len() > MAX_HEADER_KILOBYTES << 10
        {
            let cause = format!(
                "the header is over the limit of {MAX_COLUMNS} columns or {MAX_HEADER_KILOBYTES} KB"
            );
            return Err(Problem::at(&input.file, header.line, cause));
        }
        Ok(Self {
            file: input.file.clone(),
            input,
            part: String::new(),
            header,
            source,
            delimiter: b',',
        })
    }

    pub fn column(&self, name: &str) -> Result<usize, Problem> {
        self.header.column(name).ok_or_else(|| {
            let found = Vec::from_iter(&self.header.cells).join("`, `");
            self.fault(&self.header, format!("the column `{name}` is missing; found `{found}`"))
        })
    }

    /// Each column's place and name.
    pub fn headings(&self) -> impl Iterator<Item = (usize, &str)> {
        self.header.cells.iter().enumerate()
    }

    /// Of a table [`with_columns`](Self::with_columns), which is known to read to its end.
    pub fn rows(&self) -> impl Iterator<Item = Row> + use<> {
        rows(&*self.source)
    }

    /// At most so many sound rows from its start, to make guesses from.
    pub fn sample(&self, most: usize) -> impl Iterator<Item = Row> + use<> {
        self.rows()
            .take(most)
            .filter(|row| matches!(row.state, RowState::Whole | RowState::Unterminated))
    }

    /// What its delimiter alone tells of its numbers.
    pub fn decimals(&self) -> Decimals {
        Decimals::new(self.delimiter)
    }

    /// A row to add at the end, with these cells in these columns.
    pub fn line_of<'a>(&self, cells: impl IntoIterator<Item = (usize, &'a str)>) -> Vec<u8> {
        let mut row = vec![""; self.header.cells.len()];
        cells.into_iter().for_each(|(column, cell)| row[column] = cell);
        let is_ended =
            self.input.bytes.as_ref().is_none_or(|it| it.ends_with(b"\n") || it.ends_with(b"\r"));
        let ending = if is_ended { Vec::new() } else { b"\n".into() };
        let mut writer = csv::WriterBuilder::new().delimiter(self.delimiter).from_writer(ending);
        // Writing to memory cannot fail.
        _ = writer.write_record(row);
        writer.into_inner().unwrap_or_default()
    }

    pub fn fault(&self, row: &Row, cause: impl ToString) -> Problem {
        Problem::at(&self.file, row.line, cause)
    }
}

/// Those that could be the header.
fn top_rows(input: &Input, delimiter: u8) -> impl Iterator<Item = Row> + use<> {
    rows(&Delimited { input: input.clone(), delimiter, header: Row::default() })
        .take(MOST_TITLE_ROWS)
}

/// Up to the first fault.
fn rows(source: &dyn RowSource) -> impl Iterator<Item = Row> + use<> {
    let mut reader = source.open().ok();
    let next = move || {
        let mut row = Row::default();
        reader.as_mut()?.read(&mut row).ok()?.then_some(row)
    };
    std::iter::from_fn(next).fuse()
}
