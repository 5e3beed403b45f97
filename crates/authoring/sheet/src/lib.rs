//! Reads a CSV table, also as a spreadsheet saves it: with semicolons or tabs, a title, empty rows
//! and names in another case.
//!
//! This crate is internal to Playalike and may change in any release.

mod cells;
mod decimals;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use cells::{guarded, label, number, same_name, unguarded};
use csv::{ByteRecord, ReaderBuilder, StringRecord};
pub use decimals::{Ambiguous, Decimals};
use playalike_scene::Problem;

const DELIMITERS: [u8; 4] = *b",;\t|";
/// A header lies within so many rows of the top.
const MOST_TITLE_ROWS: usize = 50;
const MAX_ROW_MEGABYTES: u64 = 1;
/// A spreadsheet may save many empty ones.
const MAX_COLUMNS: usize = 1024;
const MAX_HEADER_KILOBYTES: usize = 16;

#[derive(Clone)]
pub struct Sheet {
    pub file: PathBuf,
    pub header: Row,
    /// With the header and any title.
    pub row_count: usize,
    text: Arc<String>,
    delimiter: u8,
}

#[derive(Clone)]
pub struct Row {
    pub line: usize,
    pub cells: StringRecord,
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
        let text = with_plain_breaks(text);
        let is_header = |row: &Row| names.iter().filter_map(|name| row.column(name)).count() > 1;
        let header_by = |delimiter| Some((delimiter, top_rows(&text, delimiter).find(is_header)?));
        let Some((delimiter, header)) =
            DELIMITERS.into_iter().filter_map(header_by).min_by_key(|(_, row)| row.line)
        else {
            let cause = format!("no row names the columns {}", names.join(","));
            return Err(Problem::new(file, cause));
        };
        let (sheet, mut columns) = (Self::new(file, header, text, delimiter)?, [0; N]);
        for (column, name) in columns.iter_mut().zip(names) {
            *column = sheet.column(name)?;
        }
        Ok((sheet, columns))
    }

    /// A table with any columns. Its header is the first row of names that is about as full as the fullest.
    pub fn open(file: &Path, text: &str) -> Result<Self, Problem> {
        let text = with_plain_breaks(text);
        let filled = |row: &Row| row.cells.iter().filter(|cell| !cell.is_empty()).count();
        let header_by = |delimiter| {
            let top: Vec<Row> = top_rows(&text, delimiter).collect();
            let fullest = top.iter().map(filled).max()?;
            let is_header = |row: &Row| {
                filled(row) >= 2
                    && 3 * filled(row) >= 2 * fullest
                    && row.cells.iter().all(|cell| number(cell).is_none())
            };
            Some((delimiter, top.into_iter().find(is_header)?))
        };
        match DELIMITERS.into_iter().rev().filter_map(header_by).max_by_key(|(_, row)| filled(row))
        {
            Some((delimiter, header)) => Self::new(file, header, text, delimiter),
            None => Err(Problem::new(file, "no row near the top names the columns")),
        }
    }

    fn new(file: &Path, header: Row, text: String, delimiter: u8) -> Result<Self, Problem> {
        if header.cells.len() > MAX_COLUMNS
            || header.cells.as_slice().len() > MAX_HEADER_KILOBYTES << 10
        {
            let cause = format!(
                "the header is over the limit of {MAX_COLUMNS} columns or {MAX_HEADER_KILOBYTES} KB"
            );
            return Err(Problem::at(file, header.line, cause));
        }
        let row_count = count_rows(file, &text, delimiter)?;
        Ok(Self { file: file.into(), header, row_count, text: text.into(), delimiter })
    }

    pub fn column(&self, name: &str) -> Result<usize, Problem> {
        self.header.column(name).ok_or_else(|| {
            let found = Vec::from_iter(&self.header.cells).join("`, `");
            self.fault(&self.header, format!("the column `{name}` is missing; found `{found}`"))
        })
    }

    /// Those below the header that hold anything. Tables that were joined may repeat the header.
    /// Each column's place and name.
    pub fn headings(&self) -> impl Iterator<Item = (usize, &str)> {
        self.header.cells.iter().enumerate()
    }

    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let Row { line, cells } = &self.header;
        rows(&self.text, self.delimiter).filter(move |row| row.line > *line && row.cells != *cells)
    }

    /// What its delimiter alone tells of its numbers.
    pub fn decimals(&self) -> Decimals {
        Decimals::new(self.delimiter)
    }

    /// A row to add at the end, with these cells in these columns.
    pub fn line_of<'a>(&self, cells: impl IntoIterator<Item = (usize, &'a str)>) -> Vec<u8> {
        let mut row = vec![""; self.header.cells.len()];
        cells.into_iter().for_each(|(column, cell)| row[column] = cell);
        let ending = if self.text.ends_with('\n') { Vec::new() } else { b"\n".into() };
        let mut writer = csv::WriterBuilder::new().delimiter(self.delimiter).from_writer(ending);
        // Writing to memory cannot fail.
        _ = writer.write_record(row);
        writer.into_inner().unwrap_or_default()
    }

    pub fn fault(&self, row: &Row, cause: impl ToString) -> Problem {
        Problem::at(&self.file, row.line, cause)
    }
}

fn with_plain_breaks(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn reader<R: Read>(text: R, delimiter: u8) -> csv::Reader<R> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text)
}

/// A row takes many times its length in memory, so one that is too long is never read whole.
fn count_rows(file: &Path, text: &str, delimiter: u8) -> Result<usize, Problem> {
    let longest = MAX_ROW_MEGABYTES << 20;
    let mut reader = reader(text.as_bytes().take(0), delimiter);
    let (mut row, mut count) = (ByteRecord::new(), 0);
    loop {
        let start = reader.position().clone();
        reader.get_mut().set_limit(longest + 1);
        let has_row = reader.read_byte_record(&mut row).unwrap_or(false);
        if reader.position().byte() - start.byte() > longest {
            let cause = format!("the row is over the limit of {MAX_ROW_MEGABYTES} MB");
            return Err(
                Problem::at(file, start.line() as usize, cause).hint("is a quote never closed?")
            );
        }
        if !has_row {
            return Ok(count);
        }
        count += 1;
    }
}

/// Those that could be the header.
fn top_rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let end = text.floor_char_boundary((MAX_ROW_MEGABYTES << 20) as usize);
    rows(&text[..end], delimiter).take(MOST_TITLE_ROWS)
}

/// Text is valid and rows may differ in length, so reading cannot fail.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    // Trimming copies the row, and few need it.
    let trimmed = |mut cells: StringRecord| {
        if cells.iter().any(|cell| cell.trim().len() < cell.len()) {
            cells.trim();
        }
        cells
    };
    let records = reader(text.as_bytes(), delimiter).into_records().map_while(Result::ok);
    let filled = records.map(trimmed).filter(|cells| !cells.as_slice().is_empty());
    filled.map(|cells| {
        // A row's position is that of any empty lines before it.
        let (line, start) = cells
            .position()
            .map_or((1, 0), |position| (position.line() as usize, position.byte() as usize));
        let blank_lines =
            text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count();
        Row { line: line + blank_lines, cells }
    })
}
