//! The folder for a run's recordings, in which only the same model's earlier matches may be replaced.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use playalike_context::{CONTEXTS_FILE, WEIGHTS_FILE};
use playalike_scene::recording::{Header, Recording, Source};
use playalike_scene::{Problem, text};
use playalike_tree::{MODEL_FILE, TREE_FILE};

use crate::files;

const NOTE: &str = "model_crc32";

pub struct Destination<'a> {
    pub folder: &'a Path,
    /// Of the files that make the model what it is. Its dials are not among them.
    checksum: u32,
    replaces_others: bool,
}

impl<'a> Destination<'a> {
    pub fn new(folder: &'a Path, arguments: &super::Arguments) -> Self {
        let parts = [TREE_FILE, CONTEXTS_FILE, MODEL_FILE, WEIGHTS_FILE]
            .map(|name| arguments.model.join(name));
        let mut checksum = crc32fast::Hasher::new();
        parts
            .iter()
            .chain([&arguments.model])
            .flat_map(fs::read)
            .for_each(|bytes| checksum.update(&bytes));
        Self { folder, checksum: checksum.finalize(), replaces_others: arguments.replace }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(files::safe_stem(name) + ".jsonl")
    }

    /// Before anything is played, so that all of them are written or none.
    pub fn check(&self, names: impl IntoIterator<Item = String>) -> Result<(), Problem> {
        for file in names.into_iter().map(|name| self.path(&name)).filter(|file| file.exists()) {
            let first_line = BufReader::new(text::decoded(text::open(&file)?)).lines().next();
            let header =
                first_line.and_then(|line| serde_json::from_str::<Header>(&line.ok()?).ok());
            let synthetic =
                header.filter(|it| it.players.iter().all(|player| player.source != Source::Person));
            let Some(Header { notes, .. }) = synthetic else {
                let cause =
                    "exists and is no match of synthetic players alone, so nothing was written";
                return Err(Problem::new(&file, cause).hint("name another folder"));
            };
            if notes.get(NOTE) != Some(&self.checksum.into()) && !self.replaces_others {
                let cause = "is a match of another model, or of an earlier state of this one, so nothing was written";
                return Err(Problem::new(&file, cause)
                    .hint("name another folder or --seed, or pass --replace"));
            }
        }
        Ok(())
    }

    pub fn write(&self, mut recording: Recording) -> Result<(), Problem> {
        recording.header.notes.insert(NOTE.into(), self.checksum.into());
        files::replace_all(&files::plan_recordings(self.folder, &[recording])?)
    }
}
