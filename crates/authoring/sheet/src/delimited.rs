//! Rows of cells between commas, semicolons or the like.

use std::io::{Read, Take};
use std::path::PathBuf;

use csv::{ReaderBuilder, StringRecord};
use playalike_scene::{Problem, text};

use crate::input::Lines;
use crate::{Input, Row, RowReader, RowSource, RowState};

/// A row takes many times its length in memory, so one that is too long is never read whole.
pub const MAX_ROW_BYTES: u64 = 1 << 20;
/// After so many that end in decimals, a last row that does not was cut off within its last number.
const STEADY_ROWS: usize = 30;
const BUFFER_BYTES: usize = 32 << 10;

pub struct Delimited {
    pub input: Input,
    pub delimiter: u8,
    /// Only the rows below it are given. To get all, leave it empty.
    pub header: Row,
}

struct Reader {
    file: PathBuf,
    csv: csv::Reader<Take<Lines>>,
    delimiter: char,
    header: Row,
    has_short_rows: bool,
    /// How many rows in a row have ended in a number with decimals.
    fractions: usize,
}

impl RowSource for Delimited {
    fn open(&self) -> Result<Box<dyn RowReader>, Problem> {
        let mut builder = ReaderBuilder::new();
        builder
            .has_headers(false)
            .flexible(true)
            .delimiter(self.delimiter)
            .buffer_capacity(BUFFER_BYTES);
        Ok(Box::new(Reader {
            file: self.input.file.clone(),
            csv: builder.from_reader(self.input.open_text()?.take(0)),
            delimiter: self.delimiter.into(),
            header: self.header.clone(),
            has_short_rows: false,
            fractions: 0,
        }))
    }
}

impl RowReader for Reader {
    /// Skips empty rows. Tables that were joined may repeat the header.
    fn read(&mut self, row: &mut Row) -> Result<bool, Problem> {
        while self.read_any(row)? {
            let is_blank = row.cells.as_slice().is_empty() && row.state != RowState::CutOff;
            let is_header = row.cells.as_slice() == self.header.cells.as_slice()
                && row.cells == self.header.cells;
            if !is_blank && row.line > self.header.line && !is_header {
                self.has_short_rows |= row.cells.len() < self.header.cells.len();
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn ends_in_fraction(row: &Row) -> bool {
    let last = row.cells.iter().next_back().unwrap_or_default();
    let whole = last.trim_end_matches(|it: char| it.is_ascii_digit());
    whole.len() < last.len() && whole.ends_with('.')
}

impl Reader {
    fn read_any(&mut self, row: &mut Row) -> Result<bool, Problem> {
        let (first_line, first_byte) = (self.csv.position().line(), self.csv.position().byte());
        self.csv.get_mut().set_limit(MAX_ROW_BYTES + 1);
        let read = self.csv.read_record(&mut row.cells);
        let (end, lines) = (self.csv.position(), self.csv.get_ref().get_ref());
        if end.byte() - first_byte > MAX_ROW_BYTES {
            let problem =
                Problem::at(&self.file, first_line as usize, "the row is over the limit of 1 MB");
            return Err(problem.hint("is a quote never closed?"));
        }
        // Empty lines may come before it, and its cells may hold breaks.
        let breaks = if end.line() > first_line + 1 {
            row.cells.as_slice().matches('\n').count()
        } else {
            0
        };
        row.line = (end.line() as usize).saturating_sub(1 + breaks).max(first_line as usize);
        let is_unterminated = lines.was_unterminated && end.byte() == lines.length;
        row.state = match read {
            Ok(false) => return Ok(false),
            Err(error) if error.is_io_error() => {
                return Err(Problem::at(&self.file, row.line, format!("cannot be read: {error}")));
            }
            Err(_) if is_unterminated => RowState::CutOff,
            Err(_) => {
                return Err(
                    Problem::at(&self.file, row.line, text::NOT_TEXT).hint(text::NOT_TEXT_HINT)
                );
            }
            Ok(true) if !is_unterminated => RowState::Whole,
            Ok(true) => {
                let is_short = row.cells.len() < self.header.cells.len() && !self.has_short_rows;
                if is_short
                    || self.fractions >= STEADY_ROWS && !ends_in_fraction(row)
                    || row.cells.as_slice().ends_with('\0')
                {
                    RowState::CutOff
                } else {
                    RowState::Unterminated
                }
            }
        };
        self.fractions = if ends_in_fraction(row) { self.fractions + 1 } else { 0 };
        if row.cells.len() > self.header.cells.len() && !self.header.cells.is_empty() {
            self.join_vectors(&mut row.cells);
        }
        // Trimming copies the row, and few need it.
        if !row
            .cells
            .as_slice()
            .bytes()
            .fold(true, |is_plain, byte| is_plain & byte.is_ascii_graphic())
            && row.cells.iter().any(|cell| cell.trim().len() < cell.len())
        {
            row.cells.trim();
        }
        Ok(true)
    }

    /// Engines print a vector as `(1, 2, 3)`, and few loggers put quotes around that.
    fn join_vectors(&self, cells: &mut StringRecord) {
        const OPENING: [char; 4] = ['(', '[', '{', '<'];
        const CLOSING: [char; 4] = [')', ']', '}', '>'];
        let (mut joined, mut open) = (StringRecord::new(), String::new());
        for cell in cells.iter().take_while(|_| cells.as_slice().contains(OPENING)) {
            let is_open = if open.is_empty() { cell.contains(OPENING) } else { true }
                && !cell.contains(CLOSING);
            open += cell;
            match is_open {
                true => open.push(self.delimiter),
                false => joined.push_field(&std::mem::take(&mut open)),
            }
        }
        if open.is_empty() && !joined.is_empty() {
            *cells = joined;
        }
    }
}
