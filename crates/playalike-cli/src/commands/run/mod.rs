mod destination;
mod kitchen;
mod quest;

use std::path::{Path, PathBuf};

use playalike::AnyModel;
use playalike_scene::Problem;
use playalike_tree::movement::Ground;

use super::BuiltInGame;
use crate::console::{Console, Failure, Outcome};
use crate::dial_options::DialOptions;
use crate::inputs;
use crate::spelling::Spelling;
use crate::table::counted;

#[derive(clap::Args)]
pub struct Arguments {
    game: BuiltInGame,
    /// A model's folder, or a behavior's file to play it as written
    model: PathBuf,
    /// How many matches to play on each map
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    matches: u16,
    /// The same seed gives the same matches
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// In the kitchen, play on this map alone; may be given again
    #[arg(long, value_name = "NAME")]
    map: Vec<String>,
    /// The folder for the recordings, where they replace the same model's with the same seed
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Also replace another model's matches there. A person's recording is never replaced
    #[arg(long, requires = "output")]
    replace: bool,
    /// In the kitchen, also write the keys, as a table that `import kitchen` reads
    #[arg(long, value_name = "FILE")]
    keys: Option<PathBuf>,
    #[command(flatten)]
    world: quest::Arguments,
    #[command(flatten)]
    spelling: Spelling,
    #[command(flatten)]
    dials: DialOptions,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome, Failure> {
    let model = inputs::model(&arguments.model, console)?;
    let model = arguments.dials.applied_to(&model, &arguments.model)?;
    let kitchen_options =
        [("--map", !arguments.map.is_empty()), ("--keys", arguments.keys.is_some())];
    let (game, foreign) = match arguments.game {
        BuiltInGame::Kitchen => (playalike_kitchen::GAME, arguments.world.given().to_vec()),
        BuiltInGame::Quest => (playalike_quest::GAME, kitchen_options.to_vec()),
    };
    if let Some((option, _)) = foreign.into_iter().find(|&(_, is_given)| is_given) {
        return Err(
            Problem::new(option.as_ref(), format!("this is no option of `run {game}`")).into()
        );
    }
    if let Some(data) = model.trained_on().filter(|data| data.game.as_str() != game) {
        return Err(Problem::new(
            &arguments.model,
            format!("the model learned `{}`, not `{game}`", data.game),
        )
        .into());
    }
    match arguments.game {
        BuiltInGame::Kitchen => kitchen::run(arguments, &model, console),
        BuiltInGame::Quest => quest::run(arguments, &model, console),
    }
}

/// Says that so many recordings were written, and warns of others beside them.
fn wrote(count: usize, folder: &Path, console: &Console) -> Result<String, Problem> {
    let others = inputs::recordings_in(folder)?.len().saturating_sub(count);
    if others > 0 {
        let problem = Problem::new(
            folder,
            format!("it also holds {} from before this run", counted(others, "recording")),
        );
        console.warn([problem.hint("a command that is given the folder reads them all")]);
    }
    Ok(format!("Wrote {} to {}\n", counted(count, "recording"), folder.display()))
}

/// Whether agents move as they learned to on this ground. If that is not for a dial, it says why not.
fn check_movement(model: &AnyModel, file: &Path, ground: Ground, console: &Console) -> bool {
    let Some(model) = model.tree().filter(|model| model.trained_on.is_some()) else { return false };
    let (grounds, dials) = (
        Vec::from_iter(model.gaits.iter().map(|gait| gait.numbers.senses.ground)),
        &model.tuning.dials,
    );
    if dials.movement && dials.humanness > 0.0 && !grounds.contains(&ground) {
        let here = ground.describe();
        let cause = match grounds.first() {
            Some(other) => format!(
                "its movement was learned on {}, and is not used on {here}",
                other.describe()
            ),
            None => "it has no learned movement".into(),
        };
        let problem = Problem::new(file, format!("{cause}, so its agents take the game's routes"));
        console.warn([problem.hint(format!(
            "learn from recordings with controls on {here}, or pass --no-movement"
        ))]);
    }
    model.gait_on(ground).is_some()
}

fn check_contexts(
    model: &AnyModel,
    game: &str,
    routines: &[&str],
    console: &Console,
) -> Result<(), Problem> {
    let AnyModel::Contexts(model) = model else { return Ok(()) };
    let behavior = &model.behavior;
    if model.trained_on.is_none() && !behavior.networks.is_empty() {
        let problem = Problem::new(
            &behavior.file,
            "its networks have learned nothing, so only its scripts play",
        );
        console.warn([problem.hint("name the folder that `playalike learn` wrote")]);
    }
    match behavior.routines().find(|(name, _)| !routines.contains(&name.as_str())) {
        Some((name, context)) => {
            let problem = Problem::at(
                &behavior.file,
                context.line,
                format!("{game} has no routine `{name}`"),
            );
            Err(problem.suggest(name.as_str(), routines.iter().copied()))
        }
        None => Ok(()),
    }
}
