//! One project as its connections share it: its game, its behavior and its recordings.

mod learning;
mod play;
mod sessions;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, Weak};

use playalike::learning::Game;
use playalike_agent::{AnyModel, ContextChange, Dials};
use playalike_external::GAME_FILE;
use playalike_project::inputs;
use playalike_scene::recording::{Player, Vocabulary};
use playalike_scene::{EntityId, Problem, Random, text};
use serde_json::{Value, json};

use crate::firings::Firings;
use crate::inspector;
use crate::learning::Learning;
use crate::live_game::{LiveGame, Setting};
use crate::live_recording::LiveRecording;
use crate::loaded_model::{Change, LoadedModel};
use crate::messages::{Outbox, all_described, first_problem};
use crate::project::{Project, within};
use crate::proposals::Proposals;
use crate::recording_list::RecordingList;
pub use sessions::Sessions;

const MAX_REPORT_MEGABYTES: u64 = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClientId(u64);

struct Client {
    outbox: Outbox,
    live_player: Option<LivePlayer>,
    watched: Option<EntityId>,
    /// Whether their scene is the session's, so that the next tick's changes are enough.
    is_in_step: bool,
}

struct LivePlayer {
    player: Player,
    /// From the first tick on.
    take: Option<LiveRecording>,
}

pub struct ProjectSession {
    pub project: Project,
    pub loaded: LoadedModel,
    pub recordings: RecordingList,
    itself: Weak<Mutex<Self>>,
    learning: Learning,
    proposals: Proposals,
    clients: BTreeMap<ClientId, Client>,
    clients_ever: u64,
    live: Option<LiveGame>,
    setting: Option<Setting>,
    /// The text of the game's map, which is empty if it reads none. None until the game was looked for.
    map: Option<String>,
    map_problem: Option<Problem>,
    /// Why the game has stopped.
    game_failure: Option<playalike::Error>,
    crowd: usize,
    /// Each agent's latest changes of context.
    changes: BTreeMap<EntityId, Vec<ContextChange>>,
    firings: Firings,
    random: Random,
    /// The status that the clients have.
    announced: Value,
}

impl ProjectSession {
    fn new(project: Project, itself: Weak<Mutex<Self>>) -> Self {
        let mut session = Self {
            loaded: LoadedModel::default(),
            project,
            recordings: RecordingList::default(),
            itself,
            learning: Learning::default(),
            proposals: Proposals::default(),
            clients: BTreeMap::new(),
            clients_ever: 0,
            live: None,
            setting: None,
            map: None,
            map_problem: None,
            game_failure: None,
            crowd: 0,
            changes: BTreeMap::new(),
            firings: Firings::default(),
            random: Random(1),
            announced: Value::Null,
        };
        session.look_at_files();
        if session.loaded.is_learned() || session.project.own_game().is_some() {
            session.bring_on_agents();
        }
        session
    }

    pub fn add_client(&mut self, outbox: Outbox) -> ClientId {
        self.look_at_files();
        outbox.send("room", &self.announced);
        self.clients_ever += 1;
        let client = Client { outbox, live_player: None, watched: None, is_in_step: false };
        self.clients.insert(ClientId(self.clients_ever), client);
        ClientId(self.clients_ever)
    }

    pub fn remove_client(&mut self, client: ClientId) {
        self.stop(client);
        self.clients.remove(&client);
    }

    pub fn choose_behavior(&mut self, name: String) {
        if self.project.behaviors().contains(&name) {
            self.loaded = LoadedModel::new(name);
            self.learning.forget_behavior();
        }
    }

    pub fn tune(&mut self, dials: Dials) -> Result<(), Problem> {
        self.loaded.tune(&self.project, dials)?;
        if let Some((live, model)) = self.live.as_mut().zip(self.loaded.model.as_ref()) {
            live.runner.agents_mut().for_each(|agent| agent.retune(model));
        }
        Ok(())
    }

    /// Another match of its game, for agents to play unseen.
    pub fn second_match(&mut self) -> Result<LiveGame, Problem> {
        let unplayable = || {
            Problem::new(&self.project.folder, "this project's game cannot be played in the studio")
        };
        let game = self.live.as_ref().ok_or_else(unplayable)?.game.clone();
        self.start(game).map_err(first_problem)
    }

    fn start(&mut self, game: Arc<dyn Game>) -> Result<LiveGame, playalike::Error> {
        LiveGame::new(game, self.project.folder.clone(), Random(self.random.next_word()))
    }

    pub fn report(&self) -> Result<String, Problem> {
        let file = within(&self.loaded.model_folder(), "report.html");
        text::read(&self.project.path(&file)?, MAX_REPORT_MEGABYTES)
    }

