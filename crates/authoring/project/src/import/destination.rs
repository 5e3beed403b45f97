//! Where an import's recordings go, a batch at a time, and what is counted of them on the way.

use std::path::PathBuf;

use playalike_output::table::counted;
use playalike_output::{Additions, Summary};
use playalike_scene::recording::{Recording, Source};
use playalike_scene::{Problem, Seconds};
use rayon::prelude::*;
use serde_json::json;

use super::job::ImportOptions;
use super::known_matches::KnownMatches;
use crate::recording_set::RecordingSet;

/// What an import calls a match that nothing names.
const UNNAMED: &str = "match";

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
    known: Option<KnownMatches>,
    kept: Option<RecordingSet>,
    pub totals: Totals,
}

impl Destination {
    pub fn new(options: &ImportOptions<'_>) -> Result<Self, Problem> {
        let folder =
            options.output.as_ref().map(|it| Ok((it.clone(), Additions::new(it)?))).transpose()?;
        Ok(Self {
            folder,
            known: None,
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

    pub fn add(
        &mut self,
        mut recordings: Vec<Recording>,
        are_named_by_files: bool,
    ) -> Result<(), Problem> {
        let totals = &mut self.totals;
        for recording in &recordings {
            let players = &recording.header.players;
            totals.recordings += 1;
            totals.ticks += recording.ticks.len();
            totals.actions += recording.action_count();
            totals.players += players.len();
            totals.synthetic += players.iter().filter(|it| it.source != Source::Person).count();
            totals.duration = totals.duration + recording.duration();
        }
        let files = self.write(&mut recordings, are_named_by_files)?;
        self.kept
            .iter_mut()
            .for_each(|kept| kept.extend(std::mem::take(&mut recordings), files.clone()));
        Ok(())
    }

    /// Gives each one's file, if there is a folder.
    fn write(
        &mut self,
        recordings: &mut [Recording],
        are_named_by_files: bool,
    ) -> Result<Option<Vec<PathBuf>>, Problem> {
        let Some((folder, additions)) = &mut self.folder else { return Ok(None) };
        let is_unnamed = |it: &Recording| it.name.split("-part").next() == Some(UNNAMED);
        let mut files = vec![None; recordings.len()];
        if are_named_by_files || recordings.iter().any(is_unnamed) {
            let known = self.known.get_or_insert_with(|| KnownMatches::of(folder));
            files = recordings.par_iter_mut().map(|it| known.find(it)).collect();
        }
        let new = recordings.iter().zip(&files).filter(|it| it.1.is_none()).map(|it| it.0);
        let mut added = additions.add_recordings(new)?.into_iter();
        Ok(files.into_iter().map(|file| file.or_else(|| added.next())).collect())
    }

    /// The text of the details goes on from a sentence that has no full stop.
    pub fn finish(self, details: Summary) -> Result<(RecordingSet, Summary), Problem> {
        let Totals { recordings, ticks, actions, .. } = self.totals;
        let (count, mut new) = (counted(recordings, "recording"), recordings);
        let mut text = format!("Made {count}");
        if let Some((folder, additions)) = self.folder {
            new = additions.commit()?;
            let known = if new < recordings { format!(" ({new} new)") } else { String::new() };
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
