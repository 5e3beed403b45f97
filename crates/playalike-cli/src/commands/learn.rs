use std::path::PathBuf;

use playalike::Error;
use playalike::learning::{self, HoldOut, LearnOptions, Modifier, Monitor, Preset, Summary};
use playalike_project::inputs;

use crate::games;
use crate::options::{CheckOptions, Names, SkipBad};

#[derive(clap::Args)]
pub struct Arguments {
    /// The designer's tree in BehaviorTree.CPP's XML, or contexts in a .toml file
    behavior: PathBuf,
    /// Recordings, or folders of them
    #[arg(required = true)]
    recordings: Vec<PathBuf>,
    /// The model's folder. An earlier model there is replaced only once the new one is whole
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    #[arg(long, default_value = "default", ignore_case = true)]
    preset: PresetName,
    /// The modifiers that may be inserted into a tree, separated by commas: delay, ignore-condition, restart-caller, set-preference or suppress
    #[arg(long, value_delimiter = ',', default_value = "all", value_parser = modifiers)]
    modifiers: Vec<&'static [Modifier]>,
    /// Leave out a tree's learned movement: its agents take the game's routes, and pause as they arrive
    #[arg(long)]
    no_movement: bool,
    /// First add to the tree: branches for actions that no leaf performs, and conditions where a modifier mostly fires. Your file is not changed
    #[arg(long)]
    grow: bool,
    /// Set groups of players aside for `score` and `judge`: a number of them, a share such as 25%, or one's name; may be given again
    #[arg(long, value_name = "GROUPS")]
    hold_out: Vec<HoldOut>,
    /// Seeds the networks' initial weights, and the choice of held-out play
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    names: Names,
    #[command(flatten)]
    reading: SkipBad,
    #[command(flatten)]
    checks: CheckOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PresetName {
    /// What predicts and plays best
    Default,
    /// The paper to the letter, as a baseline
    Paper,
}

/// As in `all`, `set-preference` or `SetPreference`.
fn modifiers(name: &str) -> Result<&'static [Modifier], &'static str> {
    let is_named = |it: &&[Modifier]| it[0].name().eq_ignore_ascii_case(&name.replace('-', ""));
    let all = name.eq_ignore_ascii_case("all").then_some(&Modifier::ALL[..]);
    all.or(Modifier::ALL.chunks(1).find(is_named)).ok_or("no modifier has this name; see --help")
}

pub fn run(arguments: Arguments, monitor: &Monitor) -> Result<Summary, Error> {
    let behavior = inputs::behavior(&arguments.behavior)?;
    let recordings = arguments.reading.open(&arguments.recordings, monitor)?;
    let options = LearnOptions {
        output: Some(arguments.output),
        hold_out: arguments.hold_out,
        preset: match arguments.preset {
            PresetName::Default => Preset::Default,
            PresetName::Paper => Preset::Paper,
        },
        modifiers: arguments.modifiers.concat(),
        movement: !arguments.no_movement,
        beside: None,
        grow: arguments.grow,
        seed: arguments.seed,
        checks: arguments.checks.with(arguments.names),
        game: games::of(&recordings),
    };
    Ok(learning::learn(&behavior, recordings, options, monitor)?.summary)
}
