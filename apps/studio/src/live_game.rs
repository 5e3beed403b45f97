//! A game as the studio plays it: people come and go, and agents fill the other places.

use std::path::PathBuf;
use std::sync::Arc;

use playalike::learning::{Game, Setup};
use playalike::{EntityId, Error, Model, Seconds};
use playalike_game::Runner;
use playalike_scene::Random;
use playalike_tree::movement::Ground;
use serde::Serialize;
use serde_json::{Map, Value, json};

/// Ticks a second, in a game that can tick at any rate: enough for keys to feel direct.
const RATE: u16 = 20;
const MOST_AGENTS: usize = 500;
const USUAL_AGENTS: usize = 20;

/// What the page needs of a game, besides its scene.
#[derive(Clone, Serialize)]
pub struct Setting {
    pub game: String,
    /// Whether people can play it here. Otherwise they only watch agents.
    pub takes_people: bool,
    /// The word for a player, if every match has the same number of them.
    pub member: Option<&'static str>,
    pub interval: Seconds,
    #[serde(skip)]
    pub ground: Ground,
    /// Where one can play: its areas or, if it has none, its maps.
    pub places: Vec<String>,
    pub place: usize,
    pub most_agents: usize,
    /// How many come on after the first training run.
    pub usual_agents: usize,
    pub scenery: Map<String, Value>,
}

pub struct LiveGame {
    pub game: Arc<dyn Game>,
    pub runner: Runner,
    project: PathBuf,
    place: usize,
    people: usize,
    random: Random,
}

impl LiveGame {
    pub fn new(game: Arc<dyn Game>, project: PathBuf, mut random: Random) -> Result<Self, Error> {
        let place = game.spec().first_map;
        let runner = start(&*game, place, &mut random)?;
        Ok(Self { game, runner, project, place, people: 0, random })
    }

    /// Only a game's own scripts can read a person's keys.
    pub fn takes_people(&self) -> bool {
        !self.game.spec().page_files.is_empty()
    }

    /// A game that is only watched is cut off as in a run, since it may not be made to go on for ever.
    pub fn is_over(&self) -> bool {
        self.runner.match_.is_over()
            || !self.takes_people() && self.game.spec().time_limit.reached_by(self.runner.time())
    }

    pub fn setting(&self) -> Setting {
        let (spec, header) = (self.game.spec(), self.runner.header(Vec::new()));
        let places = if spec.areas.is_empty() { &spec.maps } else { &spec.areas };
        let mut scenery = self.game.scenery(&self.project, &header);
        scenery.insert("terrain".into(), json!(header.terrain));
        let has_seats = spec.team.is_some() || !self.takes_people();
        Setting {
            game: spec.name.clone(),
            takes_people: self.takes_people(),
            member: spec.team.map(|[_, member]| member),
            interval: self.runner.match_.interval(),
            ground: Ground::of(&self.runner.match_.level().terrain),
            places: places.iter().map(|place| place.as_str().replace('_', " ")).collect(),
            place: self.place,
            most_agents: if has_seats { spec.players } else { MOST_AGENTS },
            usual_agents: spec.players.min(USUAL_AGENTS),
            scenery,
        }
    }

    /// Chooses where the next person plays. Gives whether that began a new match, as another map does.
    pub fn move_to(&mut self, place: usize) -> Result<bool, Error> {
        let spec = self.game.spec();
        if !spec.areas.is_empty() {
            self.place = place % spec.areas.len();
        } else if self.people == 0 {
            self.place = place % spec.maps.len();
            self.runner = start(&*self.game, self.place, &mut self.random)?;
            return Ok(true);
        }
        Ok(false)
    }

    /// An agent makes room if it must. None if people have every seat.
    pub fn add_person(&mut self) -> Option<EntityId> {
        let live_player = self.runner.match_.join_in(self.place).or_else(|| {
            self.runner.remove_agent();
            self.runner.match_.join_in(self.place)
        })?;
        self.people += 1;
        Some(live_player.entity)
    }

    pub fn remove_person(&mut self, person: EntityId) {
        self.people = self.people.saturating_sub(1);
        self.runner.match_.leave(person);
    }

    /// Brings the number of agents nearer to `crowd`. They come one at a time, or they would all move as one.
    pub fn adjust_agent_count(&mut self, model: Option<&Model>, crowd: usize) {
        while self.runner.agents().len() > crowd {
            self.runner.remove_agent();
        }
        if let Some(model) = model.filter(|_| self.runner.agents().len() < crowd) {
            self.runner.add_agent(model);
        }
    }
}

fn start(game: &dyn Game, map: usize, random: &mut Random) -> Result<Runner, Error> {
    let setup = Setup { map, seed: random.next_word(), rate: game.spec().rate.map(|_| RATE) };
    Runner::new(game, &setup)
}
