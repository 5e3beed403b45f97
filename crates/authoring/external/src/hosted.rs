//! A game that speaks the protocol from within this process, as one that is written in Python does.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use playalike_agent::Error;
use playalike_game::{Game, GameSpec, Match, Setup};
use playalike_scene::Problem;
use serde::de::DeserializeOwned;

use crate::external_match::{ExternalMatch, Link};
use crate::game_file::{self, Rules};
use crate::messages::Request;

/// One running copy of a game. It answers a request's JSON with a reply's.
pub type Instance = Box<dyn FnMut(&str) -> Result<String, Error> + Send>;

/// What a `game.toml` says of a game, besides how to run it.
#[derive(Clone)]
pub struct Description {
    pub(crate) rules: Arc<Rules>,
    pub spec: GameSpec,
}

impl Description {
    /// Messages call the game by `name`. Its user never saw the text, so they name no line.
    pub fn parse(name: &Path, text: &str) -> Result<Self, Problem> {
        let (rules, spec) = game_file::read_text(name, text).map_err(without_line)?;
        Ok(Self { rules: rules.into(), spec })
    }
}

pub struct HostedGame<Start> {
    pub description: Description,
    /// Called once for each match.
    pub start: Start,
}

impl<Start: Fn() -> Result<Instance, Error> + Send + Sync> Game for HostedGame<Start> {
    fn spec(&self) -> &GameSpec {
        &self.description.spec
    }

    fn reset(&self, setup: &Setup) -> Result<Box<dyn Match>, Error> {
        let Description { rules, spec } = &self.description;
        let link =
            Call { instance: (self.start)()?, name: rules.path.clone(), asked: String::new() };
        Ok(Box::new(ExternalMatch::begin(link, (rules, spec), setup)?))
    }
}

struct Call {
    instance: Instance,
    name: PathBuf,
    asked: String,
}

impl Link for Call {
    fn ask<Reply: DeserializeOwned>(
        &mut self,
        request: &Request,
        asked: String,
    ) -> Result<Reply, Error> {
        self.asked = asked;
        let request =
            serde_json::to_string(request).map_err(|error| Error::new(&self.name, error))?;
        let reply = (self.instance)(&request)?;
        parse_reply(&self.name, &reply).map_err(|problem| self.reject(problem))
    }

    fn reject(&mut self, mut problem: Problem) -> Error {
        problem.cause = format!("its scene after {} is wrong: {}", self.asked, problem.cause);
        problem.into()
    }
}

pub(crate) fn parse_reply<Reply: DeserializeOwned>(
    name: &Path,
    reply: &str,
) -> Result<Reply, Problem> {
    serde_json::from_str(reply).map_err(|error| without_line(Problem::in_json(name, 1, &error)))
}

fn without_line(mut problem: Problem) -> Problem {
    problem.line = None;
    problem.cause.truncate(problem.cause.rfind(" (column ").unwrap_or(usize::MAX));
    problem
}
