use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use playalike::learning::{Game, HoldOut, InduceOptions, Monitor, Summary};
use playalike::{Error, Source};
use playalike_output::files;
use playalike_output::table::listed;
use playalike_project::{first_tree, starting_files};
use serde_json::json;

use crate::games;
use crate::options::{CheckOptions, Names};

#[derive(clap::Args)]
#[command(
    override_usage = format!("playalike new <{}> <DIR>\n       playalike new --from <RECORDINGS> [DIR]", games::words().join("|"))
)]
pub struct Arguments {
    /// One of the games that come with Playalike, unless --from is given, and then the folder to write into. No file in it is overwritten
    #[arg(value_name = "GAME, DIR", num_args = 0..=2)]
    words: Vec<PathBuf>,
    /// Induce a tree from a recording of your own game, or a folder of them. It may be given more than once
    #[arg(long, value_name = "RECORDINGS")]
    from: Vec<PathBuf>,
    /// The folder, in place of DIR
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// With --from: keep these groups of players out of the tree, as `learn --hold-out` keeps them out of the model
    #[arg(long, value_name = "GROUPS", requires = "from")]
    hold_out: Vec<HoldOut>,
    /// Seeds the choice of held-out groups
    #[arg(long, default_value_t = 1, requires = "hold_out")]
    seed: u64,
    #[command(flatten)]
    checks: CheckOptions,
}

pub fn run(
    Arguments { words, from, output, hold_out, seed, checks }: Arguments,
    usage: fn() -> clap::Command,
    monitor: &Monitor,
) -> Result<Summary, Error> {
    let wrong_usage = |message: &str| -> ! {
        let mut command = usage();
        command.build();
        let mut own = command.find_subcommand("new").cloned().unwrap_or(command);
        own.error(ErrorKind::InvalidValue, message).exit()
    };
    let options = InduceOptions { checks: checks.with(Names::default()), hold_out, seed };
    match (&Vec::from_iter(words.iter().chain(&output))[..], from.is_empty()) {
        ([], false) => first_tree::write(&from, "".as_ref(), options, monitor),
        ([folder], false) => first_tree::write(&from, folder, options, monitor),
        ([game, folder], true) => match games::called(&game.to_string_lossy()) {
            Some(game) => write_project(&**game, folder),
            None => wrong_usage(&format!(
                "the games are {}; for your own, give --from",
                listed(&games::words())
            )),
        },
        _ => wrong_usage("give a game and a folder, or --from with at most a folder"),
    }
}

fn write_project(game: &dyn Game, folder: &Path) -> Result<Summary, Error> {
    let (spec, samples, recordings) =
        (game.spec(), game.sample_recordings()?, folder.join("recordings"));
    let planned = [
        starting_files::plan_samples(spec, &samples, &recordings)?,
        starting_files::plan(spec, folder)?,
    ];
    let names = Vec::from_iter(spec.starting_files.iter().map(|&(name, _)| name));
    let players = match samples.iter().flat_map(|it| &it.header.players).next() {
        Some(player) if player.source == Source::Person => " and recordings of real players",
        Some(_) => " and recordings of synthetic players",
        None => "",
    };
    let (folder_name, recordings) = (folder.display(), recordings.display());
    let mut text = format!("Wrote {}{players} to {folder_name}\n", listed(&names));
    text.extend(spec.record_command.map(|command| format!("Next: {command} -o {recordings}\n")));
    text.extend(names.first().map(|behavior| {
        let (behavior, model) = (folder.join(behavior), folder.join("model"));
        let behavior = behavior.display();
        let model = model.display();
        format!("To learn: playalike learn {behavior} {recordings} -o {model}\n")
    }));
    text.extend(spec.is_playable().then(|| format!("To play: playalike studio {folder_name}\n")));
    let planned = planned.concat();
    files::add(&planned)?;
    let paths = Vec::from_iter(planned.iter().map(|(path, _)| path.to_string_lossy()));
    Ok(Summary { text, json: json!({ "files": paths }) })
}
