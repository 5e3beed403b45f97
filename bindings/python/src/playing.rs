//! Play whose loop is Python's: a match that it steps, and a policy that it asks.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use playalike::learning::Setup;
use playalike::{Attributes, EntityId, Error, Level, Source};
use playalike_project::key_file;
use playalike_project::session::{Session, check_model, map_named};
use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::json;

use crate::errors::raised;
use crate::game::Game;
use crate::job::{Context, Job};
use crate::json;
use crate::model::Model;
use crate::recordings::Recordings;
use crate::world::World;

#[pyclass(module = "playalike._native")]
pub struct Match {
    /// Only because a class must be `Sync`. It is never locked.
    session: Mutex<Session>,
    level: Arc<Level>,
    context: Context,
}

#[pyclass(module = "playalike._native")]
pub struct Policy(playalike_external::Policy);

#[derive(Deserialize)]
struct Naming {
    name: String,
    players: Vec<String>,
    played_by: Source,
    keep_names: bool,
    key: Option<PathBuf>,
}

impl Match {
    fn session(&mut self) -> &mut Session {
        self.session.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Match {
    #[new]
    fn new(
        game: &Game,
        map: Option<&str>,
        seed: u64,
        players: usize,
        model: Option<&Model>,
    ) -> PyResult<Self> {
        let context = Context::default();
        let start = || {
            let game = game.open(None, model.map_or("".as_ref(), Model::path), &context)?;
            let (model, map) = (model.map(|it| &it.model), map_named(game.spec(), map)?);
            model.map(|model| check_model(game.spec(), model, &context.monitor)).transpose()?;
            Session::start(&*game, &Setup { map, seed, rate: None }, players, model)
        };
        let session = context.conclude(start())?;
        Ok(Self {
            level: session.runner.match_.level().clone().into(),
            session: session.into(),
            context,
        })
    }

    fn world(&mut self) -> World {
        World { level: self.level.clone(), scene: self.session().runner.match_.scene().clone() }
    }

    fn step(&mut self, controls: &str) -> PyResult<()> {
        let controls: Vec<Attributes> = json::read("controls", controls)?;
        let stepped = self.session().step(&controls);
        self.context.conclude(stepped)
    }

    fn describe(&mut self) -> String {
        let session = self.session();
        let description = json!({
            "players": session.players,
            "time": session.runner.time(),
            "is_over": session.runner.match_.is_over(),
            "has_ended": session.has_ended(),
            "outcomes": session.outcomes(),
        });
        description.to_string()
    }

    fn recording(&mut self, py: Python<'_>, job: &Job, naming: &str) -> PyResult<Recordings> {
        let Naming { name, players, played_by, keep_names, key } = json::read("recording", naming)?;
        let pseudonyms = (!keep_names).then(|| key_file::pseudonyms(key));
        let recording = self.session().recording(name, (&players, played_by), pseudonyms.as_ref());
        job.run(py, move |_| Ok(Recordings(vec![recording?].into())))
    }
}

#[pymethods]
impl Policy {
    #[new]
    fn new(
        game: &Game,
        model: &Model,
        players: Vec<u32>,
        map: Option<&str>,
        seed: u64,
        reply: &str,
    ) -> PyResult<Self> {
        let begin = || {
            let game = game
                .description()
                .ok_or_else(|| Error::new("the game", "it has a loop of its own"))?;
            check_model(&game.spec, &model.model, &Default::default())?;
            let setup = Setup { map: map_named(&game.spec, map)?, seed, rate: None };
            let players = Vec::from_iter(players.into_iter().map(EntityId));
            Ok::<_, Error>(playalike_external::Policy::begin(
                (game, &model.model),
                &players,
                &setup,
                reply,
            )?)
        };
        begin().map(Self).map_err(raised)
    }

    fn decide(&mut self) -> PyResult<String> {
        json::write(&self.0.decide())
    }

    fn observe(&mut self, reply: &str) -> PyResult<()> {
        self.0.observe(reply).map_err(raised)
    }
}
