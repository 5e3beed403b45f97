//! A match in another process: our copy of its scene, and the checks on what the game says of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use playalike_agent::Error;
use playalike_game::{Feedback, GameSpec, Input, Match, Seat, Setup, Step};
use playalike_scene::recording::{DURATION, Outcomes, Tick, TickValidator};
use playalike_scene::{
    Attributes, EntityId, Level, Problem, Random, Scene, Seconds, Symbol, Terrain, Value,
};

use crate::connection::Connection;
use crate::game_file::GameFile;
use crate::input_message::InputMessage;
use crate::messages::{Request, ResetReply, StepReply, time_after};
use crate::pool::Pool;

pub struct ExternalMatch {
    /// None once the game has failed.
    connection: Option<Connection>,
    /// Where the process goes afterwards, unless each match has a new one.
    pool: Option<Pool>,
    file: Arc<GameFile>,
    outcome_names: Vec<Symbol>,
    is_team: bool,
    speed: f32,
    level: Level,
    scene: Scene,
    validator: TickValidator,
    /// In the order in which they are handed out.
    seats: Vec<EntityId>,
    players: BTreeMap<EntityId, PlayerState>,
    random: Random,
    steps: u64,
    is_over: bool,
}

#[derive(Default)]
struct PlayerState {
    has_joined: bool,
    controls: Attributes,
    outcomes: Attributes,
}

impl ExternalMatch {
    pub fn begin(
        mut connection: Connection,
        pool: Option<Pool>,
        (file, spec): (&Arc<GameFile>, &GameSpec),
        setup: &Setup,
    ) -> Result<Self, Error> {
        let map = spec.maps[setup.map % spec.maps.len()];
        let (seed, long_seed) = ((setup.seed >> 33) as u32, Some(setup.seed.to_string()));
        let request = Request::Reset { map, players: spec.players, seed, long_seed };
        let asked = format!("the reset of `{map}` with the seed {seed}");
        let mut reply: ResetReply = connection.ask(&request, asked)?;
        let mut begun = Self {
            connection: None,
            pool,
            file: file.clone(),
            outcome_names: spec.outcomes.clone(),
            is_team: spec.team.is_some(),
            speed: spec.speed,
            level: Level::new(map, reply.terrain.take().unwrap_or(Terrain::Open), file.reach),
            scene: Scene::default(),
            validator: TickValidator::default(),
            seats: Vec::new(),
            players: BTreeMap::new(),
            random: Random(setup.seed),
            steps: 0,
            is_over: false,
        };
        begun.take_in_reset(reply).map_err(|problem| connection.reject(problem))?;
        begun.connection = Some(connection);
        Ok(begun)
    }

    fn problem(&self, cause: impl ToString) -> Problem {
        Problem::new(&self.file.path, cause)
    }

    fn time(&self) -> Seconds {
        time_after(self.steps, self.file.interval)
    }

    fn take_in_reset(&mut self, reply: ResetReply) -> Result<(), Problem> {
        self.check_time(reply.t)?;
        self.change_scene(Tick { set: reply.set, ..Tick::default() })?;
        for &player in &reply.players {
            if self.scene.get(player).is_none() {
                return Err(
                    self.problem(format!("`players` has entity {player}, which `set` lacks"))
                );
            } else if self.players.insert(player, PlayerState::default()).is_some() {
                return Err(self.problem(format!("`players` has entity {player} twice")));
            }
        }
        self.seats = reply.players;
        self.take_in_outcomes(&reply.outcomes)
    }

    fn take_in_step(&mut self, reply: &mut StepReply) -> Result<(), Problem> {
        self.check_time(reply.t)?;
        self.check_references(reply)?;
        let (remove, set) = (std::mem::take(&mut reply.remove), std::mem::take(&mut reply.set));
        self.change_scene(Tick { time: self.time(), remove, set, ..Tick::default() })?;
        for controls in &reply.controls {
            let player = self.players.get_mut(&controls.actor);
            player.into_iter().for_each(|it| it.controls.set_all(controls.values.iter()));
        }
        self.is_over = reply.over;
        self.take_in_outcomes(&reply.outcomes)
    }

    /// This is what shows a reply too many, after which each would be taken for the next step's.
    fn check_time(&self, time: Seconds) -> Result<(), Problem> {
        if (time - self.time()).0.abs() < self.file.interval.0 / 2.0 {
            return Ok(());
        }
        Err(self
            .problem(format!("`t` is {}, and should be {}", time.0, self.time().0))
            .hint("answer each request with one line, and let a step take `interval` seconds"))
    }

    fn check_references(&self, reply: &StepReply) -> Result<(), Problem> {
        let actors = reply.actions.iter().map(|action| ("an action's `actor`", action.actor));
        let targets =
            reply.actions.iter().filter_map(|it| Some(("an action's `target`", it.target?)));
        let controlled = reply.controls.iter().map(|it| ("an `actor` in `controls`", it.actor));
        let mut all = actors.chain(targets).chain(controlled);
        if let Some((what, id)) = all.find(|&(_, id)| self.scene.get(id).is_none()) {
            let cause =
                format!("{what} is entity {id}, which was not in the scene before the step");
            return Err(self.problem(cause));
        }
        for (key, ids) in [("running", &reply.running), ("failed", &reply.failed)] {
            if let Some(id) = ids.iter().find(|id| !self.players.contains_key(id)) {
                return Err(self.problem(format!("`{key}` has entity {id}, which is no player")));
            }
        }
        Ok(())
    }

