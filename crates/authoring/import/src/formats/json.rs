//! The objects of JSON Lines, or of a JSON array, one at a time.

use std::io::{self, BufRead, BufReader, Read};

use playalike_scene::Problem;
use playalike_sheet::{Input, RowState};
use serde::Deserialize;
use serde_json::Deserializer;

use super::nested::{Record, Records};
use super::node::Node;

/// An object takes some twenty times its text in memory.
const MAX_OBJECT_MEGABYTES: u64 = 64;

struct Reader {
    input: Input,
    text: BufReader<Box<dyn Read + Send>>,
    /// How many line breaks it has passed.
    breaks: usize,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(buffer)?;
        self.breaks += buffer[..count].iter().filter(|&&byte| byte == b'\n').count();
        Ok(count)
    }
}

pub fn open(input: &Input) -> Result<Records, Problem> {
    let head = input.head(1 << 16)?;
    let first =
        head.trim_ascii_start().split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    // Where each object has a line, one that is broken need not cost the rest.
    let is_by_lines = first.starts_with(b"{")
        && (!first.ends_with(b"\n") || serde_json::from_slice::<Node>(first).is_ok());
    let mut reader = Reader {
        input: input.clone(),
        text: BufReader::new(Box::new(input.open_text()?)),
        breaks: 0,
    };
    let next =
        move || if is_by_lines { reader.next_line() } else { reader.next_object() }.transpose();
    Ok(Box::new(std::iter::from_fn(next)))
}

impl Reader {
    /// Passes what may lie between two objects. False at the end.
    fn skip(&mut self, between: &[u8]) -> Result<bool, Problem> {
        loop {
            match self.text.fill_buf().map_err(|error| self.input.unreadable(error))?.first() {
                Some(&byte) if byte.is_ascii_whitespace() || between.contains(&byte) => {
                    self.breaks += usize::from(byte == b'\n');
                    self.text.consume(1);
                }
                next => return Ok(next.is_some()),
            }
        }
    }

    fn too_large(&self, line: usize) -> Problem {
        let cause = format!("the object is over the limit of {MAX_OBJECT_MEGABYTES} MB");
        Problem::at(&self.input.file, line, cause)
            .hint("write each frame as an object of its own: one on each line, or in an array")
    }

    fn next_line(&mut self) -> Result<Option<Record>, Problem> {
        if !self.skip(b"")? {
            return Ok(None);
        }
        self.breaks += 1;
        let (line, mut text) = (self.breaks, Vec::new());
        let read = (&mut self.text).take(MAX_OBJECT_MEGABYTES << 20).read_until(b'\n', &mut text);
        if read.map_err(|error| self.input.unreadable(error)).map(|_| text.pop())? != Some(b'\n') {
            return Err(self.too_large(line));
        }
        let value = match serde_json::from_slice(&text)
            .or_else(|error| serde_json::from_slice(&finite(&text)).or(Err(error)))
        {
            Ok(value) => Ok(value),
            Err(error) if (error.is_eof() || text.ends_with(b"\0")) && !self.skip(b"")? => {
                Err(RowState::CutOff)
            }
            Err(error) => {
                Err(RowState::Malformed(Problem::in_json(&self.input.file, line, &error).cause))
            }
        };
        Ok(Some(Record { line, value }))
    }

    fn next_object(&mut self) -> Result<Option<Record>, Problem> {
        if !self.skip(b"[,]")? {
            return Ok(None);
        }
        let (line, mut text) = (self.breaks + 1, (&mut *self).take(MAX_OBJECT_MEGABYTES << 20));
        let value = match Node::deserialize(&mut Deserializer::from_reader(&mut text)) {
            Ok(value) => Ok(value),
            Err(_) if text.limit() == 0 => return Err(self.too_large(line)),
            // The break that was added at its end may fall within a string or a number.
            Err(_) if !self.skip(b"")? => Err(RowState::CutOff),
            Err(error) => return Err(Problem::in_json(&self.input.file, line, &error)),
        };
        Ok(Some(Record { line, value }))
    }
}

/// JSON has no way to write a number that is not finite, but Python and many engines do.
fn finite(text: &[u8]) -> Vec<u8> {
    let text = str::from_utf8(text)
        .unwrap_or_default()
        .replace("-Infinity", "NaN")
        .replace("Infinity", "NaN");
    text.replace("NaN", "null").into()
}
