//! A model or a behavior, with the files from which it can be saved.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use playalike::learning::Monitor;
use playalike::{EntityId, Error};
use playalike_cli::DialOptions;
use playalike_output::files::{self, NamedFile};
use playalike_project::{inputs, model_folder};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use serde_json::json;

use crate::agents::Agent;
use crate::errors::raised;
use crate::job::Job;
use crate::json;

#[pyclass(frozen, module = "playalike._native")]
pub struct Model {
    pub model: playalike::Model,
    /// Empty for a behavior that was opened from its file.
    pub files: Arc<[NamedFile]>,
}

impl Model {
    pub fn with(&self, model: playalike::Model) -> Self {
        Self { model, files: self.files.clone() }
    }

    pub fn path(&self) -> &Path {
        self.model.any().path()
    }

    fn write(&self, folder: &Path, monitor: &Monitor) -> Result<(), Error> {
        if self.files.is_empty() {
            return Err(Error::new(
                self.path(),
                "this behavior is in its file already, and has learned nothing",
            ));
        } else if self.model.any().trained_on().is_some() {
            return Ok(model_folder::save(folder, &self.model, &self.files, monitor)?);
        }
        let planned = self.files.iter().map(|(name, bytes)| (folder.join(name), bytes.clone()));
        Ok(files::add(&Vec::from_iter(planned))?)
    }
}

#[pymethods]
impl Model {
    #[staticmethod]
    fn open(py: Python<'_>, job: &Job, path: PathBuf) -> PyResult<Self> {
        job.run(py, move |context| {
            let model = inputs::model(&path, &context.monitor)?;
            Ok(Self {
                model,
                files: if path.is_dir() { model_folder::read(&path).into() } else { [].into() },
            })
        })
    }

    #[staticmethod]
    fn from_files(files: Vec<(String, PyBackedBytes)>, dials: Option<&str>) -> PyResult<Self> {
        let is_inside =
            |name: &str| Path::new(name).components().all(|it| matches!(it, Component::Normal(_)));
        if let Some((name, _)) = files.iter().find(|(name, _)| !is_inside(name)) {
            return Err(raised(Error::new(name, "a model's file must lie within its folder")));
        }
        let named = Vec::from_iter(files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])));
        let mut model = playalike::Model::from_bytes(&named, &[]).map_err(raised)?;
        if let Some(dials) =
            dials.map(|it| json::read("dials", it)).transpose()?.filter(|it| *it != model.dials())
        {
            model = model.tuned(dials).map_err(raised)?;
        }
        Ok(Self {
            model,
            files: named.iter().map(|&(name, bytes)| (name.into(), bytes.into())).collect(),
        })
    }

    fn files(&self) -> Vec<(&str, &[u8])> {
        self.files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])).collect()
    }

    fn save(this: Py<Self>, py: Python<'_>, job: &Job, folder: PathBuf) -> PyResult<()> {
        job.run(py, move |context| this.get().write(&folder, &context.monitor))
    }

    fn tuned(&self, options: &str) -> PyResult<Self> {
        let options: DialOptions = json::read("dials", options)?;
        Ok(self.with(options.applied_to(&self.model).map_err(raised)?))
    }

    fn describe(&self) -> String {
        let model = &self.model;
        let habits = model.any().tree().into_iter().flat_map(|tree| {
            tree.tree.sites().map(|(site, _)| tree.entry(site)).map(|it| {
                json!({ "modifier": it.name(), "form": it.form, "decision_points": it.decision_points, "interventions": it.interventions })
            })
        });
        let description = json!({
            "path": self.path().to_string_lossy(),
            "trained_on": model.any().trained_on(),
            "dials": model.dials(),
            "habits": Vec::from_iter(habits),
            "control_dials": model.control_dials(),
            "players": model.players(),
            "decision_interval": model.decision_interval(),
        });
        description.to_string()
    }

    fn agent(&self, entity: u32, seed: u64) -> Agent {
        Agent(self.model.agent(EntityId(entity), seed))
    }

    fn restore(&self, saved: &[u8]) -> PyResult<Agent> {
        self.model.restore(saved).map(Agent).map_err(raised)
    }
}
