use std::io::{self, Write};

use super::{Header, Recording, Tick};

impl Recording {
    /// Writes the recording as JSON Lines.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        self.header.write(&mut out)?;
        self.ticks.iter().try_for_each(|tick| tick.write(&mut out))
    }
}

impl Header {
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        serde_json::to_writer(&mut out, self)?;
        out.write_all(b"\n")
    }
}

impl Tick {
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        serde_json::to_writer(&mut out, self)?;
        out.write_all(b"\n")
    }
}
