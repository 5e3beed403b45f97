//! A game to play: one that the command takes, or one that is written in Python.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use playalike::{Error, learning};
use playalike_cli::{GameArgument, World, games};
use playalike_external::{Description, HostedGame, Instance};
use pyo3::prelude::*;

use crate::errors::raised;
use crate::job::Context;

#[pyclass(frozen, module = "playalike._native")]
pub struct Game(Kind);

enum Kind {
    /// With the file of its world, if one is named.
    Named(GameArgument, Option<PathBuf>),
    /// With what makes an instance: an object that has the methods `answer` and `close`.
    Hosted(Box<Description>, Arc<Py<PyAny>>),
}

struct PythonInstance(Py<PyAny>);

#[pymethods]
impl Game {
    #[staticmethod]
    fn named(word: OsString, world: Option<PathBuf>) -> PyResult<Self> {
        let playable = games::choices(learning::GameSpec::is_playable);
        let words = Vec::from_iter(playable.map(|it| it.get_name().to_owned())).join(", ");
        let unknown = || {
            raised(Error::new(
                &word,
                format!("a game is one of {words}, or the path of a game.toml"),
            ))
        };
        Ok(Self(Kind::Named(GameArgument::named(&word).ok_or_else(unknown)?, world)))
    }

    /// `settings` is the text of a `game.toml` without its command.
    #[staticmethod]
    fn hosted(name: PathBuf, settings: &str, start: Py<PyAny>) -> PyResult<Self> {
        Ok(Self(Kind::Hosted(
            Description::parse(&name, settings).map_err(raised)?.into(),
            start.into(),
        )))
    }
}

impl Game {
    pub fn description(&self) -> Option<&Description> {
        if let Kind::Hosted(description, _) = &self.0 { Some(description) } else { None }
    }

    /// `model` is the path of the one that is to play.
    pub fn open(
        &self,
        players: Option<usize>,
        model: &Path,
        context: &Context,
    ) -> Result<Arc<dyn learning::Game>, Error> {
        match &self.0 {
            Kind::Named(game, world) => {
                World { world: world.clone() }.of(game.open_for(players)?, model)
            }
            Kind::Hosted(description, start) => {
                let (start, context) = (start.clone(), context.clone());
                let start = move || instance(&start, context.clone());
                Ok(Arc::new(HostedGame { description: *description.clone(), start }))
            }
        }
    }
}

fn instance(start: &Py<PyAny>, context: Context) -> Result<Instance, Error> {
    let instance =
        PythonInstance(Python::attach(|py| start.call0(py)).map_err(|it| context.keep(it))?);
    Ok(Box::new(move |request| {
        // An environment may be too slow to wait for the end of its match.
        if context.monitor.is_cancelled() {
            return Err(Error::new("the match", "this was cancelled"));
        }
        instance.answer(request).map_err(|exception| context.keep(exception))
    }))
}

impl PythonInstance {
    fn answer(&self, request: &str) -> PyResult<String> {
        Python::attach(|py| self.0.call_method1(py, "answer", (request,))?.extract(py))
    }
}

impl Drop for PythonInstance {
    fn drop(&mut self) {
        Python::try_attach(|py| {
            if let Err(exception) = self.0.call_method0(py, "close") {
                exception.write_unraisable(py, None);
            }
        });
    }
}
