//! The built-in games. Elsewhere in the command and the studio, only the examples in the help name one.

use std::sync::{Arc, LazyLock};

use clap::builder::PossibleValue;
use playalike::Error;
use playalike::learning::{Game, GameSpec, Monitor, RecordingSet, Summary};

/// Each with the word by which users name it.
static GAMES: LazyLock<Vec<(&str, Arc<dyn Game>)>> = LazyLock::new(|| {
    const EMBEDDED: &str = "the maps that are built in are valid";
    vec![
        ("kitchen", Arc::new(playalike_kitchen::KitchenGame::new().expect(EMBEDDED))),
        ("flowers", Arc::new(playalike_flowers::FlowersGame::default())),
        ("quest", Arc::new(playalike_quest::QuestGame::new().expect(EMBEDDED))),
        ("quake", Arc::new(playalike_quake::QuakeGame::default())),
    ]
});

/// The commands that a game adds, if it needs any.
#[derive(clap::Subcommand)]
pub enum GameCommand {
    /// Watch a Quake II player, play in their place, or run the paper's tests
    #[command(subcommand, after_help = "Example:\n  playalike quake trial")]
    Quake(playalike_quake_commands::Command),
}

impl GameCommand {
    pub fn run(&self, monitor: &Monitor) -> Result<Summary, Error> {
        match self {
            Self::Quake(command) => command.run(monitor),
        }
    }
}

pub fn all() -> impl Iterator<Item = &'static Arc<dyn Game>> {
    GAMES.iter().map(|(_, game)| game)
}

pub fn words() -> Vec<&'static str> {
    GAMES.iter().map(|&(word, _)| word).collect()
}

pub fn called(word: &str) -> Option<&'static Arc<dyn Game>> {
    GAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(word)).map(|(_, game)| game)
}

/// The one whose recordings and models have this name.
pub fn named(name: &str) -> Option<&'static dyn Game> {
    all().map(|game| &**game).find(|game| game.spec().name == name)
}

pub fn of(recordings: &RecordingSet) -> Option<&'static dyn Game> {
    named(recordings.game()?.as_str())
}

pub fn choices(is_wanted: fn(&GameSpec) -> bool) -> impl Iterator<Item = PossibleValue> {
    let wanted = GAMES.iter().filter(move |(_, game)| is_wanted(game.spec()));
    wanted.map(|(word, game)| PossibleValue::new(word).help(game.spec().about.clone()))
}
