//! Recordings from demos.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use playalike_agent::Error;
use playalike_game::LogImport;
use playalike_output::listing::{existing_folders, files_among, files_in};
use playalike_output::table::{counted, duration, listed};
use playalike_output::{Monitor, Summary};
use playalike_scene::recording::Recording;
use playalike_scene::{Problem, text};
use rayon::prelude::*;
use serde_json::json;

use crate::demo::{self, is_demo};
use crate::map::MapCache;
use crate::record::{self, Imported};

pub fn demos(logs: &LogImport<'_>) -> Result<(Vec<Recording>, Summary), Error> {
    let &LogImport { files, source, pseudonyms, maps, players, monitor } = logs;
    let demos = files_among(files, demos_in)?;
    // A demo lies in a `demos` folder beside `maps`, or has come with its map.
    let beside = demos.iter().flat_map(std::path::absolute).flat_map(|demo| {
        let is_shelved = demo.parent().is_some_and(|folder| folder.ends_with("demos"));
        demo.ancestors().nth(1 + usize::from(is_shelved)).map(PathBuf::from)
    });
    let beside = Vec::from_iter(beside.collect::<BTreeSet<_>>());
    let map_cache = MapCache::new(
        [existing_folders(maps)?, beside, MapCache::usual_folders()].concat(),
        "--maps",
    );
    let options = record::Options { map_cache: &map_cache, players, pseudonyms, source };
    let results: Vec<_> = monitor.progress("Reading demos", demos.len(), |progress| {
        let imports = demos.par_iter().map(|demo| record::import(demo, &options));
        imports.inspect(|_| progress()).collect()
    })?;
    let problems: Vec<Problem> =
        results.iter().filter_map(|result| result.as_ref().err().cloned()).collect();
    if !problems.is_empty() {
        return Err(problems.into());
    }
    let imported: Vec<Imported> = results.into_iter().flatten().collect();
    refuse_strangers(&options, &imported)?;
    let (mut recordings, mut frames, mut kills) = (Vec::new(), 0, 0);
    let mut checksums = BTreeSet::new();
    for (demo, Imported { checksum, summary, recordings: found, warnings, .. }) in
        demos.iter().zip(imported)
    {
        if !checksums.insert(checksum) {
            let cause = "it is a copy of another of these demos, and is left out";
            monitor.warn([Problem::new(demo, cause)]);
            continue;
        }
        monitor.warn(warnings);
        monitor.warn(
            (found.is_empty() && players.is_empty())
                .then(|| Problem::new(demo, "nobody plays in it, outside warm-up and spectating")),
        );
        (frames, kills) = (frames + summary.frames, kills + summary.kills);
        recordings.extend(found);
    }
    let seconds = recordings.iter().fold(0.0, |sum, recording| sum + recording.duration().0);
    let source = format!("{} with {}", counted(frames, "frame"), counted(kills, "kill"));
    let text = format!(" over {}, from {source}\n", duration(seconds));
    let players: BTreeSet<&str> =
        recordings.iter().map(|recording| &*recording.header.players[0].name).collect();
    let json = json!({ "frames": frames, "kills": kills, "players": players });
    Ok((recordings, Summary { text, json }))
}

fn demos_in(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    let demos = files_in(folder, is_demo)?;
    let problem = || {
        Problem::new(folder, "no demo lies directly in this folder")
            .hint("a demo's name ends in .dm2 or .mvd2, and perhaps .gz")
    };
    Some(demos).filter(|demos| !demos.is_empty()).ok_or_else(problem)
}

fn refuse_strangers(options: &record::Options<'_>, imported: &[Imported]) -> Result<(), Problem> {
    let nicknames = || imported.iter().flat_map(|demo| &demo.players);
    match options.players.iter().find(|asked| !nicknames().any(|name| options.means(asked, name))) {
        Some(stranger) => {
            let cause = format!("no demo is seen through the eyes of `{stranger}`");
            let problem = Problem::new("--player".as_ref(), cause);
            Err(problem.suggest(stranger, nicknames().map(String::as_str)))
        }
        None => Ok(()),
    }
}

pub fn describe(file: &Path, monitor: &Monitor) -> Result<Summary, Problem> {
    let mut summary = demo::DemoSummary::default();
    monitor.warn(demo::play(file, text::open(file)?, |frame| summary.add(frame))?);
    let demo::DemoSummary { maps, frames, kills, frames_alive } = &summary;
    let text = format!(
        "{}: a Quake II demo of {} and {}\n  maps: {}\n  seen through the eyes of {}, alive for {} in all\n",
        file.display(),
        counted(*frames, "frame"),
        counted(*kills, "kill"),
        listed(&maps.iter().map(String::as_str).collect::<Vec<_>>()),
        counted(frames_alive.len(), "player"),
        duration(summary.seconds_alive()),
    );
    let json = json!({
        "file": file.to_string_lossy(),
        "maps": maps,
        "frames": frames,
        "kills": kills,
        "players": frames_alive.len(),
        "seconds_alive": summary.seconds_alive(),
    });
    Ok(Summary { text, json })
}
