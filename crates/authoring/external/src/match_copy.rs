//! Our copy of a match that a game plays by the protocol, and the checks on what the game says of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use playalike_agent::{Movement, Order, Outcome};
use playalike_game::{Feedback, GameSpec, Input, Seat, Setup, Step};
use playalike_scene::recording::{Controls, DURATION, Outcomes, Tick, TickValidator};
use playalike_scene::{
    Attributes, EntityId, Level, Problem, Random, Scene, Seconds, Symbol, Terrain, Value,
};

use crate::game_file::Rules;
use crate::input_message::InputMessage;
use crate::keys::Standpoint;
use crate::messages::{Request, ResetReply, StepReply, time_after};

pub struct MatchCopy {
    pub rules: Arc<Rules>,
    outcome_names: Vec<Symbol>,
    is_team: bool,
    speed: f32,
    pub level: Level,
    pub scene: Scene,
    validator: TickValidator,
    /// In the order in which they are handed out.
    seats: Vec<EntityId>,
    players: BTreeMap<EntityId, PlayerState>,
    random: Random,
    steps: u64,
    pub is_over: bool,
}

#[derive(Default)]
struct PlayerState {
    has_joined: bool,
    controls: Attributes,
    outcomes: Attributes,
    /// In a game that only takes keys, the order that they are carrying out.
    order: Option<Order>,
}

impl MatchCopy {
    pub fn begin(
        (rules, spec): (&Arc<Rules>, &GameSpec),
        setup: &Setup,
        mut reply: ResetReply,
    ) -> Result<Self, Problem> {
        let map = spec.maps[setup.map % spec.maps.len()];
        let mut begun = Self {
            rules: rules.clone(),
            outcome_names: spec.outcomes.clone(),
            is_team: spec.team.is_some(),
            speed: spec.speed,
            level: Level::new(map, reply.terrain.take().unwrap_or(Terrain::Open), rules.reach),
            scene: Scene::default(),
            validator: TickValidator::default(),
            seats: Vec::new(),
            players: BTreeMap::new(),
            random: Random(setup.seed),
            steps: 0,
            is_over: false,
        };
        begun.take_in_reset(reply).map(|()| begun)
    }

    pub fn problem(&self, cause: impl ToString) -> Problem {
        Problem::new(&self.rules.path, cause)
    }

