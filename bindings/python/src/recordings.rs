//! Sets of recordings, and stepping through one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use playalike::learning::{Checks, RecordingSet};
use playalike::{Attributes, Error, Level, Scene, Terrain};
use playalike_output::files::NamedFile;
use playalike_project::Reading;
use playalike_project::export::{ExportFormat, export_bytes};
use playalike_scene::recording::Tick;
use pyo3::prelude::*;
use serde_json::json;

use crate::job::Job;
use crate::world::World;

#[pyclass(frozen, module = "playalike._native")]
pub struct Recordings(pub RecordingSet);

#[pyclass(module = "playalike._native")]
pub struct Replay {
    ticks: std::vec::IntoIter<Tick>,
    world: World,
    held: BTreeMap<u32, Attributes>,
}

#[pymethods]
impl Recordings {
    #[staticmethod]
    fn open(py: Python<'_>, job: &Job, paths: Vec<PathBuf>, skip_bad: bool) -> PyResult<Self> {
        let reading = Reading { skip_bad, hold_all: false };
        job.run(py, move |context| RecordingSet::read(&paths, reading, &context.monitor).map(Self))
    }

    #[staticmethod]
    fn joined(py: Python<'_>, job: &Job, sets: Vec<Py<Self>>) -> PyResult<Self> {
        job.run(py, move |_| {
            let all = sets.iter().map(|set| set.get().0.clone().into_recordings());
            Ok(Self(
                Vec::from_iter(all.collect::<Result<Vec<_>, _>>()?.into_iter().flatten()).into(),
            ))
        })
    }

    fn without_personal_text(&self, py: Python<'_>, job: &Job) -> PyResult<Self> {
        let mut kept = self.0.clone();
        job.run(py, move |context| {
            Checks::default().remove_personal_text(&mut kept, None, &context.monitor)?;
            Ok(Self(kept))
        })
    }

    fn describe(&self) -> String {
        let matches = self.0.infos.iter().map(|it| {
            json!({
                "name": it.file.to_string_lossy(), "game": it.game, "map": it.map, "players": it.players,
                "ticks": it.ticks, "actions": it.actions, "seconds": it.duration,
            })
        });
        json!(Vec::from_iter(matches)).to_string()
    }

    fn of_groups(&self, groups: BTreeSet<String>) -> Self {
        let mut kept = self.0.clone();
        kept.keep_players(|player| groups.contains(player.group()));
        Self(kept)
    }

    fn save(this: Py<Self>, py: Python<'_>, job: &Job, folder: PathBuf) -> PyResult<usize> {
        job.run(py, move |context| Ok(this.get().0.copy_to(&folder, &context.monitor)?.commit()?))
    }

    fn export(this: Py<Self>, py: Python<'_>, job: &Job) -> PyResult<Vec<NamedFile>> {
        job.run(py, move |context| {
            export_bytes(&this.get().0, ExportFormat::Parquet, &context.monitor)
        })
    }

    /// A row for each player of each match.
    fn outcomes(this: Py<Self>, py: Python<'_>, job: &Job) -> PyResult<String> {
        job.run(py, move |_| {
            let mut rows = Vec::new();
            for recording in (0..).map_while(|place| this.get().0.get(place)) {
                let recording = recording?;
                rows.extend(recording.header.players.iter().map(|it| {
                    json!({
                        "match": recording.name, "map": recording.header.map, "player": it.name, "group": it.group(),
                        "source": it.source, "outcomes": recording.outcomes_of(it.entity),
                    })
                }));
            }
            Ok(json!(rows).to_string())
        })
    }

    fn replay(this: Py<Self>, py: Python<'_>, job: &Job, place: usize) -> PyResult<Replay> {
        job.run(py, move |_| {
            let missing = || Error::new("the recordings", format!("none has the index {place}"));
            let recording = this.get().0.get(place).ok_or_else(missing)??;
            let header = recording.header;
            let level = Level::new(
                header.map,
                header.terrain.unwrap_or(Terrain::Open),
                header.reach.unwrap_or(1.0),
            );
            let world = World { level: Arc::new(level), scene: Scene::default() };
            Ok(Replay { ticks: recording.ticks.into_iter(), world, held: BTreeMap::new() })
        })
    }
}

#[pymethods]
impl Replay {
    /// The next tick's world, and what happens in it.
    fn advance(&mut self) -> Option<(World, String)> {
        let tick = self.ticks.next()?;
        tick.apply_to(&mut self.world.scene);
        for controls in &tick.controls {
            self.held.entry(controls.actor.0).or_default().set_all(controls.values.iter());
        }
        let happenings = json!({ "t": tick.time, "controls": self.held, "actions": tick.actions });
        Some((self.world.clone(), happenings.to_string()))
    }
}
