//! A match in which the caller works some players' controls, step by step, beside any agents.

use playalike_agent::{Error, Intent, Model};
use playalike_game::{Game, GameSpec, Input, Runner, Setup};
use playalike_output::Monitor;
use playalike_output::table::counted;
use playalike_privacy::Pseudonyms;
use playalike_scene::recording::{Player, Recording, Source, Tick, TickValidator};
use playalike_scene::{Attributes, EntityId, Symbol};

use crate::name_check::NameCheck;
use crate::run::chosen_maps;

pub struct Session {
    pub runner: Runner,
    /// The caller's, who joined first.
    pub players: Vec<EntityId>,
    spec: GameSpec,
    ticks: Vec<Tick>,
    validator: TickValidator,
}

/// Refuses a model of another game.
pub fn check_model(game: &GameSpec, model: &Model, monitor: &Monitor) -> Result<(), Error> {
    NameCheck { model: model.any(), allow_unseen: true, monitor }.against_game(game)
}

/// The place among the game's maps of the one with this name, or else of the first.
pub fn map_named(game: &GameSpec, name: Option<&str>) -> Result<usize, Error> {
    let first = chosen_maps(game, &Vec::from_iter(name.map(String::from)))?.first().copied();
    first.ok_or_else(|| Error::new(game.title(), "it has no map to play on"))
}

impl Session {
    /// With a model, its agents take the places that the caller's `players` leave.
    pub fn start(
        game: &dyn Game,
        setup: &Setup,
        players: usize,
        model: Option<&Model>,
    ) -> Result<Self, Error> {
        let (spec, mut runner) = (game.spec().clone(), Runner::new(game, setup)?);
        let own = Vec::from_iter((0..players).map_while(|_| Some(runner.match_.join()?.entity)));
        if players == 0 {
            return Err(Error::new("--players", "at least one must be yours"));
        } else if own.len() < players {
            let cause = format!("it has room for {}, not {players}", counted(own.len(), "player"));
            return Err(Error::new(spec.title(), cause));
        }
        for model in model.iter().flat_map(|model| (players..spec.players).map(move |_| model)) {
            runner.add_agent(model);
        }
        Ok(Self {
            runner,
            players: own,
            spec,
            ticks: Vec::new(),
            validator: TickValidator::default(),
        })
    }

    /// Plays a tick in which each of the caller's players holds these controls.
    pub fn step(&mut self, controls: &[Attributes]) -> Result<(), Error> {
        let refuse = |cause: String| Error::new(self.spec.title(), cause);
        if self.runner.match_.is_over() {
            return Err(refuse("the match is over".into()));
        } else if controls.len() != self.players.len() {
            return Err(refuse(format!(
                "a step needs the controls of {}",
                counted(self.players.len(), "player")
            )));
        }
        let mut names = controls.iter().flat_map(Attributes::iter).map(|(name, _)| name);
        if let Some(unknown) = names.find(|name| !self.spec.controls.contains(name)) {
            let known = Vec::from_iter(self.spec.controls.iter().map(|it| it.as_str())).join(", ");
            return Err(refuse(format!(
                "it has no control `{unknown}`; its controls are: {known}"
            )));
        }
        let input = |(&entity, held): (&EntityId, &Attributes)| Input {
            entity,
            intent: Intent::default(),
            controls: held.iter().collect(),
        };
        let tick = self.runner.step_with(self.players.iter().zip(controls).map(input).collect())?;
        self.validator.admit(&tick).map_err(|cause| Error::new(self.spec.title(), cause))?;
        self.ticks.push(tick);
        Ok(())
    }

    /// Whether it is over, or has reached the game's time limit.
    pub fn has_ended(&self) -> bool {
        self.runner.match_.is_over() || self.spec.time_limit.reached_by(self.runner.time())
    }

    /// For each player or team, each outcome so far.
    pub fn outcomes(&self) -> Vec<Vec<(Symbol, f64)>> {
        let named = |numbers: Vec<f64>| self.spec.outcomes.iter().copied().zip(numbers).collect();
        self.runner.match_.outcomes().into_iter().map(named).collect()
    }

    /// The match so far. It has a name for each of the caller's players, who get pseudonyms if they are people.
    pub fn recording(
        &self,
        name: String,
        (names, source): (&[String], Source),
        pseudonyms: Option<&Pseudonyms>,
    ) -> Result<Recording, Error> {
        if self.ticks.is_empty() || names.len() != self.players.len() {
            let cause =
                format!("a recording needs a step, and {}", counted(self.players.len(), "name"));
            return Err(Error::new(name, cause));
        }
        let pseudonyms = pseudonyms.filter(|_| source == Source::Person);
        let mut players = Vec::new();
        for (&entity, name) in self.players.iter().zip(names) {
            let name = pseudonyms.map_or(Ok(name.clone()), |it| it.of("player", name))?;
            players.push(Player { entity, name, group: None, source });
        }
        players.extend(self.runner.agents().map(|agent| {
            let name = format!("agent {} of {name}", agent.entity());
            Player { entity: agent.entity(), name, group: None, source: Source::Agent }
        }));
        if self.spec.team.is_some() {
            let group = players.first().map(|first| format!("the team of {}", first.name));
            players.iter_mut().for_each(|player| player.group.clone_from(&group));
        }
        let mut recording =
            Recording { name, header: self.runner.header(players), ticks: self.ticks.clone() };
        if self.runner.match_.is_over() {
            recording.ticks.push(Tick::between(
                self.runner.time(),
                &self.runner.recorded,
                self.runner.match_.scene(),
            ));
        }
        self.runner.note_outcomes(&mut recording);
        recording.header.check().map_err(|cause| Error::new(&recording.name, cause))?;
        Ok(recording)
    }
}
