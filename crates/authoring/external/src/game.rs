use std::path::Path;
use std::sync::Arc;

use playalike_agent::Error;
use playalike_game::{Game, GameSpec, Match, Setup};
use playalike_scene::Problem;

use crate::connection::Connection;
use crate::external_match::ExternalMatch;
use crate::game_file::{self, GameFile, Rules};
use crate::pool::{Loan, Pool};

/// The game that a `game.toml` describes. Each match under way has a process of its own.
pub struct ExternalGame {
    file: Arc<GameFile>,
    rules: Arc<Rules>,
    spec: GameSpec,
    pool: Pool,
}

impl ExternalGame {
    /// Only reads the file. Its command first runs when a match starts.
    pub fn open(path: &Path) -> Result<Self, Problem> {
        let (file, rules, spec) = game_file::read(path)?;
        Ok(Self { file: file.into(), rules: rules.into(), spec, pool: Pool::default() })
    }

    /// Its matches then have so many players, whatever the file says.
    pub fn set_players(&mut self, players: usize) {
        self.spec.players = players;
    }

    fn begin(&self, connection: Connection, setup: &Setup) -> Result<Box<dyn Match>, Error> {
        let pool = (!self.file.restarts).then(|| self.pool.clone());
        Ok(Box::new(ExternalMatch::begin(
            Loan::new(connection, pool),
            (&self.rules, &self.spec),
            setup,
        )?))
    }
}

impl Game for ExternalGame {
    fn spec(&self) -> &GameSpec {
        &self.spec
    }

    fn reset(&self, setup: &Setup) -> Result<Box<dyn Match>, Error> {
        // A game may end with its match. A fault that is not of that sort shows in a new process too.
        match self.pool.take().map(|used| self.begin(used, setup)) {
            Some(Ok(begun)) => Ok(begun),
            _ => self.begin(Connection::start(self.file.clone())?, setup),
        }
    }
}
