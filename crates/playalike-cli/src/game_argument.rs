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
    pub fn named(word: &OsStr) -> Option<Self> {
        match is_game_file(word.as_ref()) {
            true => Some(Self::File(word.into())),
            false => games::called(word.to_str()?)
                .filter(|it| it.spec().is_playable())
                .cloned()
                .map(Self::BuiltIn),
        }
    }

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
        // The parser of the choices words the error.
        let refuse = || {
            PossibleValuesParser::new(choices()).try_map(Err).parse_ref(command, argument, value)
        };
        GameArgument::named(value).map_or_else(refuse, Ok)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(choices()))
    }
}
