//! The matches that a folder has already.
//!
//! A match without an id is named for its files, and that name depends on what else is imported with it.
//! So such a match is recognized by its play.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use playalike_output::files::safe_stem;
use playalike_scene::Point;
use playalike_scene::recording::{Recording, Writer};
use rayon::prelude::*;

use crate::inputs::recordings_in;

const TELLING_STEPS: usize = 30;

pub struct KnownMatches {
    folder: PathBuf,
    /// By the length of their ticks' text.
    files: BTreeMap<u64, Vec<PathBuf>>,
}

/// Of the text of a recording's ticks.
#[derive(Default)]
struct Digest {
    length: u64,
    checksum: crc32fast::Hasher,
}

impl Write for Digest {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.length += bytes.len() as u64;
        self.checksum.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// With the length of the ticks' text.
fn open_at_ticks(file: &Path) -> io::Result<(BufReader<File>, u64)> {
    let mut reader = BufReader::new(File::open(file)?);
    let header = reader.skip_until(b'\n')? as u64;
    let length = reader.get_ref().metadata()?.len().saturating_sub(header);
    Ok((reader, length))
}

impl KnownMatches {
    pub fn of(folder: &Path) -> Self {
        let measured = |file: PathBuf| Some((open_at_ticks(&file).ok()?.1, file));
        let all = recordings_in(folder).unwrap_or_default().into_par_iter().filter_map(measured);
        let mut files = BTreeMap::<_, Vec<_>>::new();
        all.collect::<Vec<_>>()
            .into_iter()
            .for_each(|(length, file)| files.entry(length).or_default().push(file));
        Self { folder: folder.into(), files }
    }

    /// Gives the file that has its play under another name. A new match whose name is taken gets one of its own.
    pub fn find(&self, recording: &mut Recording) -> Option<PathBuf> {
        self.files.first_key_value()?;
        let mut writer = Writer::new(Digest::default());
        recording.ticks.iter().try_for_each(|tick| writer.tick(tick)).ok()?;
        let checksum = writer.out.checksum.finalize();
        let is_same = |file: &&PathBuf| {
            let mut theirs = Digest::default();
            let copied =
                open_at_ticks(file).and_then(|(mut ticks, _)| io::copy(&mut ticks, &mut theirs));
            copied.is_ok() && theirs.checksum.finalize() == checksum
        };
        let namesake = self.folder.join(safe_stem(&recording.name) + ".jsonl");
        if let Some(file) =
            self.files.get(&writer.out.length).and_then(|it| it.iter().find(is_same))
        {
            return (*file != namesake).then(|| file.clone());
        }
        // The same match, grown or read otherwise, comes to the name that it has already, and is then refused.
        let start = path(recording)
            .take(TELLING_STEPS)
            .flat_map(|it| [it.x, it.y])
            .flat_map(f32::to_le_bytes);
        let names = [crc32fast::hash(&Vec::from_iter(start)), checksum]
            .map(|it| format!("{:.50}-{it:08x}", recording.name));
        let is_anothers = |name: &String| {
            let theirs =
                Recording::open(&self.folder.join(safe_stem(name) + ".jsonl"), &mut Vec::new());
            theirs.is_ok_and(|it| !have_same_start(&it, recording))
        };
        if let Some(name) = is_anothers(&recording.name)
            .then(|| names.into_iter().find(|it| !is_anothers(it)))
            .flatten()
        {
            rename(recording, name);
        }
        None
    }
}

/// The first player's.
fn path(recording: &Recording) -> impl Iterator<Item = Point> {
    let player = recording.header.players.first().map(|it| it.entity);
    let changes = recording.ticks.iter().flat_map(|tick| &tick.set);
    changes.filter(move |it| Some(it.id) == player).filter_map(|it| it.position)
}

/// Whether the path in one begins with the whole path in the other.
fn have_same_start(one: &Recording, other: &Recording) -> bool {
    path(one).zip(path(other)).try_fold(0, |count, (a, b)| (a == b).then_some(count + 1)) > Some(1)
}

/// Players without names are called after their match.
fn rename(recording: &mut Recording, name: String) {
    let seat = format!("{}, ", recording.name);
    for player in &mut recording.header.players {
        if let Some(rest) = player.name.strip_prefix(&seat) {
            player.name = format!("{name}, {rest}");
        }
    }
    recording.name = name;
}
