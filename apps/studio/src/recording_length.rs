//! How long a recording is, without reading all of it: the list of them is made between two ticks.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use playalike_scene::Seconds;
use playalike_scene::recording::Recording;
use serde::Deserialize;

/// Of either end of a file, and of a gzipped one that is read whole.
const MOST_BYTES: u64 = 1 << 20;

#[derive(Deserialize)]
struct Timed {
    t: Seconds,
}

/// None for a large file whose ends are not plain ticks.
pub fn of(path: &Path) -> Option<Seconds> {
    let file = File::open(path).ok()?;
    let size = file.metadata().ok()?.len();
    let whole = || Some(Recording::open(path, &mut Vec::new()).ok()?.duration());
    from_ends(&file, size).or_else(|| (size <= MOST_BYTES).then(whole)?)
}

fn from_ends(mut file: &File, size: u64) -> Option<Seconds> {
    let time = |line: &[u8]| Some(serde_json::from_slice::<Timed>(line).ok()?.t);
    let mut lines = BufReader::new(file.take(MOST_BYTES)).split(b'\n').map_while(Result::ok);
    let first = lines.find_map(|line| time(&line))?;
    let mut end = Vec::new();
    file.seek(SeekFrom::Start(size.saturating_sub(MOST_BYTES))).ok()?;
    file.take(MOST_BYTES).read_to_end(&mut end).ok()?;
    Some(end.rsplit(|&byte| byte == b'\n').find_map(time)? - first)
}
