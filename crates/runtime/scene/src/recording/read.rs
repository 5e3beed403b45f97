use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::{Header, Recording, Tick, TickValidator, VERSION};
use crate::{Problem, Symbol, text};

/// Its `notes` can take a hundred times their text in memory.
pub(super) const MAX_HEADER_BYTES: usize = 8 << 20;
pub(super) const MAX_LINE_BYTES: usize = 16 << 20;
pub(super) const MAX_TEXT_BYTES: u64 = 16 << 30;
const MAX_LINES: usize = 8_000_000;

/// Whether the file's name ends in `.jsonl` or `.jsonl.gz`.
pub fn is_recording(file: &Path) -> bool {
    let name = file.to_string_lossy().to_ascii_lowercase();
    name.ends_with(".jsonl") || name.ends_with(".jsonl.gz")
}

/// A file is gzipped if its name ends in `.gz`.
fn unzipped(file: &Path) -> Result<Box<dyn Read>, Problem> {
    let bytes = text::open(file)?;
    let is_zipped = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    Ok(if is_zipped { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) })
}

impl Header {
    /// Reads no further than a recording's first line.
    pub fn open(file: &Path) -> Result<Self, Problem> {
        read_header(file, &Lines::new(file, text::decoded(unzipped(file)?)).first()?)
    }
}

impl Recording {
    pub fn open(file: &Path, warnings: &mut Vec<Problem>) -> Result<Self, Problem> {
        Self::read(file, unzipped(file)?, warnings)
    }

    /// Reads a recording that messages call `file`. One that was cut off in the middle of its last
    /// line opens up to its last whole tick, with a warning.
    pub fn read(
        file: &Path,
        bytes: impl Read,
        warnings: &mut Vec<Problem>,
    ) -> Result<Self, Problem> {
        let mut lines = Lines::new(file, text::decoded(bytes));
        let first = lines.first()?;
        let header_line = first.number;
        let mut header = read_header(file, &first)?;
        let mut ticks: Vec<Tick> = Vec::new();
        let mut validator = TickValidator::default();
        Symbol::take_bytes_kept();
        while let Some(line) = lines.next()? {
            let tick: Tick = match serde_json::from_str(line.text) {
                Ok(tick) => tick,
                Err(error) if error.is_eof() && !line.is_whole => {
                    lines.is_cut_off = true;
                    break;
                }
                Err(error) => return Err(bad_tick(file, &line, &error)),
            };
            let admitted =
                validator.add_words(Symbol::take_bytes_kept()).and(validator.admit(&tick));
            admitted.map_err(|cause| Problem::at(file, line.number, cause))?;
            ticks.push(tick);
        }
        if ticks.is_empty() {
            return Err(Problem::at(file, header_line, "no tick follows the header"));
        }
        // A game may have crashed before one of them came in.
        if let Err(cause) = validator.check_players(&header) {
            header.players.retain(|player| validator.has_met(player.entity));
            if header.players.is_empty() {
                return Err(Problem::at(file, header_line, cause));
            }
            warnings.push(Problem::at(file, header_line, cause + ", and is left out"));
        }
        if lines.is_cut_off {
            let cause =
                format!("the recording is cut off here; its {} whole ticks are used", ticks.len());
            warnings.push(Problem::at(file, lines.number, cause));
        }
        ticks.shrink_to_fit();
        Ok(Self { name: file.display().to_string(), header, ticks })
    }
}

/// JSON has no way to write a number that is not finite, but many engines' writers do.
fn bad_tick(file: &Path, line: &Line<'_>, error: &serde_json::Error) -> Problem {
    let rest = line.text.get(error.column().saturating_sub(2)..).unwrap_or_default();
    let unsigned = rest.trim_start_matches([':', ',', '[', ' ', '-']);
    let rest = unsigned.get(..3).unwrap_or_default().to_ascii_lowercase();
    let column = error.column();
    match error.is_syntax() && ["nan", "inf"].contains(&&*rest) {
        true => Problem::at(file, line.number, format!("a number is not finite (column {column})"))
            .hint("write null for a value that is unknown"),
        false => Problem::in_json(file, line.number, error),
    }
}

