mod calibrate;
mod check;
mod completions;
mod cut;
mod demo;
mod export;
mod import;
mod judge;
mod learn;
mod new;
mod pseudonym;
mod run;
mod score;
mod serve;
mod studio;
mod tune;

use playalike::Error;
use playalike::learning::{Monitor, Summary};

use crate::games::GameCommand;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Play in a browser, press Learn, and watch agents with your habits
    #[command(
        after_help = "Example:\n  playalike studio\n  playalike studio kitchen/ --port 8000\n  playalike studio my-game/game.toml"
    )]
    Studio(studio::Arguments),
    /// Do the whole job on a built-in game's players, ending in a report
    #[command(
        after_help = "Example:\n  playalike demo -o demo/\n  playalike demo quest -o quest-demo/\n  playalike demo population"
    )]
    Demo(demo::Arguments),
    /// Write files to start from: those of one of our games, or a first tree for your own
    #[command(
        after_help = "Example:\n  playalike new kitchen kitchen/\n  playalike new --from recordings/ my-game/"
    )]
    New(new::Arguments),
    /// Make recordings from a game's own logs
    #[command(
        after_help = "Example:\n  playalike import csv states.csv actions.csv -o recordings/\n  playalike import kitchen keys.csv -o recordings/\n  playalike import quake duel.dm2 --maps baseq2/ -o recordings/"
    )]
    Import(import::Arguments),
    /// Print the pseudonym that `import` gives a player
    #[command(after_help = "Example:\n  playalike pseudonym Alice")]
    Pseudonym(pseudonym::Arguments),
    /// Write recordings as tables, which `import csv` reads back
    #[command(after_help = "Example:\n  playalike export csv recordings/ -o tables/")]
    Export(export::Arguments),
    /// Cut recordings into episodes, such as a player's laps or errands
    #[command(
        after_help = "Example:\n  playalike cut quest/recordings/ --at quest_accepted,quest_turned_in --with attack -o journeys/"
    )]
    Cut(cut::Arguments),
    /// Validate trees, contexts, recordings and models, and say what they hold
    #[command(
        after_help = "Example:\n  playalike check kitchen/tree.xml kitchen/recordings/\n  playalike check --allow-unknown my-tree.xml"
    )]
    Check(check::Arguments),
    /// Adapt a tree or train contexts, and write a model with a report
    #[command(
        after_help = "Example:\n  playalike learn kitchen/tree.xml kitchen/recordings/ -o model/\n  \
            playalike learn kitchen/contexts.toml kitchen/recordings/ -o clone/"
    )]
    Learn(learn::Arguments),
    /// Set a model's dials: how human, how skilled, like whom, and each modifier
    #[command(
        after_help = "Example:\n  playalike tune model/\n  playalike tune model/ --humanness 0.7 --skill 0.9 --off \"Suppress: serve the soup\""
    )]
    Tune(tune::Arguments),
    /// Play a model, and move its dials until its agents win, lose and score as people do
    #[command(after_help = "Example:\n  playalike calibrate flowers model/ flowers/recordings/")]
    Calibrate(calibrate::Arguments),
    /// Measure how well a model predicts players that it never saw
    #[command(after_help = "Example:\n  playalike score model/ other-players/")]
    Score(score::Arguments),
    /// Let agents play, and record them
    #[command(
        after_help = "Example:\n  playalike run kitchen model/ --matches 10 --seed 1 -o agents/\n  playalike run quest model/ --matches 1 --players 200\n  \
            playalike run game.toml model/ -o agents/"
    )]
    Run(run::Arguments),
    /// Test whether agents can be told from people, and name what gives them away
    #[command(
        after_help = "Example:\n  playalike judge --people kitchen/recordings/ --agents agents/ -o judged.html\n  \
            playalike judge --people held-out/ --agents agents/ --training kitchen/recordings/"
    )]
    Judge(judge::Arguments),
    /// Play a game over standard input and output, as the command of a game.toml does
    #[command(
        after_help = "Example:\n  echo '{\"type\":\"reset\",\"map\":\"cramped_room\",\"players\":2,\"seed\":1}' | playalike serve kitchen"
    )]
    Serve(serve::Arguments),
    #[command(flatten)]
    Game(GameCommand),
    /// Print the script with which a shell completes this command
    #[command(
        after_help = "Example:\n  source <(playalike completions bash)\n  playalike completions powershell >> $PROFILE"
    )]
    Completions(completions::Arguments),
}

impl Command {
    pub fn run(self, usage: fn() -> clap::Command, monitor: &Monitor) -> Result<Summary, Error> {
        match self {
            Self::Studio(arguments) => studio::run(arguments, monitor),
            Self::Cut(arguments) => cut::run(arguments, monitor),
            Self::Demo(arguments) => demo::run(arguments, monitor),
            Self::New(arguments) => new::run(arguments, usage, monitor),
            Self::Export(arguments) => export::run(arguments, monitor),
            Self::Completions(arguments) => Ok(completions::run(arguments, usage())),
            Self::Import(arguments) => import::run(arguments, monitor),
            Self::Pseudonym(arguments) => pseudonym::run(arguments),
            Self::Check(arguments) => check::run(arguments, monitor),
            Self::Learn(arguments) => learn::run(arguments, monitor),
            Self::Tune(arguments) => tune::run(arguments, monitor),
            Self::Calibrate(arguments) => calibrate::run(arguments, monitor),
            Self::Score(arguments) => score::run(arguments, monitor),
            Self::Judge(arguments) => judge::run(arguments, monitor),
            Self::Serve(arguments) => serve::run(arguments),
            Self::Game(command) => command.run(monitor),
            Self::Run(arguments) => run::run(arguments, monitor),
        }
    }
}
