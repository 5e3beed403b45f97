pub mod contexts;
pub mod hold_out;
mod movement;
mod tree;

use std::path::{Path, PathBuf};

use playalike::AnyModel;
use playalike_learn::Options;
use playalike_scene::Problem;
use playalike_tree::Preset;
use playalike_tree::modifiers::Modifier;

use crate::console::{Console, Failure, Outcome};
use crate::inputs;
use crate::model_folder::{self, REPORT_FILE};
use crate::shelf::{Shelf, Tolerance};
use crate::spelling::Spelling;
use crate::vetting::Vetting;
use hold_out::HoldOut;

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
    /// The modifiers that may be inserted into a tree, separated by commas
    #[arg(long, value_delimiter = ',', default_value = "all", ignore_case = true)]
    modifiers: Vec<ModifierName>,
    /// Leave out a tree's learned movement: its agents take the game's routes, and pause as they arrive
    #[arg(long)]
    no_movement: bool,
    /// Set groups of players aside for `score` and `judge`: a number of them, a share such as 25%, or one's name; may be given again
    #[arg(long, value_name = "GROUPS", value_parser = HoldOut::parse)]
    hold_out: Vec<HoldOut>,
    /// Draws the networks' first weights, and the play that is held out
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    spelling: Spelling,
    #[command(flatten)]
    tolerance: Tolerance,
    #[command(flatten)]
    vetting: Vetting,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PresetName {
    /// What predicts and plays best
    Default,
    /// The paper to the letter, as a baseline
    Paper,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum ModifierName {
    All,
    Delay,
    #[value(alias = "IgnoreCondition")]
    IgnoreCondition,
    #[value(alias = "RestartCaller")]
    RestartCaller,
    #[value(alias = "SetPreference")]
    SetPreference,
    Suppress,
}

impl Arguments {
    /// The defaults. A short take lacks many names, so none that it lacks is an error.
    pub fn for_studio(behavior: &Path, recordings: Vec<PathBuf>, output: &Path) -> Self {
        Self {
            behavior: behavior.into(),
            recordings,
            output: output.into(),
            preset: PresetName::Default,
            modifiers: vec![ModifierName::All],
            no_movement: false,
            hold_out: Vec::new(),
            seed: 1,
            spelling: Spelling::LENIENT,
            tolerance: Tolerance::default(),
            vetting: Vetting::default(),
        }
    }

    fn options(&self) -> Options {
        let named = self.modifiers.iter().flat_map(|name| match name {
            ModifierName::All => &Modifier::ALL[..],
            ModifierName::Delay => &[Modifier::Delay],
            ModifierName::IgnoreCondition => &[Modifier::IgnoreCondition],
            ModifierName::RestartCaller => &[Modifier::RestartCaller],
            ModifierName::SetPreference => &[Modifier::SetPreference],
            ModifierName::Suppress => &[Modifier::Suppress],
        });
        Options { preset: self.preset(), modifiers: named.copied().collect() }
    }

    fn preset(&self) -> Preset {
        match self.preset {
            PresetName::Default => Preset::Default,
            PresetName::Paper => Preset::Paper,
        }
    }
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome, Failure> {
    let output = &arguments.output;
    let behavior = inputs::behavior(&arguments.behavior)?;
    let tree_options = [
        ("--modifiers", arguments.modifiers != [ModifierName::All]),
        ("--no-movement", arguments.no_movement),
    ];
    if let (AnyModel::Contexts(_), Some((option, _))) =
        (&behavior, tree_options.iter().find(|(_, is_given)| *is_given))
    {
        return Err(Problem::new(
            option.as_ref(),
            "only a tree has this option, and this is a file of contexts",
        )
        .into());
    }
    model_folder::check_place(output)?;
    let mut recordings =
        Shelf::open(&arguments.recordings, arguments.tolerance, console)?.of_one_game()?;
    arguments.spelling.check_against(&behavior, &recordings, console)?;
    model_folder::check_game(output, &recordings)?;
    arguments.vetting.remove_personal_text(&mut recordings, Some(&behavior), console)?;
    arguments.vetting.apply(&mut recordings, Some(&behavior), console)?;
    let held_out = hold_out::choose(&arguments.hold_out, &recordings.groups(), arguments.seed)?;
    recordings.keep_players(|player| !held_out.contains(player.group()));
    let mut outcome = match &behavior {
        AnyModel::Tree(model) => {
            tree::run(arguments, &model.tree, &recordings, &held_out, console)?
        }
        AnyModel::Contexts(model) => {
            contexts::run(arguments, &model.behavior, &recordings, &held_out, console)?
        }
    };
    outcome.json["held_out"] = serde_json::json!(held_out);
    outcome.text.extend(hold_out::tell_of_held_out(&held_out).map(|sentence| sentence + "\n"));
    outcome.text += &format!(
        "Wrote the model to {}. Its report is {}\n",
        output.display(),
        output.join(REPORT_FILE).display()
    );
    let outcome = outcome.skipping(recordings.skipped);
    free_meanwhile(recordings);
    Ok(outcome)
}

/// Freeing many small things takes a twentieth of a run, and a process that ends need not wait for it.
fn free_meanwhile(spent: impl Send + 'static) {
    rayon::spawn(|| drop(spent));
}
