//! A match of a game that speaks the protocol.

use std::sync::Arc;

use playalike_agent::Error;
use playalike_game::{GameSpec, Input, Match, Seat, Setup, Step};
use playalike_scene::{EntityId, Level, Problem, Scene, Seconds};
use serde::de::DeserializeOwned;

use crate::game_file::Rules;
use crate::match_copy::MatchCopy;
use crate::messages::Request;

/// The way to one running copy of a game.
pub trait Link: Send {
    /// `asked` is the request as an error names it.
    fn ask<Reply: DeserializeOwned>(
        &mut self,
        request: &Request,
        asked: String,
    ) -> Result<Reply, Error>;

    /// Ends the game for what is wrong with its last reply.
    fn reject(&mut self, problem: Problem) -> Error;
}

pub struct ExternalMatch<L> {
    link: L,
    copy: MatchCopy,
}

impl<L: Link> ExternalMatch<L> {
    pub fn begin(
        mut link: L,
        (rules, spec): (&Arc<Rules>, &GameSpec),
        setup: &Setup,
    ) -> Result<Self, Error> {
        let map = spec.maps[setup.map % spec.maps.len()];
        let (seed, long_seed) = ((setup.seed >> 33) as u32, Some(setup.seed.to_string()));
        let request = Request::Reset { map, players: spec.players, seed, long_seed };
        let reply = link.ask(&request, format!("the reset of `{map}` with the seed {seed}"))?;
        let copy = MatchCopy::begin((rules, spec), setup, reply)
            .map_err(|problem| link.reject(problem))?;
        Ok(Self { link, copy })
    }
}

impl<L: Link> Match for ExternalMatch<L> {
    fn level(&self) -> &Level {
        &self.copy.level
    }

    fn scene(&self) -> &Scene {
        &self.copy.scene
    }

    fn interval(&self) -> Seconds {
        self.copy.rules.interval
    }

    fn join(&mut self) -> Option<Seat> {
        self.copy.join()
    }

    fn leave(&mut self, player: EntityId) {
        self.copy.leave(player);
    }

    fn step(&mut self, inputs: &[Input]) -> Result<Step, Error> {
        let request = self.copy.request(inputs);
        let asked = format!("the step to {} s on `{}`", self.copy.time().0, self.copy.level.map);
        let reply = self.link.ask(&request, asked)?;
        self.copy.take_in_step(inputs, reply).map_err(|problem| self.link.reject(problem))
    }

    fn is_over(&self) -> bool {
        self.copy.is_over
    }

    fn display(&self, player: Option<EntityId>) -> serde_json::Value {
        self.copy.display(player)
    }

    fn outcomes(&self) -> Vec<Vec<f64>> {
        self.copy.outcomes()
    }
}
