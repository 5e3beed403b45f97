mod from_recordings;

use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{CommandFactory, ValueEnum};
use playalike_context::CONTEXTS_FILE;
use playalike_kitchen as kitchen;
use playalike_learn::with_palette;
use playalike_quest as quest;
use playalike_scene::Problem;
use playalike_scene::recording::{Recording, Source};
use playalike_tree::Tree;
use serde_json::json;

use crate::console::{Console, Failure, Outcome};
use crate::files::{self, Planned};
use crate::study::journeys;
use crate::vetting::Vetting;

#[derive(Clone, Copy, ValueEnum)]
enum Game {
    Kitchen,
    Quest,
    Quake,
}

#[derive(clap::Args)]
#[command(
    override_usage = "playalike new <kitchen|quest|quake> <DIR>\n       playalike new --from <RECORDINGS> [DIR]"
)]
pub struct Arguments {
    /// One of the games that come with Playalike, unless --from is given, and then the folder to write into. No file in it is overwritten
    #[arg(value_name = "GAME, DIR", num_args = 0..=2)]
    words: Vec<PathBuf>,
    /// Start from a recording of your own game, or a folder of them. It may be given more than once
    #[arg(long, value_name = "RECORDINGS")]
    from: Vec<PathBuf>,
    /// The folder, in place of DIR
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    vetting: Vetting,
}

pub fn run(
    Arguments { words, from, output, vetting }: &Arguments,
    console: &Console,
) -> Result<Outcome, Failure> {
    let wrong_usage = |message: &str| -> ! {
        let mut command = crate::Arguments::command();
        command.build();
        command
            .find_subcommand("new")
            .cloned()
            .unwrap_or(command)
            .error(ErrorKind::InvalidValue, message)
            .exit()
    };
    let (planned, text) = match (&Vec::from_iter(words.iter().chain(output))[..], from.is_empty()) {
        ([], false) => from_recordings::plan(from, "".as_ref(), *vetting, console)?,
        ([folder], false) => from_recordings::plan(from, folder, *vetting, console)?,
        ([game, folder], true) => match Game::from_str(&game.to_string_lossy(), true) {
            Ok(Game::Kitchen) => plan_kitchen(folder)?,
            Ok(Game::Quest) => plan_quest(folder)?,
            Ok(Game::Quake) => plan_quake(folder),
            Err(_) => {
                wrong_usage("the games are kitchen, quest and quake; for your own, give --from")
            }
        },
        _ => wrong_usage("give a game and a folder, or --from with at most a folder"),
    };
    files::add(&planned)?;
    let paths: Vec<_> = planned.iter().map(|(path, _)| path.to_string_lossy()).collect();
    Ok(Outcome { text, json: json!({ "files": paths }) })
}

fn plan_quake(folder: &Path) -> (Vec<Planned>, String) {
    let file = folder.join(CONTEXTS_FILE);
    let text = format!(
        "Wrote the paper's contexts to {0}\nNext: playalike quake record -o mine/\nThen: playalike learn {0} mine/ -o me/\n",
        file.display()
    );
    (vec![(file, playalike_quake::CONTEXTS.into())], text)
}

fn plan_trees(folder: &Path, trees: &[(&str, &str)]) -> Result<Vec<Planned>, Failure> {
    let plan = |&(name, text): &(&str, &str)| {
        Ok((
            folder.join(name),
            with_palette(&Tree::read(name.as_ref(), text.as_bytes(), &[])?).into(),
        ))
    };
    trees.iter().map(plan).collect()
}

pub fn kitchen_behaviors(folder: &Path) -> Result<Vec<Planned>, Failure> {
    let contexts = (folder.join(CONTEXTS_FILE), kitchen::CONTEXTS.into());
    Ok([plan_trees(folder, &kitchen::TREES)?, vec![contexts]].concat())
}

pub fn quest_world_and_trees(folder: &Path) -> Result<Vec<Planned>, Failure> {
    let world = (folder.join(quest::WORLD_FILE), quest::WORLD.into());
    Ok([plan_trees(folder, &quest::TREES)?, vec![world]].concat())
}

fn plan_quest(folder: &Path) -> Result<(Vec<Planned>, String), Failure> {
    let recordings = folder.join("recordings");
    let session = journeys::synthetic_session(quest::Map::shipped()?.into(), 1);
    let text = format!(
        "Wrote a world, three trees, and a recording of synthetic players to {0}\nNext: playalike studio {0}\n  or: playalike learn {1} {2} -o {3}\n",
        folder.display(),
        folder.join("tree.xml").display(),
        recordings.display(),
        folder.join("model").display(),
    );
    Ok((
        [quest_world_and_trees(folder)?, files::plan_recordings(&recordings, &[session])?].concat(),
        text,
    ))
}

/// The files, and what to say of them.
fn plan_kitchen(folder: &Path) -> Result<(Vec<Planned>, String), Failure> {
    let recordings = folder.join("recordings");
    let mut planned = plan_embedded(&recordings, &embedded_recordings()?)?;
    planned.extend(kitchen_behaviors(folder)?);
    let learn = |behavior, model| {
        format!(
            "playalike learn {} {} -o {}",
            folder.join(behavior).display(),
            recordings.display(),
            folder.join(model).display()
        )
    };
    let text = format!(
        "Wrote two trees, a file of contexts, and recordings of real players to {}\nNext: {}\n  or: {}\n",
        folder.display(),
        learn("tree.xml", "model"),
        learn(CONTEXTS_FILE, "clone"),
    );
    Ok((planned, text))
}

pub fn embedded_recordings() -> Result<Vec<Recording>, Problem> {
    Ok(kitchen::embedded_trials()?.iter().map(|trial| trial.record(Source::Person)).collect())
}

/// The embedded recordings go nowhere without their credit and licence.
pub fn plan_embedded(folder: &Path, recordings: &[Recording]) -> Result<Vec<Planned>, Problem> {
    let mut planned = files::plan_recordings(folder, recordings)?;
    planned.push((
        folder.join("NOTICE.txt"),
        format!("{}.\n\n{}", kitchen::CREDIT, kitchen::DATA_LICENSE).into(),
    ));
    Ok(planned)
}
