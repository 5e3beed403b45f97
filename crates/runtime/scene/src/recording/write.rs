use std::io::{self, Write};

use serde::Serialize;

use super::read::{MAX_HEADER_BYTES, MAX_LINE_BYTES, MAX_TEXT_BYTES};
use super::validator::MAX_MEGABYTES;
use super::{Header, Recording, Tick};

/// Lower than a reader's, in whose memory the same ticks may take more.
const MOST_WEIGHT: usize = (MAX_MEGABYTES << 20) / 10 * 9;

/// Writes a header and then ticks, each in one write. It refuses the line that would put a
/// recording over a reader's limits, so that what came before it opens.
#[derive(Debug)]
pub struct Writer<W> {
    pub out: W,
    line: Vec<u8>,
    bytes: usize,
    weight: usize,
}

impl<W: Write> Writer<W> {
    pub fn new(out: W) -> Self {
        Self { out, line: Vec::new(), bytes: 0, weight: 0 }
    }

    pub fn header(&mut self, header: &Header) -> io::Result<()> {
        header.check().map_err(io::Error::other)?;
        self.line(header, "header", MAX_HEADER_BYTES)
    }

    pub fn tick(&mut self, tick: &Tick) -> io::Result<()> {
        self.weight += tick.weight_while_read();
        self.line(tick, "tick", MAX_LINE_BYTES)
    }

    /// Of all its lines.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    fn line(&mut self, value: &impl Serialize, what: &str, limit: usize) -> io::Result<()> {
        self.line.clear();
        serde_json::to_writer(&mut self.line, value)?;
        self.line.push(b'\n');
        self.bytes += self.line.len();
        if self.line.len() >= limit {
            let cause = format!("the {what} is over the limit of {} MB", limit >> 20);
            Err(io::Error::other(cause))
        } else if self.bytes as u64 > MAX_TEXT_BYTES || self.weight > MOST_WEIGHT {
            Err(io::Error::other("the recording has reached the limit of its size; start another"))
        } else {
            self.out.write_all(&self.line)
        }
    }
}

impl Recording {
    /// Writes the recording as JSON Lines, and gives the writer for more ticks.
    pub fn write<W: Write>(&self, out: W) -> io::Result<Writer<W>> {
        let mut writer = Writer::new(out);
        writer.header(&self.header)?;
        self.ticks.iter().try_for_each(|tick| writer.tick(tick))?;
        Ok(writer)
    }
}
