//! Where an import's recordings go, a batch at a time, and what is counted of them on the way.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use playalike_output::table::counted;
use playalike_output::{Additions, Summary};
use playalike_scene::recording::{Recording, Source, Writer};
use playalike_scene::{Problem, Seconds, text};
use serde_json::json;

use super::job::ImportOptions;
use crate::recording_set::RecordingSet;

/// What an import calls a match that nothing names.
const UNNAMED: &str = "match";
/// So much of their ticks tells two matches apart.
const TELLING_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Totals {
    recordings: usize,
    ticks: usize,
    pub actions: usize,
    pub players: usize,
    pub synthetic: usize,
    pub duration: Seconds,
}

pub struct Destination {
    folder: Option<(PathBuf, Additions)>,
    kept: Option<RecordingSet>,
    pub totals: Totals,
}

impl Destination {
    pub fn new(options: &ImportOptions<'_>) -> Result<Self, Problem> {
        let folder =
            options.output.as_ref().map(|it| Ok((it.clone(), Additions::new(it)?))).transpose()?;
        Ok(Self {
            folder,
            kept: (!options.only_writes).then(RecordingSet::default),
            totals: Totals::default(),
        })
    }

    /// Beside the recordings, since the system's temporary folder may be in memory.
    pub fn scratch(&self) -> PathBuf {
        self.folder
            .as_ref()
            .map_or_else(std::env::temp_dir, |(_, additions)| additions.scratch().into())
    }

    pub fn add(&mut self, mut recordings: Vec<Recording>) -> Result<(), Problem> {
        let totals = &mut self.totals;
        for recording in &mut recordings {
            let players = &recording.header.players;
            totals.recordings += 1;
            totals.ticks += recording.ticks.len();
            totals.actions += recording.action_count();
            totals.players += players.len();
            totals.synthetic += players.iter().filter(|it| it.source != Source::Person).count();
            totals.duration = totals.duration + recording.duration();
            self.folder.iter().for_each(|(folder, _)| tell_apart(recording, folder));
        }
        let files = self
            .folder
            .as_mut()
            .map(|(_, additions)| additions.add_recordings(&recordings))
            .transpose()?;
        self.kept
            .iter_mut()
            .for_each(|kept| kept.extend(std::mem::take(&mut recordings), files.clone()));
        Ok(())
    }

    /// The text of the details goes on from a sentence that has no full stop.
    pub fn finish(self, details: Summary) -> Result<(RecordingSet, Summary), Problem> {
        let Totals { recordings, ticks, actions, .. } = self.totals;
        let (count, mut new) = (counted(recordings, "recording"), recordings);
        let mut text = format!("Made {count}");
        if let Some((folder, additions)) = self.folder {
            new = additions.commit()?;
            let known = if new < recordings {
                format!(" ({} were there already)", recordings - new)
            } else {
                String::new()
            };
            text = format!("Wrote {count} to {}{known}", folder.display());
        }
        let mut summary = Summary {
            text: format!("{text}: {}{}", counted(ticks, "tick"), details.text),
            json: json!({ "recordings": recordings, "new_recordings": new, "ticks": ticks, "actions": actions }),
        };
        summary.add_json(details.json);
        Ok((self.kept.unwrap_or_default(), summary))
    }
}

/// A match that nothing names is named for its play, if the folder has another such.
fn tell_apart(recording: &mut Recording, folder: &Path) {
    let is_unnamed = recording
        .name
        .strip_prefix(UNNAMED)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with("-part"));
    let Some(file) = is_unnamed
        .then(|| text::open(&folder.join(format!("{}.jsonl", recording.name))).ok())
        .flatten()
    else {
        return;
    };
    let (mut file, mut theirs, mut own) =
        (BufReader::new(file), Vec::new(), Writer::new(Vec::new()));
    _ = file
        .skip_until(b'\n')
        .and_then(|_| file.take(TELLING_BYTES as u64).read_to_end(&mut theirs));
    _ = recording.ticks.iter().all(|tick| own.tick(tick).is_ok() && own.bytes() < TELLING_BYTES);
    own.out.truncate(TELLING_BYTES);
    if own.out != theirs {
        let name = format!("{UNNAMED}-{:08x}", crc32fast::hash(&own.out));
        let seats = recording
            .header
            .players
            .iter_mut()
            .filter(|it| it.name.starts_with(&format!("{UNNAMED}, ")));
        seats.for_each(|player| player.name = player.name.replacen(UNNAMED, &name, 1));
        recording.name = recording.name.replacen(UNNAMED, &name, 1);
    }
}