    /// Picks up whatever has changed in the project's folder, and tells the clients how things stand.
    pub fn look_at_files(&mut self) {
        let takes =
            self.clients.values().filter_map(|client| client.live_player.as_ref()?.take.as_ref());
        let live: Vec<&str> = takes.map(|take| take.name.as_str()).collect();
        let recordings = self.recordings.refreshed(&self.project, &live);
        if !recordings.taught().eq(self.recordings.taught()) {
            self.learning.forget_failure();
        }
        self.recordings = recordings;
        let behaviors = self.project.behaviors();
        if self.loaded.name.is_empty() {
            self.loaded = LoadedModel::new(behaviors.first().cloned().unwrap_or_default());
        }
        self.map_problem = self.refresh_game().err();
        let vocabulary = self.live.as_ref().and_then(|live| live.game.spec().vocabulary.clone());
        if let Some(change) = self.loaded.refresh(&self.project, vocabulary.as_ref()) {
            self.renew_agents();
            self.learning.forget_failure();
            if matches!(change, Change::Edited)
                && (self.loaded.is_learned() || self.is_learning_chosen())
            {
                self.start_learning();
            }
        }
        self.proposals.refresh(&self.project, &self.loaded);
        let status = self.status(&behaviors, vocabulary.as_ref());
        if status != self.announced {
            self.clients.values().for_each(|client| client.outbox.send("room", &status));
            self.announced = status;
        }
    }

    /// A map that is broken or gone leaves the last good one running.
    fn refresh_game(&mut self) -> Result<(), Problem> {
        let running =
            self.live.as_ref().and_then(|it| Some((it.game.spec().map_file?, it.game.clone())));
        let (game, text) = match self.project.map_file().or(running) {
            Some((name, game)) => {
                let file = self.project.path(name)?;
                let text = inputs::map_text(&file)?;
                if self.map.as_ref() == Some(&text) && !text.is_empty() {
                    return Ok(());
                }
                (Some(game.with_map(&file, &text)?.into()), text)
            }
            None if self.map.is_some() => return Ok(()),
            None => {
                let recorded = self.recordings.0.iter().find_map(|one| one.game);
                let game = self.project.game(recorded.map_or(&self.project.name, |it| it.as_str()));
                let playable =
                    game.filter(|it| it.spec().is_playable() && it.spec().map_file.is_none());
                (self.project.own_game().or(playable), String::new())
            }
        };
        self.stop_all();
        (self.map, self.game_failure) = (Some(text), None);
        match game.map(|game| self.start(game)).transpose() {
            Ok(live) => self.live = live,
            Err(error) => self.end_game(error),
        }
        self.begin_match();
        Ok(())
    }

    /// Makes every agent anew, from the loaded model.
    fn renew_agents(&mut self) {
        let Some((live, model)) = self.live.as_mut().zip(self.loaded.model.clone()) else { return };
        let model = playalike::Model::from(model);
        for agent in live.runner.agents_mut() {
            *agent = model.agent(agent.entity(), self.random.next_word());
        }
        self.changes.clear();
    }

    fn status(&self, behaviors: &[String], vocabulary: Option<&Vocabulary>) -> Value {
        let Self { loaded, .. } = self;
        let seats = self.clients.values().filter_map(|client| client.live_player.as_ref());
        let model = loaded.model.clone().map(playalike::Model::from);
        let (misspelt, unknown) = loaded.unknown_names(vocabulary);
        // Of a game that is not played here, only learning has seen the names.
        let from_takes = self.learning.misspelt().iter().filter(|_| vocabulary.is_none());
        json!({
            "project": self.project.name,
            "setting": self.setting,
            "people": Vec::from_iter(seats.map(|live_player| (live_player.player.entity, &live_player.player.name))),
            "crowd": if loaded.model.is_some() { self.crowd } else { 0 },
            "agents": Vec::from_iter(self.live.iter().flat_map(|live| live.runner.agents()).map(|it| it.entity())),
            "behaviors": behaviors,
            "behavior": loaded.name,
            "outline": loaded.model.as_ref().map(inspector::outline),
            "dials": loaded.model.as_ref().and_then(AnyModel::tree).map(|model| &model.tuning.dials),
            "is_learned": loaded.is_learned(),
            "is_stale": loaded.is_stale(),
            "problems": all_described(self.map_problem.iter().chain(&loaded.problems)),
            "game_failure": all_described(self.game_failure.iter().flat_map(|error| error.problems())),
            "has_game_file": self.project.stamp(GAME_FILE).is_some(),
            "misspelt": all_described(misspelt.iter().chain(from_takes)),
            "unknown": all_described(&unknown),
            "warnings": all_described(model.iter().flat_map(|model| model.warnings())),
            "learning": self.learning.status(),
            "proposals": self.proposals.status,
            "recordings": self.recordings,
        })
    }
}
