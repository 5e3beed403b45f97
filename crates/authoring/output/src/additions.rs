//! Adding files to a folder as [`files::add`] does, when they are too many or too large to hold in memory.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use playalike_scene::Problem;
use playalike_scene::recording::{Recording, Tick, Writer};
use rayon::prelude::*;
use tempfile::TempDir;

use crate::files::{self, RecordingNames};

/// They are written to a hidden folder, and none appears until [`Self::commit`].
pub struct Additions {
    folder: PathBuf,
    staging: TempDir,
    names: Vec<String>,
    recording_names: RecordingNames,
}

impl Additions {
    pub fn new(folder: &Path) -> Result<Self, Problem> {
        // One that exists may be a mounted volume, which no rename can enter.
        let beside = if folder.is_dir() { folder.join("any") } else { folder.into() };
        let staging = files::staging_beside(&beside).map_err(Problem::cannot_write(folder))?;
        Ok(Self {
            folder: folder.into(),
            staging,
            names: Vec::new(),
            recording_names: RecordingNames::default(),
        })
    }

    /// On the same disk, for the job's temporary files.
    pub fn scratch(&self) -> &Path {
        self.staging.path()
    }

    pub fn create(&mut self, name: &str) -> Result<File, Problem> {
        self.names.push(name.into());
        File::create(self.scratch().join(name))
            .map_err(Problem::cannot_write(&self.folder.join(name)))
    }

    /// Gives the path that each will have.
    pub fn add_recordings<'a>(
        &mut self,
        recordings: impl IntoIterator<Item = &'a Recording>,
    ) -> Result<Vec<PathBuf>, Problem> {
        let (first, recordings) = (self.names.len(), Vec::from_iter(recordings));
        self.names.extend(recordings.iter().map(|it| self.recording_names.of(it)));
        let write = |(name, recording): (&String, &Recording)| {
            let path = self.folder.join(name);
            write_recording(&self.scratch().join(name), recording)
                .map_err(Problem::cannot_write(&path))?;
            Ok(path)
        };
        self.names[first..].par_iter().zip(recordings).map(write).collect()
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.names.iter().map(|name| self.folder.join(name))
    }

    /// Adds those that are not there yet or, if one would replace something different, none. Gives their number.
    pub fn commit(self) -> Result<usize, Problem> {
        let (there, missing): (Vec<_>, Vec<_>) =
            self.names.iter().partition(|name| self.folder.join(name).exists());
        let differs = |name: &&&String| {
            !are_equal(&self.folder.join(name), &self.scratch().join(name)).unwrap_or(false)
        };
        if let Some(name) = there.par_iter().find_first(differs) {
            return Err(files::in_the_way(&self.folder.join(name)));
        }
        let add = || {
            self.sync(&missing)?;
            fs::create_dir_all(&self.folder)?;
            missing.iter().try_for_each(|name| {
                files::rename(self.scratch().join(name), self.folder.join(name))
            })
        };
        add().map_err(Problem::cannot_write(&self.folder))?;
        Ok(missing.len())
    }

    fn sync(&self, names: &[&String]) -> io::Result<()> {
        // Waiting for the disk once for each of thousands of files would take minutes.
        #[cfg(target_os = "linux")]
        if names.len() > 100 {
            return Ok(rustix::fs::syncfs(File::open(self.scratch())?)?);
        }
        let sync = |name: &&String| {
            File::options().write(true).open(self.scratch().join(name))?.sync_all()
        };
        names.par_iter().try_for_each(sync)
    }
}

fn write_recording(path: &Path, recording: &Recording) -> io::Result<()> {
    /// Of ticks in memory, for one thread at a time and for all.
    const PIECE_BYTES: usize = 1 << 20;
    const PIECES: usize = 16;
    let mut writer = Writer::new(File::create(path)?);
    writer.header(&recording.header)?;
    let lines = |ticks: &[Tick]| {
        let mut writer = Writer::new(Vec::new());
        ticks.iter().try_for_each(|tick| writer.tick(tick)).map(|()| writer.out)
    };
    let piece = recording.ticks.len().div_ceil(recording.weight() / PIECE_BYTES + 1).max(1);
    let mut ready: Vec<Vec<u8>> = Vec::new();
    for ticks in recording.ticks.chunks(PIECES * piece).chain([&[][..]]) {
        let (written, next) = rayon::join(
            || ready.iter().try_for_each(|text| writer.out.write_all(text)),
            || ticks.par_chunks(piece).map(lines).collect(),
        );
        ready = written.and(next)?;
    }
    Ok(())
}

fn are_equal(one: &Path, other: &Path) -> io::Result<bool> {
    let (mut one, mut other) =
        (BufReader::new(File::open(one)?), BufReader::new(File::open(other)?));
    loop {
        let (left, right) = (one.fill_buf()?, other.fill_buf()?);
        let count = left.len().min(right.len());
        if count == 0 || left[..count] != right[..count] {
            return Ok(left.is_empty() && right.is_empty());
        }
        one.consume(count);
        other.consume(count);
    }
}
