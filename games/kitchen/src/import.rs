//! Recordings from tables of keys, and from layouts of the user's own.

use playalike_game::LogImport;
use playalike_output::Summary;
use playalike_output::listing::has_ending;
use playalike_output::table::counted;
use playalike_privacy::is_anonymous;
use playalike_scene::recording::Recording;
use playalike_scene::{Problem, text};
use rayon::prelude::*;

use crate::{Layout, read_trials};

const MAX_MEGABYTES: u64 = 4;
/// A pair with a longer number may be named for an account.
const PAIR_DIGITS: usize = 5;

pub fn keys(logs: &LogImport<'_>, ours: &[Layout]) -> Result<(Vec<Recording>, Summary), Problem> {
    let &LogImport { files, source, pseudonyms, monitor, .. } = logs;
    logs.refuse_maps_and_players()?;
    let (layout_files, tables): (Vec<_>, Vec<_>) =
        files.iter().partition(|file| has_ending(file, &["json"]));
    if tables.is_empty() {
        return Err(Problem::new(&files[0], "this holds layouts; name a table of keys too"));
    }
    let mut layouts = Vec::new();
    for file in layout_files {
        layouts.extend(Layout::parse_all(file, &text::read(file, MAX_MEGABYTES)?)?);
    }
    layouts.extend_from_slice(ours);
    let mut trials = Vec::new();
    for file in tables {
        trials.extend(read_trials(file, &text::read(file, MAX_MEGABYTES)?, &layouts)?);
    }
    for trial in &mut trials {
        if let Some(pseudonyms) =
            pseudonyms.filter(|_| !is_anonymous(&trial.pair, PAIR_DIGITS, |_| false))
        {
            trial.pair = format!("{:012x}", pseudonyms.number(&trial.pair)?);
        }
    }
    let recordings: Vec<Recording> =
        monitor.progress("Replaying keys", trials.len(), |progress| {
            trials.par_iter().map(|trial| trial.record(source)).inspect(|_| progress()).collect()
        })?;
    let text =
        format!(", {}\n", counted(recordings.iter().map(Recording::action_count).sum(), "action"));
    Ok((recordings, Summary { text, json: serde_json::json!({}) }))
}