fn read_header(file: &Path, line: &Line<'_>) -> Result<Header, Problem> {
    #[derive(Deserialize)]
    struct Stamp {
        playalike_recording: Option<f64>,
    }
    let fault = |cause: String| Problem::at(file, line.number, cause);
    let not_json = |error| Problem::in_json(file, line.number, &error);
    let format_hint = "a recording has one JSON object on each line, and the first is its header, \
                       which starts {\"playalike_recording\": 2";
    if line.text.len() > MAX_HEADER_BYTES {
        return Err(fault("the header is over the limit of 8 MB".into()).hint(format_hint));
    }
    let stamp: Stamp =
        serde_json::from_str(line.text).map_err(|error| not_json(error).hint(format_hint))?;
    match stamp.playalike_recording {
        None => return Err(fault("this is not a recording's header".into()).hint(format_hint)),
        Some(version) if (1.0..=VERSION.into()).contains(&version) => {}
        Some(version) => {
            let problem = Problem::of_version(file, "recording", version, VERSION);
            return Err(Problem { line: Some(line.number), ..problem });
        }
    }
    let header = migrated(serde_json::from_str(line.text).map_err(not_json)?);
    header.check().map_err(fault)?;
    let mut played = FxHashSet::default();
    match header.players.iter().find(|player| !played.insert(player.entity)) {
        Some(twice) => Err(fault(format!("two players play entity {}", twice.entity))),
        None if played.is_empty() => Err(fault("`players` is empty".into())),
        None => Ok(header),
    }
}

/// Format 2 only adds a tick's `outcomes`, so the ticks of format 1 stay as they are.
fn migrated(header: Header) -> Header {
    Header { version: VERSION, ..header }
}

struct Line<'a> {
    number: usize,
    text: &'a str,
    /// Whether a line break ends it.
    is_whole: bool,
}

/// The lines that are not blank, within the limits on size.
struct Lines<'a, R> {
    file: &'a Path,
    reader: BufReader<R>,
    buffer: Vec<u8>,
    number: usize,
    bytes_read: u64,
    is_cut_off: bool,
}

impl<'a, R: Read> Lines<'a, R> {
    fn new(file: &'a Path, text: R) -> Self {
        let reader = BufReader::with_capacity(64 << 10, text);
        Self { file, reader, buffer: Vec::new(), number: 0, bytes_read: 0, is_cut_off: false }
    }

    fn first(&mut self) -> Result<Line<'_>, Problem> {
        let file = self.file;
        self.next()?.ok_or_else(|| Problem::new(file, "the recording is empty"))
    }

    fn next(&mut self) -> Result<Option<Line<'_>>, Problem> {
        self.buffer.clear();
        while self.buffer.trim_ascii().is_empty() {
            self.buffer.clear();
            self.number += 1;
            let fault = |cause: &str| Err(Problem::at(self.file, self.number, cause));
            match (&mut self.reader).take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut self.buffer)
            {
                Ok(0) => return Ok(None),
                Ok(length) if length == MAX_LINE_BYTES => {
                    return fault("the line is over the limit of 16 MB");
                }
                Ok(length) => self.bytes_read += length as u64,
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                    self.is_cut_off = true;
                    return Ok(None);
                }
                Err(error) => return fault(&format!("cannot be read: {error}")),
            }
            if self.bytes_read > MAX_TEXT_BYTES || self.number > MAX_LINES {
                return fault("the recording is over the limit of 16 GB or 8 million lines");
            }
        }
        let is_whole = self.buffer.ends_with(b"\n");
        // After a power cut, a file may end in zeros.
        while self.buffer.pop_if(|byte| *byte == 0).is_some() {
            self.is_cut_off = true;
        }
        match str::from_utf8(self.buffer.trim_ascii_end()) {
            Ok("") => Ok(None),
            // Half a character of UTF-16 is decoded as this.
            Ok(text) if !is_whole && text.ends_with(char::REPLACEMENT_CHARACTER) => {
                self.is_cut_off = true;
                let text = text.trim_end_matches(char::REPLACEMENT_CHARACTER).trim_ascii_end();
                Ok((!text.is_empty()).then_some(Line { number: self.number, text, is_whole }))
            }
            Ok(text) => Ok(Some(Line { number: self.number, text, is_whole })),
            Err(error) if error.error_len().is_none() && !is_whole => {
                self.is_cut_off = true;
                Ok(None)
            }
            Err(_) => {
                Err(Problem::at(self.file, self.number, text::NOT_TEXT).hint(text::NOT_TEXT_HINT))
            }
        }
    }
}
