use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use playalike_privacy::Pseudonyms;
use playalike_quake::demo::is_demo;
use playalike_quake::map::Atlas;
use playalike_quake::record::{self, Imported};
use playalike_scene::Problem;
use rayon::prelude::*;
use serde_json::json;

use super::Arguments;
use crate::console::{Console, Failure, Outcome};
use crate::inputs;
use crate::table::{counted, duration};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "For Quake II")]
pub struct Options {
    /// A folder with the demos' maps, loose or in .pak files. It may be given more than once
    #[arg(long, value_name = "DIR")]
    maps: Vec<PathBuf>,
    /// Take only this player, by nickname or pseudonym. It may be given more than once
    #[arg(long, value_name = "NAME")]
    player: Vec<String>,
}

impl Options {
    pub fn refuse_any(&self) -> Result<(), Problem> {
        let problem = || Problem::new("--maps, --player".as_ref(), "these are for Quake II alone");
        (*self == Self::default()).then_some(()).ok_or_else(problem)
    }
}

pub fn run(
    arguments: &Arguments,
    pseudonyms: Option<&Pseudonyms>,
    console: &Console,
) -> Result<Outcome, Failure> {
    let Options { maps, player } = &arguments.quake;
    let demos = inputs::files_among(&arguments.files, demos_in)?;
    // A demo lies in a `demos` folder beside `maps`, or has come with its map.
    let beside = demos.iter().flat_map(std::path::absolute).flat_map(|demo| {
        let is_shelved = demo.parent().is_some_and(|folder| folder.ends_with("demos"));
        demo.ancestors().nth(1 + usize::from(is_shelved)).map(PathBuf::from)
    });
    let atlas = Atlas::new(
        [
            inputs::existing(maps)?,
            Vec::from_iter(beside.collect::<BTreeSet<_>>()),
            Atlas::usual_folders(),
        ]
        .concat(),
        "--maps",
    );
    let options =
        record::Options { atlas: &atlas, players: player, pseudonyms, source: arguments.source() };
    let results: Vec<_> = console.progress("Reading demos", demos.len(), |progress| {
        demos
            .par_iter()
            .map(|demo| record::import(demo, &options))
            .inspect(|_| progress())
            .collect()
    });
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
            console.warn([Problem::new(
                demo,
                "it is a copy of another of these demos, and is left out",
            )]);
            continue;
        }
        console.warn(warnings);
        console.warn(
            (found.is_empty() && player.is_empty())
                .then(|| Problem::new(demo, "nobody plays in it, outside warm-up and spectating")),
        );
        (frames, kills) = (frames + summary.frames, kills + summary.kills);
        recordings.extend(found);
    }
    let mut outcome = arguments.write(&recordings, Vec::new())?;
    let seconds = recordings.iter().fold(0.0, |sum, recording| sum + recording.duration().0);
    outcome.text += &format!(
        " over {}, from {} with {}\n",
        duration(seconds),
        counted(frames, "frame"),
        counted(kills, "kill")
    );
    let players: BTreeSet<&str> =
        recordings.iter().map(|recording| &*recording.header.players[0].name).collect();
    [outcome.json["frames"], outcome.json["kills"], outcome.json["players"]] =
        [json!(frames), json!(kills), json!(players)];
    Ok(outcome)
}

fn demos_in(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    let demos = inputs::listing(folder, is_demo)?;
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
            let problem = Problem::new(
                "--player".as_ref(),
                format!("no demo is seen through the eyes of `{stranger}`"),
            );
            Err(problem.suggest(stranger, nicknames().map(String::as_str)))
        }
        None => Ok(()),
    }
}
