use std::path::PathBuf;

use playalike_kitchen::{self as kitchen, Layout};
use playalike_privacy::{Pseudonyms, is_anonymous};
use playalike_scene::recording::Recording;
use playalike_scene::{Problem, text};
use rayon::prelude::*;

use super::Arguments;
use crate::console::{Console, Failure, Outcome};
use crate::table::counted;

const MAX_MEGABYTES: u64 = 4;
/// A pair with a longer number may be named for an account.
const PAIR_DIGITS: usize = 5;

pub fn run(
    arguments: &Arguments,
    pseudonyms: Option<&Pseudonyms>,
    console: &Console,
) -> Result<Outcome, Failure> {
    let files = &arguments.files;
    let is_layouts = |file: &&PathBuf| {
        file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
    };
    let (layout_files, tables): (Vec<_>, Vec<_>) = files.iter().partition(is_layouts);
    if tables.is_empty() {
        return Err(Problem::new(&files[0], "this holds layouts; name a table of keys too").into());
    }
    let mut layouts = Vec::new();
    for file in layout_files {
        layouts.extend(Layout::parse_all(file, &text::read(file, MAX_MEGABYTES)?)?);
    }
    layouts.extend(kitchen::layouts()?);
    let mut trials = Vec::new();
    for file in tables {
        trials.extend(kitchen::read_trials(file, &text::read(file, MAX_MEGABYTES)?, &layouts)?);
    }
    for trial in &mut trials {
        if let Some(pseudonyms) =
            pseudonyms.filter(|_| !is_anonymous(&trial.pair, PAIR_DIGITS, |_| false))
        {
            trial.pair = format!("{:012x}", pseudonyms.number(&trial.pair)?);
        }
    }
    let recordings: Vec<Recording> = console.progress("Replaying keys", trials.len(), |progress| {
        trials
            .par_iter()
            .map(|trial| trial.record(arguments.source()))
            .inspect(|_| progress())
            .collect()
    });
    let mut outcome = arguments.write(&recordings, Vec::new())?;
    outcome.text +=
        &format!(", {}\n", counted(recordings.iter().map(Recording::action_count).sum(), "action"));
    Ok(outcome)
}
