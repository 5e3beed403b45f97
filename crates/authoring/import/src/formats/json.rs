//! The objects of JSON Lines, or of a JSON array, one at a time.

use std::io::{BufRead, BufReader, Read};

use playalike_scene::Problem;
use playalike_sheet::{Input, RowState};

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

pub fn open(input: &Input) -> Result<Records, Problem> {
    let head = input.head(1 << 16)?;
    let first =
        head.trim_ascii_start().split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    // Where each object has a line, one that is broken need not cost the rest.
    let is_by_lines = first.starts_with(b"{") && (!first.ends_with(b"\n") || parse(first).is_ok());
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
        self.record(line, &text).map(Some)
    }

    fn next_object(&mut self) -> Result<Option<Record>, Problem> {
        if !self.skip(b"[,]")? {
            return Ok(None);
        }
        let (line, mut text, mut strings, mut depth) =
            (self.breaks + 1, Vec::new(), Strings::default(), 0);
        let mut is_last = |byte: &u8| {
            let is_mark = !strings.hold(*byte);
            depth += i64::from(is_mark && b"{[".contains(byte))
                - i64::from(is_mark && b"}]".contains(byte));
            is_mark && depth <= 0 && b"}],\n".contains(byte)
        };
        loop {
            let buffer = self.text.fill_buf().map_err(|error| self.input.unreadable(error))?;
            let end = buffer.iter().position(&mut is_last);
            let count = end.map_or(buffer.len(), |it| it + 1);
            text.extend(&buffer[..count]);
            self.text.consume(count);
            if text.len() as u64 > MAX_OBJECT_MEGABYTES << 20 {
                return Err(self.too_large(line));
            } else if end.is_some() || count == 0 {
                self.breaks += text.iter().filter(|&&byte| byte == b'\n').count();
                // The break that was added at the file's end may fall within a string or a number.
                return self.record(line, text.trim_ascii_end()).map(Some);
            }
        }
    }

    fn record(&mut self, line: usize, text: &[u8]) -> Result<Record, Problem> {
        Ok(match parse(text) {
            Ok(value) => Record { line, value: Ok(value) },
            Err(error) if (error.is_eof() || text.ends_with(b"\0")) && !self.skip(b"")? => {
                Record { line, value: Err(RowState::CutOff) }
            }
            Err(error) => {
                let Problem { line: own, cause, .. } =
                    Problem::in_json(&self.input.file, line, &error);
                Record {
                    line: own.unwrap_or(line),
                    value: Err(RowState::Malformed(format!("this is not JSON: {cause}"))),
                }
            }
        })
    }
}

/// Follows a text a byte at a time.
#[derive(Default)]
struct Strings {
    is_within: bool,
    is_escaped: bool,
}

impl Strings {
    /// Whether the next byte is a part of a string.
    fn hold(&mut self, byte: u8) -> bool {
        let was_within = self.is_within;
        self.is_within ^= byte == b'"' && !self.is_escaped;
        self.is_escaped = was_within && byte == b'\\' && !self.is_escaped;
        was_within || self.is_within
    }
}

/// JSON has no way to write a number that is not finite, but Python and many engines do.
fn parse(text: &[u8]) -> serde_json::Result<Node> {
    serde_json::from_slice(text).or_else(|_| {
        let (mut strings, mut mended, mut rest) = (Strings::default(), Vec::new(), text);
        while let [byte, after @ ..] = rest {
            let words = ["NaN", "Infinity", "-Infinity"].into_iter();
            let beyond = (!strings.hold(*byte))
                .then(|| words.filter_map(|it| rest.strip_prefix(it.as_bytes())).next())
                .flatten();
            mended.extend(if beyond.is_some() { b"null" } else { &rest[..1] });
            rest = beyond.unwrap_or(after);
        }
        serde_json::from_slice(&mended)
    })
}
