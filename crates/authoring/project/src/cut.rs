//! Cutting recordings into episodes.

use std::collections::BTreeSet;

use playalike_agent::Error;
use playalike_output::Monitor;
use playalike_scene::recording::{Episode, Recording};
use playalike_scene::{Problem, Symbol};

/// The `first` of each player's episodes between these events or verbs, of those `with` another.
pub fn episodes(
    recordings: &[Recording],
    at: &[String],
    with: Option<&String>,
    first: usize,
    monitor: &Monitor,
) -> Result<Vec<Recording>, Error> {
    let known = names_in(recordings);
    let named = |option: &str, name: &String| {
        let name = name.trim();
        known.contains(name).then(|| Symbol::new(name)).ok_or_else(|| {
            let cause = format!("no event or action in the recordings is called `{name}`");
            Problem::new(option.as_ref(), cause).suggest(name, known.iter().copied())
        })
    };
    let (boundaries, absent): (Vec<_>, Vec<_>) =
        at.iter().map(|name| named("--at", name)).partition(Result::is_ok);
    let absent: Vec<Problem> = absent.into_iter().filter_map(Result::err).collect();
    if boundaries.is_empty() {
        return Err(absent.into());
    }
    monitor.warn(absent);
    let boundaries: Vec<Symbol> = boundaries.into_iter().flatten().collect();
    let with = with.map(|name| named("--with", name)).transpose()?;

    let mut planned = Vec::new();
    for recording in recordings {
        let mut episodes = recording.episodes(&boundaries);
        episodes.retain(|episode| with.is_none_or(|name| episode.has(name)));
        planned.extend(Episode::record_all(&Episode::first_of_each(episodes, first)));
    }
    if planned.is_empty() {
        let problem = Problem::new("--at".as_ref(), "no player has an episode of that kind");
        return Err(problem
            .hint("an episode runs between two boundaries that have the player as their `actor`")
            .into());
    }
    Ok(planned)
}

fn names_in(recordings: &[Recording]) -> BTreeSet<&'static str> {
    let ticks = || recordings.iter().flat_map(|recording| &recording.ticks);
    let events = ticks().flat_map(|tick| &tick.events).map(|event| event.name);
    let verbs = ticks().flat_map(|tick| &tick.actions).map(|action| action.verb);
    events.chain(verbs).map(Symbol::as_str).collect()
}
