use std::io::{stdin, stdout};

use playalike::Error;
use playalike::learning::Summary;
use serde_json::json;

use crate::game_argument::GameArgument;

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in game, or the game.toml of your own
    game: GameArgument,
}

pub fn run(Arguments { game }: Arguments) -> Result<Summary, Error> {
    playalike_external::serve(&*game.open()?, stdin().lock(), stdout().lock())?;
    Ok(Summary { text: String::new(), json: json!({}) })
}
