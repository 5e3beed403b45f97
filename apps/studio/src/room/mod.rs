//! One project as its visitors share it: its game, its behavior and its recordings.

mod learning;
mod play;
mod rooms;

use std::collections::BTreeMap;
use std::sync::{Mutex, Weak};

use playalike::{AnyModel, ContextChange, Dials};
use playalike_quest::{Map, WORLD_FILE};
use playalike_scene::recording::Vocabulary;
use playalike_scene::{EntityId, Problem, Random, Scene, text};
use serde_json::{Value, json};

use crate::firings::Firings;
use crate::messages::{Outbox, all_described};
use crate::project::{Project, within};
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
    /// The text of the stage's world, which is empty for a game without one. None until there is a stage.
    world: Option<String>,
    world_problem: Option<Problem>,
    /// The scene as the ticks so far leave it.
    written: Scene,
    crowd: usize,
    /// Each agent's latest changes of context.
    changes: BTreeMap<EntityId, Vec<ContextChange>>,
    firings: Firings,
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
            world_problem: None,
            written: Scene::default(),
            crowd: 0,
            changes: BTreeMap::new(),
            firings: Firings::default(),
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
            self.pupil = Pupil::new(name);
            self.learning.forget_behavior();
        }
    }

    pub fn tune(&mut self, dials: Dials) -> Result<(), Problem> {
        self.pupil.tune(&self.project, dials)?;
        if let Some((stage, model)) = self.stage.as_mut().zip(self.pupil.model.as_ref()) {
            stage.agents().into_iter().for_each(|agent| agent.retune(model));
        }
        Ok(())
    }

    /// A second stage of its game, for agents to play on unseen.
    pub fn understudy(&mut self) -> Result<Box<dyn Stage>, Problem> {
        let file = self.project.path(WORLD_FILE)?;
        let world = self.world.as_ref().filter(|text| !text.is_empty());
        let map = world.map(|text| Map::parse(&file, text)).transpose()?;
        let game = self.setting.as_ref().map_or("", |setting| setting.game);
        let unplayable = || {
            Problem::new(&self.project.folder, "this project's game cannot be played in the studio")
        };
        stage::open(map, game, Random(self.random.next_word()))?.ok_or_else(unplayable)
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
        self.world_problem = self.refresh_stage().err();
        let vocabulary = self.stage.as_ref().map(|stage| stage.vocabulary());
        if let Some(change) = self.pupil.refresh(&self.project, vocabulary.as_ref()) {
            self.recast();
            if matches!(change, Change::Edited)
                && (self.pupil.is_learned() || self.is_learning_pupil())
            {
                self.start_learning();
            }
        }
        let status = self.status(&behaviors, vocabulary.as_ref());
        if status != self.announced {
            self.guests.values().for_each(|guest| guest.outbox.send("room", &status));
            self.announced = status;
        }
    }

    /// A world that is broken or gone leaves the last good one running.
    fn refresh_stage(&mut self) -> Result<(), Problem> {
        let has_world = self.project.stamp(WORLD_FILE).is_some()
            || self.world.as_ref().is_some_and(|text| !text.is_empty());
        let file = self.project.path(WORLD_FILE)?;
        let text = if has_world { Map::text(&file)? } else { String::new() };
        if self.world.as_ref() == Some(&text) && has_world != text.is_empty() {
            return Ok(());
        }
        let map = has_world.then(|| Map::parse(&file, &text)).transpose()?;
        let recorded = self.shelf.0.iter().find_map(|one| one.game);
        let game = recorded.map_or(self.project.name.as_str(), |game| game.as_str());
        let stage = stage::open(map, game, Random(self.random.next_word()))?;
        self.stop_all();
        (self.stage, self.world) = (stage, Some(text));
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

    fn status(&self, behaviors: &[String], vocabulary: Option<&Vocabulary>) -> Value {
        let Self { pupil, .. } = self;
        let seats = self.guests.values().filter_map(|guest| guest.seat.as_ref());
        let model = pupil.model.clone().map(playalike::Model::from);
        let (misspelt, unknown) = pupil.unknown_names(vocabulary);
        // Of a game that is not played here, only learning has seen the names.
        let from_takes = self.learning.misspelt().iter().filter(|_| vocabulary.is_none());
        json!({
            "project": self.project.name,
            "setting": self.setting,
            "people": Vec::from_iter(seats.map(|seat| (seat.player.entity, &seat.player.name))),
            "crowd": if pupil.model.is_some() { self.crowd } else { 0 },
            "behaviors": behaviors,
            "behavior": pupil.name,
            "outline": pupil.model.as_ref().map(mind::outline),
            "dials": pupil.model.as_ref().and_then(AnyModel::tree).map(|model| &model.tuning.dials),
            "is_learned": pupil.is_learned(),
            "is_stale": pupil.is_stale(),
            "problems": all_described(self.world_problem.iter().chain(&pupil.problems)),
            "misspelt": all_described(misspelt.iter().chain(from_takes)),
            "unknown": all_described(&unknown),
            "warnings": all_described(model.iter().flat_map(|model| model.warnings())),
            "learning": self.learning.status(),
            "recordings": self.shelf,
        })
    }
}
