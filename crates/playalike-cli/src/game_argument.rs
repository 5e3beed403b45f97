//! A game to play, as any command takes it: a built-in one's word, or the path of a `game.toml`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser, ValueParserFactory};
use playalike::Error;
use playalike::learning::{Game, GameSpec};
use playalike_external::{ExternalGame, GAME_FILE};

use crate::games;

/// As the type of a field, it brings its own parser.
#[derive(Clone)]
pub enum GameArgument {
    BuiltIn(Arc<dyn Game>),
    File(PathBuf),
}

impl GameArgument {
    /// A game's processes end when the last of its matches and the game itself are dropped.
    pub fn open(&self) -> Result<Arc<dyn Game>, Error> {
        self.open_for(None)
    }

    /// For matches of so many players, if not of the game's usual number.
    pub fn open_for(&self, players: Option<usize>) -> Result<Arc<dyn Game>, Error> {
        match self {
            Self::BuiltIn(game) => Ok(game.clone()),
            Self::File(file) => {
                let mut game = ExternalGame::open(file)?;
                players.into_iter().for_each(|players| game.set_players(players));
                Ok(Arc::new(game))
            }
        }
    }
}

/// A folder never stands for the file in it: only a file that the user names may run a command.
pub fn is_game_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

#[derive(Clone)]
pub struct GameParser;

impl ValueParserFactory for GameArgument {
    type Parser = GameParser;

    fn value_parser() -> GameParser {
        GameParser
    }
}

fn choices() -> impl Iterator<Item = PossibleValue> {
    let own = PossibleValue::new(GAME_FILE)
        .help("Your own game: the path of a file that names its command");
    games::choices(GameSpec::is_playable).chain([own])
}

impl TypedValueParser for GameParser {
    type Value = GameArgument;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<GameArgument, clap::Error> {
        if is_game_file(value.as_ref()) {
            return Ok(GameArgument::File(value.into()));
        }
        let built_in =
            |word: String| games::called(&word).cloned().map(GameArgument::BuiltIn).ok_or(word);
        PossibleValuesParser::new(choices()).try_map(built_in).parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(choices()))
    }
}
