//! A file that can be read any number of times, whether or not it is compressed.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use playalike_scene::{Problem, text};

/// A pipe can be read only once, so it is held in memory.
const MAX_PIPE_MEGABYTES: u64 = 1024;

#[derive(Clone)]
pub struct Input {
    pub file: PathBuf,
    /// Unless it is on the disk.
    pub bytes: Option<Arc<[u8]>>,
    pub size: u64,
    /// How far its latest reader has got.
    position: Arc<AtomicU64>,
}

struct Counted(Box<dyn Read + Send>, Arc<AtomicU64>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| _ = self.1.fetch_add(count as u64, Relaxed))
    }
}

impl Input {
    pub fn of_file(file: &Path) -> Result<Self, Problem> {
        let opened = text::open(file)?;
        match opened.metadata().ok().filter(|it| it.is_file()) {
            Some(metadata) => Ok(Self {
                file: file.into(),
                bytes: None,
                size: metadata.len(),
                position: Arc::default(),
            }),
            None => Ok(Self::of_bytes(file, &text::bytes_from(file, opened, MAX_PIPE_MEGABYTES)?)),
        }
    }

    pub fn of_bytes(file: &Path, bytes: &[u8]) -> Self {
        Self {
            file: file.into(),
            bytes: Some(bytes.into()),
            size: bytes.len() as u64,
            position: Arc::default(),
        }
    }

    pub fn position(&self) -> u64 {
        self.position.load(Relaxed)
    }

    pub fn unreadable(&self, error: impl ToString) -> Problem {
        Problem::new(&self.file, format!("cannot be read: {}", error.to_string()))
    }

    /// Its contents, unpacked if they start as gzip or zstd does.
    pub fn open(&self) -> Result<Box<dyn Read + Send>, Problem> {
        let raw: Box<dyn Read + Send> = match &self.bytes {
            Some(bytes) => Box::new(Cursor::new(bytes.clone())),
            None => Box::new(text::open(&self.file)?),
        };
        self.position.store(0, Relaxed);
        let mut raw = BufReader::new(Counted(raw, self.position.clone()));
        Ok(match raw.fill_buf().map_err(|error| self.unreadable(error))? {
            [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(raw)),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => {
                Box::new(zstd::Decoder::with_buffer(raw).map_err(|error| self.unreadable(error))?)
            }
            _ => Box::new(raw),
        })
    }

    pub fn open_text(&self) -> Result<Lines, Problem> {
        Ok(Lines { text: Box::new(text::decoded(self.open()?)), ..Lines::default() })
    }

    /// At most so many of its first bytes, as by [`Self::open_text`].
    pub fn head(&self, most: u64) -> Result<Vec<u8>, Problem> {
        let mut head = Vec::new();
        self.open_text()?
            .take(most)
            .read_to_end(&mut head)
            .map_err(|error| self.unreadable(error))?;
        Ok(head)
    }
}

/// Text in which every line ends in `\n`, the last one too. Where compressed text breaks off, it ends
/// in a zero byte, as a file does after a power cut.
pub struct Lines {
    text: Box<dyn Read + Send>,
    /// How many bytes it has given.
    pub length: u64,
    /// Whether it had to end the last line itself.
    pub was_unterminated: bool,
    last: u8,
}

impl Default for Lines {
    fn default() -> Self {
        Self { text: Box::new(io::empty()), length: 0, was_unterminated: false, last: b'\n' }
    }
}

impl Lines {
    /// Gives how many bytes are left.
    fn with_plain_breaks(&mut self, bytes: &mut [u8]) -> usize {
        if self.last != b'\r' && !bytes.contains(&b'\r') {
            self.last = bytes[bytes.len() - 1];
            return bytes.len();
        }
        let mut kept = 0;
        for place in 0..bytes.len() {
            let byte = bytes[place];
            bytes[kept] = if byte == b'\r' { b'\n' } else { byte };
            kept += usize::from((std::mem::replace(&mut self.last, byte), byte) != (b'\r', b'\n'));
        }
        kept
    }
}

impl Read for Lines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut count = 0;
        while count == 0 && !buffer.is_empty() {
            count = match self.text.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                    self.text = Box::new(&b"\0"[..]);
                    0
                }
                Ok(0) if matches!(self.last, b'\n' | b'\r') => return Ok(0),
                Ok(0) => {
                    (self.text, self.was_unterminated) = (Box::new(&b"\n"[..]), true);
                    0
                }
                read => self.with_plain_breaks(&mut buffer[..read?]),
            };
        }
        self.length += count as u64;
        Ok(count)
    }
}