    pub fn time(&self) -> Seconds {
        time_after(self.steps, self.rules.interval)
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

    /// Starts the next step.
    pub fn request(&mut self, inputs: &[Input]) -> Request {
        self.steps += 1;
        let inputs = inputs.iter().map(|input| self.message(input)).collect();
        Request::Step { t: self.time(), inputs }
    }

    /// Ends the step that was requested with these inputs.
    pub fn take_in_step(
        &mut self,
        inputs: &[Input],
        mut reply: StepReply,
    ) -> Result<Step, Problem> {
        self.check_time(reply.t)?;
        self.check_references(&reply)?;
        let keys = &self.rules.keys;
        let before =
            (!keys.all.is_empty() || !keys.touched_kinds.is_empty()).then(|| self.scene.clone());
        let changes = self.changes(&mut reply)?;
        self.change_scene(changes)?;
        let mut controls = std::mem::take(&mut reply.controls);
        controls.retain_mut(|it| self.take_in_controls(it));
        self.is_over = reply.over;
        let is_news = |it: &Outcomes| {
            self.players.get(&it.actor).is_some_and(|known| {
                it.values.iter().any(|(name, value)| known.outcomes.get(name) != value)
            })
        };
        // A match that only runs out of time has not been ended by any key.
        let is_settled = reply.over && reply.outcomes.iter().any(is_news);
        self.take_in_outcomes(&reply.outcomes)?;
        before.iter().for_each(|before| self.read_keys(before, inputs, is_settled, &mut reply));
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
        Ok(Step { actions: reply.actions, controls, events: reply.events, feedback })
    }

    fn changes(&self, reply: &mut StepReply) -> Result<Tick, Problem> {
        let (remove, set) = (std::mem::take(&mut reply.remove), std::mem::take(&mut reply.set));
        let given = Tick { time: self.time(), remove, set, ..Tick::default() };
        if !reply.whole {
            return Ok(given);
        }
        let mut scene = Scene::default();
        TickValidator::default().admit(&given).map_err(|cause| self.problem(cause))?;
        given.apply_to(&mut scene);
        Ok(Tick::between(given.time, &self.scene, &scene))
    }

    /// Leaves those that are to be recorded, and tells whether there are any. What a `[[key]]` did is recorded in its place.
    fn take_in_controls(&mut self, controls: &mut Controls) -> bool {
        let player = self.players.get_mut(&controls.actor);
        player.into_iter().for_each(|it| it.controls.set_all(controls.values.iter()));
        controls.values =
            controls.values.iter().filter(|it| !self.rules.keys.covers(it.0)).collect();
        !controls.values.is_empty()
    }

    /// Adds to a reply the actions that the players' keys show, and how the agents' intents went.
    fn read_keys(
        &mut self,
        before: &Scene,
        inputs: &[Input],
        is_settled: bool,
        reply: &mut StepReply,
    ) {
        let keys = &self.rules.keys;
        for (&id, player) in &self.players {
            let at = Standpoint::of(&self.level, before, id);
            let actions = at.map(|at| keys.actions(at, &player.controls, &self.scene, is_settled));
            reply.actions.extend(actions.into_iter().flatten());
        }
        for &Input { entity: id, intent, .. } in inputs.iter().filter(|_| !keys.all.is_empty()) {
            let Some((player, was)) = self.players.get_mut(&id).zip(before.get(id)) else {
                continue;
            };
            let has_moved = self.scene.get(id).is_some_and(|it| it.pose != was.pose);
            let is_done = |order: Order| {
                reply.actions.iter().any(|it| it.actor == id && it.verb == order.verb)
            };
            let outcome = match player.order {
                Some(order) if is_done(order) => Outcome::Done,
                Some(_) if has_moved => Outcome::Running,
                Some(_) => Outcome::Failed,
                // Learned movement holds its keys whatever lies there, and notices by itself that it is stuck.
                None if matches!(intent.movement, Movement::Toward { .. })
                    && !has_moved
                    && keys.moves(&player.controls) =>
                {
                    Outcome::Failed
                }
                None => Outcome::Done,
            };
            reply.running.extend((outcome == Outcome::Running).then_some(id));
            reply.failed.extend((outcome == Outcome::Failed).then_some(id));
            player.order.take_if(|_| outcome != Outcome::Running);
        }
    }

    /// This is what shows a reply too many, after which each would be taken for the next step's.
    fn check_time(&self, time: Seconds) -> Result<(), Problem> {
        if (time - self.time()).0.abs() < self.rules.interval.0 / 2.0 {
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

    fn message(&mut self, input: &Input) -> InputMessage {
        let Input { entity, intent, .. } = input;
        let mut message = InputMessage::of(input, |point| {
            let pose = self.scene.get(*entity)?.pose;
            let stride = self.speed * self.rules.interval.0 as f32;
            Some(self.level.navigator(&self.scene).step_toward(pose, point, stride).position)
        });
        let at = Standpoint::of(&self.level, &self.scene, *entity)
            .filter(|_| !self.rules.keys.all.is_empty());
        if let Some((at, player)) = at.zip(self.players.get_mut(entity)) {
            player.order = intent.order.or(player.order.filter(|_| intent.keeps_acting));
            let held = self.rules.keys.for_intent(at, intent, player.order);
            message.controls.set_all(held.iter().flat_map(Attributes::iter));
        }
        message
    }

    fn joined(&self) -> impl Iterator<Item = (EntityId, &PlayerState)> {
        self.seats.iter().map(|id| (*id, &self.players[id])).filter(|(_, it)| it.has_joined)
    }

    pub fn join(&mut self) -> Option<Seat> {
        let partner = self.joined().next().map(|(id, _)| id).filter(|_| self.is_team);
        let entity = *self.seats.iter().find(|id| !self.players[id].has_joined)?;
        self.players.get_mut(&entity)?.has_joined = true;
        Some(Seat { entity, seed: self.random.next_word(), partner })
    }

    pub fn leave(&mut self, player: EntityId) {
        self.players.entry(player).and_modify(|player| player.has_joined = false);
    }

    pub fn display(&self, player: Option<EntityId>) -> serde_json::Value {
        let first = || self.joined().next().map(|(_, first)| first);
        let shown = player.and_then(|id| self.players.get(&id)).or_else(first);
        serde_json::json!(shown.map(|it| &it.outcomes).filter(|outcomes| !outcomes.is_empty()))
    }

    pub fn outcomes(&self) -> Vec<Vec<f64>> {
        let sides = self.joined().take(if self.is_team { 1 } else { usize::MAX });
        let unsaid = |name: Symbol| if name.as_str() == DURATION { self.time().0 } else { 0.0 };
        let numbers = |outcomes: &Attributes| {
            let number = |&name: &Symbol| outcomes.get(name).number().unwrap_or(unsaid(name));
            self.outcome_names.iter().map(number).collect()
        };
        sides.map(|(_, player)| numbers(&player.outcomes)).collect()
    }
}
