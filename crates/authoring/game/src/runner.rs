use playalike_agent::{Agent, Crowd, Error, Member, Model};
use playalike_scene::recording::{Event, Header, Outcomes, Player, Recording, Tick};
use playalike_scene::{Attributes, EntityId, Scene, Seconds, Symbol, Value};

use crate::{Feedback, Game, GameSpec, Input, Match, Setup};

/// A match and the agents in it.
pub struct Runner {
    pub match_: Box<dyn Match>,
    /// The scene as the recorded ticks leave it: the one in which the last of them began.
    pub recorded: Scene,
    pub counts: ScriptCounts,
    /// Its agents decide on every tick, unless it is set to spread their decisions.
    pub crowd: Crowd,
    game: Symbol,
    speed: f32,
    outcome_names: Vec<Symbol>,
    ticks: usize,
}

/// How much agents played, and how much of that under a script.
#[derive(Clone, Copy, Debug, Default)]
pub struct ScriptCounts {
    pub ticks: usize,
    pub actions: usize,
    pub scripted_ticks: usize,
    pub scripted_actions: usize,
}

/// What a crowd's members want in this tick.
pub fn inputs_of(crowd: &Crowd) -> Vec<Input> {
    let input = |member: &Member| Input {
        entity: member.agent().entity(),
        intent: *member.intent(),
        controls: member.agent().controls().collect(),
    };
    crowd.members().map(input).collect()
}

/// Tells them what came of it.
pub fn hear_feedback(crowd: &mut Crowd, feedback: Vec<Feedback>) {
    let mut feedback = feedback.into_iter();
    for member in crowd.members_mut() {
        let feedback = feedback.next().unwrap_or_default();
        member.report(feedback.outcome);
        feedback.pressed.into_iter().for_each(|(name, value)| member.pressed(name, value));
    }
}

impl Runner {
    pub fn new(game: &dyn Game, setup: &Setup) -> Result<Self, Error> {
        Ok(Self::of(game.spec(), game.reset(setup)?))
    }

    pub fn of(game: &GameSpec, match_: Box<dyn Match>) -> Self {
        let ((recorded, ticks, counts), mut crowd) = (Default::default(), Crowd::new());
        crowd.set_spreads_decisions(false);
        let (speed, outcome_names) = (game.speed, game.outcomes.clone());
        let game = Symbol::new(&game.name);
        Self { match_, recorded, counts, crowd, game, speed, outcome_names, ticks }
    }

    /// None if the match is full.
    pub fn add_agent(&mut self, model: &Model) -> Option<EntityId> {
        let seat = self.match_.join()?;
        let agent = match seat.partner.and_then(|partner| self.crowd.get(partner)) {
            Some(partner) => partner.agent().partner(seat.entity, seat.seed),
            None => model.agent(seat.entity, seat.seed),
        };
        self.crowd.insert(agent);
        Some(seat.entity)
    }

    /// Takes out the agent that came last, if there is any.
    pub fn remove_agent(&mut self) {
        let Some(entity) = self.crowd.members().next_back().map(|it| it.agent().entity()) else {
            return;
        };
        self.crowd.remove(entity);
        self.match_.leave(entity);
    }

    pub fn agents(&self) -> impl ExactSizeIterator<Item = &Agent> {
        self.crowd.members().map(Member::agent)
    }

    pub fn agents_mut(&mut self) -> impl Iterator<Item = &mut Agent> {
        self.crowd.agents_mut()
    }

    /// Rounded, so that three ticks of 0.15 s read 0.45 in a file.
    pub fn time(&self) -> Seconds {
        Seconds((self.ticks as f64 * self.match_.interval().0 * 1e6).round() / 1e6)
    }

    pub fn header(&self, players: Vec<Player>) -> Header {
        Header { players, ..Header::of_level(self.game, self.match_.level(), self.speed) }
    }

    /// Plays a tick, and gives it as the next of a recording.
    pub fn step(&mut self) -> Result<Tick, Error> {
        self.step_with(Vec::new())
    }

    /// The same with the inputs of players who are no agents.
    pub fn step_with(&mut self, others: Vec<Input>) -> Result<Tick, Error> {
        let changes = self.changes();
        self.crowd.tick(self.match_.level(), self.match_.scene(), self.match_.interval());
        let mut inputs = inputs_of(&self.crowd);
        inputs.extend(others);
        let step = self.match_.step(&inputs)?;
        hear_feedback(&mut self.crowd, step.feedback);
        self.ticks += 1;
        let (actions, controls) = (step.actions.into(), step.controls.into());
        Ok(Tick { actions, controls, events: step.events.into(), ..changes })
    }

    /// Plays to the match's end or for so long, and hands over each tick.
    pub fn play(&mut self, limit: Seconds, mut keep: impl FnMut(Tick)) -> Result<(), Error> {
        while !self.match_.is_over() && !limit.reached_by(self.time()) {
            let mut tick = self.step()?;
            self.match_.count_habits(&self.recorded, &tick);
            self.note_contexts(&mut tick);
            keep(tick);
        }
        // An end is worth showing, and the moment of being cut off is not.
        if self.match_.is_over() {
            keep(self.changes());
        }
        Ok(())
    }

    /// Ends a recording with the match's outcomes. Its players must be in the order of their joining.
    /// It gets none if nothing tells whose they are, as with several teams of several players.
    pub fn note_outcomes(&self, recording: &mut Recording) {
        let (rows, players) = (self.match_.outcomes(), &recording.header.players);
        if rows.len() == 1 || rows.len() == players.len() {
            let entities = Vec::from_iter(players.iter().map(|player| player.entity));
            recording
                .end_with(entities.into_iter().zip(rows.iter().cycle().map(|row| self.named(row))));
        }
    }

    /// The tick that shows how a match ended, with its outcomes for these players if all share them.
    pub fn closing_tick(&mut self, players: &[EntityId]) -> Tick {
        let rows = self.match_.outcomes();
        let shared = rows.first().filter(|_| rows.len() == 1).map(|row| self.named(row));
        let of_player = |&actor| Some(Outcomes { actor, values: shared.clone()? });
        Tick { outcomes: players.iter().filter_map(of_player).collect(), ..self.changes() }
    }

    fn named(&self, outcomes: &[f64]) -> Attributes {
        let known = self.outcome_names.iter().zip(outcomes).filter(|(_, value)| value.is_finite());
        known.map(|(&name, &value)| (name, Value::Number(value))).collect()
    }

    fn changes(&mut self) -> Tick {
        Tick::catching_up(self.time(), &mut self.recorded, self.match_.scene())
    }

    /// Counts what scripts did, and makes an event of each change of context.
    fn note_contexts(&mut self, tick: &mut Tick) {
        let mut events = Vec::from(std::mem::take(&mut tick.events));
        self.counts.ticks += self.crowd.members().len();
        self.counts.actions += tick.actions.len();
        for member in self.crowd.members() {
            let (agent, actor) = (member.agent(), member.agent().entity());
            if agent.is_scripted() {
                self.counts.scripted_ticks += 1;
                self.counts.scripted_actions +=
                    tick.actions.iter().filter(|it| it.actor == actor).count();
            }
            for it in agent.context_changes().filter(|_| member.has_decided()) {
                let words = [("from", it.from), ("to", Some(it.to)), ("reason", Some(it.reason))];
                let arg = |(key, word): (&str, Option<_>)| Some((key.into(), Value::Symbol(word?)));
                let args = words.into_iter().filter_map(arg).collect();
                events.push(Event { name: "context".into(), actor: Some(actor), args });
            }
        }
        tick.events = events.into();
    }
}
