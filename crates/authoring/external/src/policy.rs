//! Agents in a match whose loop is the game's own, as in reinforcement learning.

use playalike_agent::{Crowd, Model};
use playalike_game::{Input, Setup, hear_feedback, inputs_of};
use playalike_scene::{EntityId, Problem, Random};

use crate::hosted::{Description, parse_reply};
use crate::match_copy::MatchCopy;
use crate::messages::Request;

/// It reads the protocol's replies and gives its requests, but the game calls it, and not the reverse.
pub struct Policy {
    copy: MatchCopy,
    crowd: Crowd,
    inputs: Vec<Input>,
}

impl Policy {
    /// Agents take the places of these `players`, in the match that `reply` says has begun.
    pub fn begin(
        (game, model): (&Description, &Model),
        players: &[EntityId],
        setup: &Setup,
        reply: &str,
    ) -> Result<Self, Problem> {
        let reply = parse_reply(&game.rules.path, reply)?;
        let copy = MatchCopy::begin((&game.rules, &game.spec), setup, reply)?;
        let (mut crowd, mut random) = (Crowd::new(), Random(setup.seed));
        crowd.set_spreads_decisions(false);
        for &player in players {
            let partner = crowd.members().next().filter(|_| game.spec.team.is_some());
            let seed = random.next_word();
            crowd.insert(
                partner.map_or_else(
                    || model.agent(player, seed),
                    |it| it.agent().partner(player, seed),
                ),
            );
        }
        Ok(Self { copy, crowd, inputs: Vec::new() })
    }

    pub fn decide(&mut self) -> Request {
        self.crowd.tick(&self.copy.level, &self.copy.scene, self.copy.rules.interval);
        self.inputs = inputs_of(&self.crowd);
        self.copy.request(&self.inputs)
    }

    /// Takes in the reply to the last request.
    pub fn observe(&mut self, reply: &str) -> Result<(), Problem> {
        let reply = parse_reply(&self.copy.rules.path, reply)?;
        hear_feedback(&mut self.crowd, self.copy.take_in_step(&self.inputs, reply)?.feedback);
        Ok(())
    }
}