    fn change_scene(&mut self, tick: Tick) -> Result<(), Problem> {
        self.validator.admit(&tick).map_err(|cause| self.problem(cause))?;
        tick.apply_to(&mut self.scene);
        Ok(())
    }

    fn take_in_outcomes(&mut self, outcomes: &[Outcomes]) -> Result<(), Problem> {
        for Outcomes { actor, values } in outcomes {
            values.iter().try_for_each(|(name, value)| self.check_outcome(name, value))?;
            let Some(player) = self.players.get_mut(actor) else {
                return Err(
                    self.problem(format!("`outcomes` has entity {actor}, which is no player"))
                );
            };
            player.outcomes.set_all(values.iter());
        }
        Ok(())
    }

    fn check_outcome(&self, name: Symbol, value: Value) -> Result<(), Problem> {
        if !self.outcome_names.contains(&name) {
            let known = self.outcome_names.iter().map(|known| known.as_str());
            let cause = format!("`{name}` is not among this file's `outcomes`");
            return Err(self.problem(cause).suggest(name.as_str(), known));
        }
        let cause =
            || format!("the outcome `{name}` is {value}, and must be a number, true or false");
        value.number().map(drop).ok_or_else(|| self.problem(cause()))
    }

    fn message(&self, input: &Input) -> InputMessage {
        InputMessage::of(input, |point| {
            let pose = self.scene.get(input.entity)?.pose;
            let stride = self.speed * self.file.interval.0 as f32;
            Some(self.level.navigator(&self.scene).step_toward(pose, point, stride).position)
        })
    }

    fn joined(&self) -> impl Iterator<Item = (EntityId, &PlayerState)> {
        self.seats.iter().map(|id| (*id, &self.players[id])).filter(|(_, it)| it.has_joined)
    }
}

impl Match for ExternalMatch {
    fn level(&self) -> &Level {
        &self.level
    }

    fn scene(&self) -> &Scene {
        &self.scene
    }

    fn interval(&self) -> Seconds {
        self.file.interval
    }

    fn join(&mut self) -> Option<Seat> {
        let partner = self.joined().next().map(|(id, _)| id).filter(|_| self.is_team);
        let entity = *self.seats.iter().find(|id| !self.players[id].has_joined)?;
        self.players.get_mut(&entity)?.has_joined = true;
        Some(Seat { entity, seed: self.random.next_word(), partner })
    }

    fn leave(&mut self, player: EntityId) {
        self.players.entry(player).and_modify(|player| player.has_joined = false);
    }

    fn step(&mut self, inputs: &[Input]) -> Result<Step, Error> {
        self.steps += 1;
        let (t, map) = (self.time(), self.level.map);
        let request =
            Request::Step { t, inputs: inputs.iter().map(|it| self.message(it)).collect() };
        let mut connection =
            self.connection.take().ok_or_else(|| self.problem("the game has failed"))?;
        let mut reply = connection.ask(&request, format!("the step to {} s on `{map}`", t.0))?;
        self.take_in_step(&mut reply).map_err(|problem| connection.reject(problem))?;
        self.connection = Some(connection);
        let feedback = |input: &Input| Feedback {
            outcome: reply.outcome_of_intent(input.entity),
            pressed: self
                .players
                .get(&input.entity)
                .iter()
                .flat_map(|it| it.controls.iter())
                .collect(),
        };
        let feedback = inputs.iter().map(feedback).collect();
        Ok(Step {
            actions: reply.actions,
            controls: reply.controls,
            events: reply.events,
            feedback,
        })
    }

    fn is_over(&self) -> bool {
        self.is_over
    }

    fn display(&self, player: Option<EntityId>) -> serde_json::Value {
        let first = || self.joined().next().map(|(_, first)| first);
        let shown = player.and_then(|id| self.players.get(&id)).or_else(first);
        serde_json::json!(shown.map(|it| &it.outcomes).filter(|outcomes| !outcomes.is_empty()))
    }

    fn outcomes(&self) -> Vec<Vec<f64>> {
        let sides = self.joined().take(if self.is_team { 1 } else { usize::MAX });
        let unsaid = |name: Symbol| if name.as_str() == DURATION { self.time().0 } else { 0.0 };
        let numbers = |outcomes: &Attributes| {
            let number = |&name: &Symbol| outcomes.get(name).number().unwrap_or(unsaid(name));
            self.outcome_names.iter().map(number).collect()
        };
        sides.map(|(_, player)| numbers(&player.outcomes)).collect()
    }
}

impl Drop for ExternalMatch {
    fn drop(&mut self) {
        if let Some((pool, connection)) = self.pool.as_ref().zip(self.connection.take()) {
            pool.put(connection);
        }
    }
}
