use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use playalike_scene::recording::{Episode, Recording};
use playalike_scene::{Problem, Symbol};
use serde_json::json;

use crate::console::{Console, Failure, Outcome};
use crate::files;
use crate::shelf::{Shelf, Tolerance};
use crate::table::counted;

#[derive(clap::Args)]
pub struct Arguments {
    /// Recordings, or folders of them
    #[arg(required = true)]
    recordings: Vec<PathBuf>,
    /// The events or verbs, separated by commas, at which one episode of a player ends and the next begins
    #[arg(long, required = true, value_name = "NAMES", value_delimiter = ',')]
    at: Vec<String>,
    /// Keep only the episodes in which the player has this event or verb
    #[arg(long, value_name = "NAME")]
    with: Option<String>,
    /// Keep only so many of each player's in each recording
    #[arg(long, value_name = "N")]
    first: Option<NonZeroUsize>,
    /// The folder for a recording of each episode. No file in it is overwritten
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    tolerance: Tolerance,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome, Failure> {
    let shelf = Shelf::open_whole(&arguments.recordings, arguments.tolerance, console)?;
    let (skipped, recordings) = (shelf.skipped, shelf.of_one_game()?.into_recordings());
    let known = names_in(&recordings);
    let named = |option: &str, name: &String| {
        let name = name.trim();
        known.contains(name).then(|| Symbol::new(name)).ok_or_else(|| {
            Problem::new(
                option.as_ref(),
                format!("no event or action in the recordings is called `{name}`"),
            )
            .suggest(name, known.iter().copied())
        })
    };
    let (boundaries, absent): (Vec<_>, Vec<_>) =
        arguments.at.iter().map(|name| named("--at", name)).partition(Result::is_ok);
    let absent: Vec<Problem> = absent.into_iter().filter_map(Result::err).collect();
    if boundaries.is_empty() {
        return Err(absent.into());
    }
    console.warn(absent);
    let boundaries: Vec<Symbol> = boundaries.into_iter().flatten().collect();
    let with = arguments.with.as_ref().map(|name| named("--with", name)).transpose()?;

    let mut planned = Vec::new();
    for recording in &recordings {
        let mut episodes = recording.episodes(&boundaries);
        episodes.retain(|episode| with.is_none_or(|name| episode.has(name)));
        let episodes =
            Episode::first_of_each(episodes, arguments.first.map_or(usize::MAX, NonZeroUsize::get));
        planned.extend(Episode::record_all(&episodes));
    }
    let actions: usize = planned.iter().map(Recording::action_count).sum();
    if planned.is_empty() {
        let problem = Problem::new("--at".as_ref(), "no player has an episode of that kind");
        return Err(problem
            .hint("an episode runs between two boundaries that have the player as their `actor`")
            .into());
    }
    files::add(&files::plan_recordings(&arguments.output, &planned)?)?;
    Ok(Outcome {
        text: format!(
            "Wrote {} with {} to {}\n",
            counted(planned.len(), "episode"),
            counted(actions, "action"),
            arguments.output.display()
        ),
        json: json!({ "episodes": planned.len(), "actions": actions }),
    }
    .skipping(skipped))
}

fn names_in(recordings: &[Recording]) -> BTreeSet<&'static str> {
    let ticks = || recordings.iter().flat_map(|recording| &recording.ticks);
    let events = ticks().flat_map(|tick| &tick.events).map(|event| event.name);
    events
        .chain(ticks().flat_map(|tick| &tick.actions).map(|action| action.verb))
        .map(Symbol::as_str)
        .collect()
}
