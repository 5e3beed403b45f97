//! One project as its visitors share it: its game, its behavior and its recordings.

mod learning;
mod play;
mod rooms;

use std::collections::BTreeMap;
use std::sync::{Mutex, Weak};

use playalike::{AnyModel, ContextChange};
use playalike_quest::WORLD_FILE;
use playalike_scene::{EntityId, Problem, Random, Scene, text};
use serde_json::{Value, json};

use crate::messages::{Outbox, all_described};
use crate::project::{Project, Stamp, within};
use crate::pupil::{Change, Pupil};
use crate::shelf::Shelf;
use crate::stage::{self, Setting, Stage};
use crate::{Learn, mind};
use learning::Learning;
use play::Seat;
pub use rooms::{Rooms, lock};

const MAX_REPORT_MEGABYTES: u64 = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct GuestId(u64);

struct Guest {
    outbox: Outbox,
    seat: Option<Seat>,
    watched: Option<EntityId>,
    /// Whether their scene is the room's, so that the next tick's changes are enough.
    is_in_step: bool,
}

pub struct Room {
    pub project: Project,
    pub pupil: Pupil,
    pub shelf: Shelf,
    itself: Weak<Mutex<Self>>,
    learn: Learn,
    learning: Learning,
    guests: BTreeMap<GuestId, Guest>,
    guests_ever: u64,
    stage: Option<Box<dyn Stage>>,
    setting: Option<Setting>,
    /// The world's file as it was last read, and what was wrong with it.
    world: Option<(Stamp, Option<Problem>)>,
    /// The scene as the ticks so far leave it.
    written: Scene,
    crowd: usize,
    /// Each agent's latest changes of context.
    changes: BTreeMap<EntityId, Vec<ContextChange>>,
    random: Random,
    /// The status that the guests have.
    announced: Value,
}

impl Room {
    fn new(project: Project, learn: Learn, itself: Weak<Mutex<Self>>) -> Self {
        let mut room = Self {
            pupil: Pupil::default(),
            project,
            shelf: Shelf::default(),
            itself,
            learn,
            learning: Learning::default(),
            guests: BTreeMap::new(),
            guests_ever: 0,
            stage: None,
            setting: None,
            world: None,
            written: Scene::default(),
            crowd: 0,
            changes: BTreeMap::new(),
            random: Random(1),
            announced: Value::Null,
        };
        room.look_at_files();
        room
    }

    pub fn welcome(&mut self, outbox: Outbox) -> GuestId {
        self.look_at_files();
        outbox.send("room", &self.announced);
        self.guests_ever += 1;
        self.guests.insert(
            GuestId(self.guests_ever),
            Guest { outbox, seat: None, watched: None, is_in_step: false },
        );
        GuestId(self.guests_ever)
    }

    pub fn dismiss(&mut self, guest: GuestId) {
        self.stop(guest);
        self.guests.remove(&guest);
    }

    pub fn choose_behavior(&mut self, name: String) {
        if self.project.behaviors().contains(&name) {
            (self.pupil, self.learning.outcome) = (Pupil::new(name), None);
        }
    }

    pub fn tune(&mut self, strengths: &[f64]) {
        self.pupil.tune(strengths);
        if let Some((stage, model)) = self.stage.as_mut().zip(self.pupil.model.as_ref()) {
            stage.agents().into_iter().for_each(|agent| agent.retune(model));
        }
    }

    pub fn report(&self) -> Result<String, Problem> {
        text::read(
            &self.project.path(&within(&self.pupil.model_folder(), "report.html"))?,
            MAX_REPORT_MEGABYTES,
        )
    }

    /// Picks up whatever has changed in the project's folder, and tells the guests how things stand.
    pub fn look_at_files(&mut self) {
        let takes = self.guests.values().filter_map(|guest| guest.seat.as_ref()?.take.as_ref());
        let live: Vec<&str> = takes.map(|take| take.name.as_str()).collect();
        self.shelf = self.shelf.refreshed(&self.project, &live);
        let behaviors = self.project.behaviors();
        if self.pupil.name.is_empty() {
            self.pupil = Pupil::new(behaviors.first().cloned().unwrap_or_default());
        }
        let stamp = self.project.stamp(WORLD_FILE);
        if self.world.as_ref().is_none_or(|(known, _)| *known != stamp) {
            self.world = Some((stamp, self.build_stage().err()));
        }
        match self.pupil.refresh(&self.project) {
            Some(Change::NeedsLearning) => {
                self.recast();
                self.start_learning();
            }
            Some(Change::Reloaded) => self.recast(),
            Some(Change::Broken) | None => {}
        }
        let status = self.status(&behaviors);
        if status != self.announced {
            self.guests.values().for_each(|guest| guest.outbox.send("room", &status));
            self.announced = status;
        }
    }

    /// A broken world leaves the last good one running.
    fn build_stage(&mut self) -> Result<(), Problem> {
        let recorded = self.shelf.0.iter().find_map(|one| one.game);
        let game = recorded.map_or(self.project.name.as_str(), |game| game.as_str());
        let stage = stage::open(&self.project, game, Random(self.random.next_word()))?;
        self.stop_all();
        self.stage = stage;
        self.begin_match();
        Ok(())
    }

    /// Gives every agent a new mind, from the pupil's model.
    fn recast(&mut self) {
        let Some((stage, model)) = self.stage.as_mut().zip(self.pupil.model.clone()) else {
            return;
        };
        let model = playalike::Model::from(model);
        for agent in stage.agents() {
            *agent = model.agent(agent.entity(), self.random.next_word());
        }
        self.changes.clear();
    }

    /// What loading found odd, and the names that the game does not have.
    fn doubts(&self, model: &AnyModel) -> Vec<Problem> {
        let unknown = self
            .stage
            .iter()
            .flat_map(|stage| model.unknown_names(&stage.vocabulary(), "this game"));
        playalike::Model::from(model.clone()).warnings().iter().cloned().chain(unknown).collect()
    }

    fn status(&self, behaviors: &[String]) -> Value {
        let Self { pupil, .. } = self;
        let seats = self.guests.values().filter_map(|guest| guest.seat.as_ref());
        let world_problem = self.world.iter().filter_map(|(_, problem)| problem.as_ref());
        json!({
            "project": self.project.name,
            "setting": self.setting,
            "people": Vec::from_iter(seats.map(|seat| (seat.player.entity, &seat.player.name))),
            "crowd": self.crowd,
            "behaviors": behaviors,
            "behavior": pupil.name,
            "outline": pupil.model.as_ref().map(mind::outline),
            "is_learned": pupil.is_learned(),
            "is_stale": pupil.is_stale(),
            "problems": all_described(world_problem.chain(&pupil.problems)),
            "warnings": all_described(&pupil.model.as_ref().map(|model| self.doubts(model)).unwrap_or_default()),
            "learning": self.learning.status(),
            "recordings": self.shelf,
        })
    }
}
