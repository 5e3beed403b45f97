//! Cutting recordings into episodes, or to a span of time.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use playalike_agent::Error;
use playalike_output::listing::files_among;
use playalike_output::{Additions, Monitor};
use playalike_scene::recording::{Episode, Recording};
use playalike_scene::{Problem, Symbol};
use rayon::prelude::*;

use crate::inputs::recordings_in;
use crate::recording_set::{other_game, skip};
use crate::starting_files::stem_of;

/// So many parts are written at a time.
const BATCH: usize = 64;
/// Smaller files are read side by side, a batch at a time.
const LONG_FILE_BYTES: u64 = 1 << 20;

pub enum Cut {
    /// The `first` of each player's episodes between these events or verbs, of those `with` another.
    Episodes { at: Vec<String>, with: Option<String>, first: usize },
    /// The ticks between two of the recording's own times or, if it `drops` them, those before and those after.
    Span { from: f64, to: f64, drops: bool },
}

/// How many parts were written, their actions, and the recordings that could not be read.
#[derive(Default)]
pub struct Parts {
    pub count: usize,
    pub actions: usize,
    pub skipped: usize,
}

/// Each recording is read once, so this needs no [`RecordingSet`](crate::RecordingSet).
pub fn cut(
    paths: &[PathBuf],
    skip_bad: bool,
    how: &Cut,
    folder: &Path,
    monitor: &Monitor,
) -> Result<Parts, Error> {
    let files = files_among(paths, recordings_in)?;
    let (mut additions, mut parts, mut waiting) =
        (Additions::new(folder)?, Parts::default(), Vec::new());
    let mut write = |some: Vec<Recording>| {
        parts.count += some.len();
        parts.actions += some.par_iter().map(Recording::action_count).sum::<usize>();
        additions.add_recordings(&some).map(drop)
    };
    let (mut names, mut problems, mut first) = (BTreeSet::new(), Vec::new(), None);
    let is_short = |file: &PathBuf| file.metadata().is_ok_and(|it| it.len() < LONG_FILE_BYTES);
    let open = |file: &PathBuf| {
        let mut warnings = Vec::new();
        Recording::open(file, &mut warnings).map(|it| (it, warnings))
    };
    // A step is a hundredth of a recording, since one may be all there is.
    monitor.progress("Cutting", 100 * files.len(), |progress| {
        files
            .chunk_by(|one, next| is_short(one) && is_short(next))
            .flat_map(|it| it.chunks(BATCH))
            .try_for_each(|batch| {
                for (file, opened) in
                    batch.iter().zip(batch.par_iter().map(open).collect::<Vec<_>>())
                {
                    let Ok((recording, warnings)) = &opened else {
                        problems.extend(opened.err());
                        continue;
                    };
                    monitor.warn(warnings.clone());
                    let own = (file.as_path(), recording.header.game);
                    if first.get_or_insert(own).1 != own.1 {
                        return Err(other_game(first.unwrap_or(own), own));
                    }
                    names.extend(names_in(recording));
                    let mut done = 0;
                    for part in how.parts(recording) {
                        let share = (part.ticks[0].time - recording.ticks[0].time).0
                            / recording.duration().0;
                        let due = ((100.0 * share) as usize).clamp(done, 100);
                        (std::mem::replace(&mut done, due)..due).for_each(|_| progress());
                        waiting.push(part);
                        if waiting.len() == BATCH {
                            write(std::mem::take(&mut waiting))?;
                        }
                    }
                    (done..100).for_each(|_| progress());
                }
                write(std::mem::take(&mut waiting))
            })
    })??;
    parts.skipped = skip(problems, skip_bad && first.is_some(), monitor)?;
    how.check(&names, parts.count, monitor)?;
    additions.commit()?;
    Ok(parts)
}

impl Cut {
    fn parts<'a>(&self, recording: &'a Recording) -> Box<dyn Iterator<Item = Recording> + 'a> {
        let symbol = |name: &String| Symbol::new(name.trim());
        match *self {
            Self::Episodes { ref at, ref with, first } => {
                let mut episodes = recording.episodes(&Vec::from_iter(at.iter().map(symbol)));
                episodes
                    .retain(|episode| with.as_ref().is_none_or(|name| episode.has(symbol(name))));
                Box::new(Episode::record_each(Episode::first_of_each(episodes, first)))
            }
            Self::Span { from, to, drops } => {
                let ticks = &recording.ticks;
                let (start, end) = (
                    ticks.partition_point(|it| it.time.0 < from),
                    ticks.partition_point(|it| it.time.0 <= to),
                );
                let spans = match drops {
                    true if start >= end => vec![(0..ticks.len(), "")],
                    // A jump over the gap would be learned as a move.
                    true => vec![(0..start, "-before"), (end..ticks.len(), "-after")],
                    false => vec![(start..end, "")],
                };
                let part = |(span, ending): (std::ops::Range<usize>, &str)| {
                    let name = format!("{:.50}{ending}", stem_of(recording));
                    (!span.is_empty())
                        .then(|| Recording { name, ..recording.excerpt(span.start..=span.end - 1) })
                };
                Box::new(
                    spans.into_iter().filter_map(part).filter(|it| !it.header.players.is_empty()),
                )
            }
        }
    }

    /// Against the names of all the recordings' events and actions, and the count of their parts.
    fn check(&self, known: &BTreeSet<&str>, parts: usize, monitor: &Monitor) -> Result<(), Error> {
        let Self::Episodes { at, with, .. } = self else {
            let problem = Problem::new("--from".as_ref(), "that leaves no play of any recording");
            return if parts > 0 {
                Ok(())
            } else {
                Err(problem.hint("times are a recording's own `t`, in seconds").into())
            };
        };
        let unknown = |option: &str, name: &String| {
            let (name, known) = (name.trim(), known.iter().copied());
            let cause = format!("no event or action in the recordings is called `{name}`");
            known
                .clone()
                .all(|it| it != name)
                .then(|| Problem::new(option.as_ref(), cause).suggest(name, known))
        };
        let absent = Vec::from_iter(at.iter().filter_map(|name| unknown("--at", name)));
        if absent.len() == at.len() {
            return Err(absent.into());
        }
        monitor.warn(absent);
        with.iter().filter_map(|name| unknown("--with", name)).try_for_each(Err)?;
        let problem = Problem::new("--at".as_ref(), "no player has an episode of that kind");
        let hint = "an episode runs between two boundaries that have the player as their `actor`";
        if parts > 0 { Ok(()) } else { Err(problem.hint(hint).into()) }
    }
}

fn names_in(Recording { ticks, .. }: &Recording) -> impl Iterator<Item = &'static str> {
    let events = ticks.iter().flat_map(|tick| &tick.events).map(|event| event.name);
    let verbs = ticks.iter().flat_map(|tick| &tick.actions).map(|action| action.verb);
    events.chain(verbs).map(Symbol::as_str)
}
