//! A level with its scene.

use std::sync::Arc;

use playalike::{Degrees, Entity, EntityId, Level, Point, Pose, Scene, Symbol, Value};
use playalike_scene::recording::Change;
use pyo3::exceptions::{PyKeyError, PyValueError};
use pyo3::prelude::*;

use crate::json;

#[derive(Clone)]
#[pyclass(module = "playalike._native")]
pub struct World {
    pub level: Arc<Level>,
    pub scene: Scene,
}

impl World {
    fn pose_of(&self, id: u32) -> PyResult<Pose> {
        self.scene.get(EntityId(id)).map(|it| it.pose).ok_or_else(|| PyKeyError::new_err(id))
    }
}

#[pymethods]
impl World {
    #[new]
    fn new(map: &str, terrain: &str, reach: f32) -> PyResult<Self> {
        let level = Level::new(map.into(), json::read("terrain", terrain)?, reach);
        Ok(Self { level: level.into(), scene: Scene::default() })
    }

    fn map(&self) -> &str {
        self.level.map.as_str()
    }

    fn put(&mut self, entities: &str) -> PyResult<()> {
        let whole = |change: Change| {
            let pose =
                Pose { position: change.position?, facing: change.facing.unwrap_or_default() };
            let mut entity = Entity::new(change.id, change.kind?, pose);
            entity.attributes = change.attributes;
            Some(entity)
        };
        let entities: Option<Vec<_>> =
            json::read::<Vec<Change>>("an entity", entities)?.into_iter().map(whole).collect();
        let entities = entities
            .ok_or_else(|| PyValueError::new_err("an entity needs a kind and a position"))?;
        entities.into_iter().for_each(|entity| drop(self.scene.insert(entity)));
        Ok(())
    }

    fn remove(&mut self, id: u32) -> bool {
        self.scene.remove(EntityId(id)).is_some()
    }

    fn move_all(&mut self, moves: &str) -> PyResult<usize> {
        let moves: Vec<(EntityId, Point, Option<Degrees>)> =
            json::read("ids, positions or facings", moves)?;
        let pose = |(id, position, facing): (EntityId, Point, Option<Degrees>)| {
            Some((id, Pose { position, facing: facing.unwrap_or(self.scene.get(id)?.pose.facing) }))
        };
        let poses = Vec::from_iter(moves.into_iter().filter_map(pose));
        Ok(self.scene.set_poses(poses))
    }

    fn set_all(&mut self, name: &str, values: &str) -> PyResult<usize> {
        let values: Vec<(EntityId, Value)> = json::read("ids or values", values)?;
        Ok(self.scene.set_attribute(name.into(), values))
    }

    fn entities(&self, kind: Option<&str>) -> PyResult<String> {
        let is_wanted = |it: &&Entity| kind.is_none_or(|kind| it.kind() == Symbol::new(kind));
        let entities =
            self.scene.entities().filter(is_wanted).filter_map(|it| Change::between(None, it));
        json::write(&Vec::from_iter(entities))
    }

    fn entity(&self, id: u32) -> PyResult<String> {
        json::write(&self.scene.get(EntityId(id)).and_then(|it| Change::between(None, it)))
    }

    /// Where it first bends, and its length.
    fn route(&self, id: u32, to: &str) -> PyResult<String> {
        let route =
            self.level.navigator(&self.scene).route(self.pose_of(id)?, json::read("a point", to)?);
        json::write(&route.map(|it| (it.next, it.length)))
    }

    fn step_toward(&mut self, id: u32, to: &str, distance: f32) -> PyResult<()> {
        let pose = self.level.navigator(&self.scene).step_toward(
            self.pose_of(id)?,
            json::read("a point", to)?,
            distance,
        );
        self.scene.set_poses([(EntityId(id), pose)]);
        Ok(())
    }
}
