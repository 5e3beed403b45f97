mod check;
mod demo;
mod import;
mod learn;
mod new;
mod quake;
mod run;
mod score;

use crate::console::{Console, Failure, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Do the whole job on embedded data of real players, ending in a report
    #[command(after_help = "Example:\n  playalike demo -o demo/")]
    Demo(demo::Arguments),
    /// Write behaviors and recordings to start from
    #[command(after_help = "Example:\n  playalike new kitchen kitchen/")]
    New(new::Arguments),
    /// Make recordings from a game's own logs
    #[command(
        after_help = "Example:\n  playalike import kitchen keys.csv -o recordings/\n  playalike import quake duel.dm2 --maps baseq2/ -o recordings/"
    )]
    Import(import::Arguments),
    /// Validate trees, contexts, recordings and models, and say what they hold
    #[command(after_help = "Example:\n  playalike check kitchen/tree.xml kitchen/recordings/")]
    Check(check::Arguments),
    /// Adapt a tree or train contexts, and write a model with a report
    #[command(
        after_help = "Example:\n  playalike learn kitchen/tree.xml kitchen/recordings/ -o model/\n  \
            playalike learn kitchen/contexts.toml kitchen/recordings/ -o clone/"
    )]
    Learn(learn::Arguments),
    /// Test a frozen model on players it never saw
    #[command(after_help = "Example:\n  playalike score model/ other-players/")]
    Score(score::Arguments),
    /// Let agents play, and record them
    #[command(
        after_help = "Example:\n  playalike run kitchen model/ --matches 10 --seed 1 -o agents/"
    )]
    Run(run::Arguments),
    /// Watch a Quake II player, play in their place, or run the paper's tests
    #[command(subcommand, after_help = "Example:\n  playalike quake trial")]
    Quake(quake::Command),
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Game {
    /// Two cooks make onion soup, as in Overcooked
    Kitchen,
    /// Quake II deathmatch
    Quake,
}

/// Those that need no other program to be played.
#[derive(Clone, Copy, clap::ValueEnum)]
enum BuiltInGame {
    /// Two cooks make onion soup, as in Overcooked
    Kitchen,
}

impl Command {
    pub fn run(self, console: &Console) -> Result<Outcome, Failure> {
        match self {
            Self::Demo(arguments) => demo::run(&arguments, console),
            Self::New(arguments) => new::run(&arguments),
            Self::Import(arguments) => import::run(&arguments, console),
            Self::Check(arguments) => check::run(&arguments, console),
            Self::Learn(arguments) => learn::run(&arguments, console),
            Self::Score(arguments) => score::run(&arguments, console),
            Self::Quake(command) => command.run(console),
            Self::Run(arguments) => run::run(&arguments, console),
        }
    }
}
