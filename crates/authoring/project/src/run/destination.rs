//! The folder for a run's recordings, in which only the same model's earlier matches may be replaced.

use std::collections::HashSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use playalike_context::{CONTEXTS_FILE, WEIGHTS_FILE};
use playalike_scene::recording::{Header, Recording, Source};
use playalike_scene::{Problem, text};
use playalike_tree::{MODEL_FILE, TREE_FILE};

use playalike_agent::AnyModel;
use playalike_output::table::counted;
use playalike_output::{Monitor, files};

use crate::inputs;

const NOTE: &str = "model_crc32";

pub struct Destination<'a> {
    folder: &'a Path,
    /// Of the files that make the model what it is. Its dials are not among them. None if they are not on the disk.
    checksum: Option<u32>,
    replaces_others: bool,
}

impl<'a> Destination<'a> {
    pub fn new(folder: &'a Path, model: &AnyModel, replaces_others: bool) -> Self {
        let parts =
            [TREE_FILE, CONTEXTS_FILE, MODEL_FILE, WEIGHTS_FILE].map(|it| model.path().join(it));
        let bytes = match model {
            _ if model.trained_on().is_some() => {
                parts.iter().flat_map(fs::read).flatten().collect()
            }
            AnyModel::Tree(model) => model.tree.document.text.as_bytes().to_vec(),
            AnyModel::Contexts(model) => model.behavior.text.as_bytes().to_vec(),
        };
        let checksum = (!bytes.is_empty()).then(|| crc32fast::hash(&bytes));
        Self { folder, checksum, replaces_others }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(files::safe_stem(name) + ".jsonl")
    }

    /// Before anything is played, so that all of them are written or none.
    pub fn check(&self, names: impl IntoIterator<Item = String>) -> Result<(), Problem> {
        let mut taken = HashSet::new();
        for file in names.into_iter().map(|name| self.path(&name)) {
            if !taken.insert(file.to_string_lossy().to_lowercase()) {
                return Err(Problem::new(&file, "two maps would share this file")
                    .hint("name them apart in their first 30 letters and digits"));
            } else if !file.exists() {
                continue;
            }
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
            if self.checksum.is_none_or(|own| notes.get(NOTE) != Some(&own.into()))
                && !self.replaces_others
            {
                let cause = "is a match of another model, or of an earlier state of this one, so nothing was written";
                return Err(Problem::new(&file, cause)
                    .hint("name another folder or --seed, or pass --replace"));
            }
        }
        Ok(())
    }

    pub fn write(&self, recording: &mut Recording) -> Result<(), Problem> {
        recording.header.notes.extend(self.checksum.map(|checksum| (NOTE.into(), checksum.into())));
        files::replace_all(&files::plan_recordings(self.folder, std::slice::from_ref(recording))?)
    }

    /// Says that so many recordings were written, and warns of others beside them.
    pub fn conclude(&self, count: usize, monitor: &Monitor) -> Result<String, Problem> {
        if let others @ 1.. = inputs::recordings_in(self.folder)?.len().saturating_sub(count) {
            let cause =
                format!("it also holds {} from before this run", counted(others, "recording"));
            monitor.warn([Problem::new(self.folder, cause)
                .hint("a command that is given the folder reads them all")]);
        }
        Ok(format!("Wrote {} to {}\n", counted(count, "recording"), self.folder.display()))
    }
}
