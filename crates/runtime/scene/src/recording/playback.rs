use super::{PackedChange, Tick};
use crate::{Entity, EntityId, Pose, Scene, Symbol, Value};

/// What takes back one change to the scene.
enum Undo {
    Entity(EntityId, Option<Entity>),
    Pose(EntityId, Pose),
    Attribute(EntityId, Symbol, Value),
}

/// The scene at any tick of a recording. Going back costs only what changed meanwhile, however
/// large the world is.
pub struct Playback<'a> {
    ticks: &'a [Tick],
    scene: Scene,
    /// How many ticks the scene includes.
    applied: usize,
    undo: Vec<Undo>,
    /// Where in `undo` each of the latest ticks starts.
    marks: Vec<usize>,
}

impl<'a> Playback<'a> {
    pub fn new(ticks: &'a [Tick]) -> Self {
        Self { ticks, scene: Scene::default(), applied: 0, undo: Vec::new(), marks: Vec::new() }
    }

    /// The scene in which the actions of tick `index` were taken. It goes back no further than
    /// the last [`Self::settle`].
    pub fn seek(&mut self, index: usize) -> &Scene {
        while self.applied <= index
            && let Some(tick) = self.ticks.get(self.applied)
        {
            self.marks.push(self.undo.len());
            for &id in &tick.remove {
                self.undo.push(Undo::Entity(id, self.scene.remove(id)));
            }
            tick.set.iter().for_each(|change| self.apply(change));
            self.applied += 1;
        }
        while self.applied > index + 1
            && let Some(mark) = self.marks.pop()
        {
            self.undo.drain(mark..).rev().for_each(|undo| take_back(&mut self.scene, undo));
            self.applied -= 1;
        }
        &self.scene
    }

    /// Seeks, and forgets how to go back any further.
    pub fn settle(&mut self, index: usize) -> &Scene {
        for tick in self.ticks.iter().take(index.saturating_add(1)).skip(self.applied) {
            tick.apply_to(&mut self.scene);
            self.applied += 1;
        }
        self.seek(index.min(self.ticks.len()));
        self.undo.clear();
        self.marks.clear();
        &self.scene
    }

    fn apply(&mut self, change: PackedChange<'_>) {
        let id = change.id;
        let old = self.scene.get(id);
        if change.kind.is_some_and(|kind| old.is_none_or(|old| old.kind() != kind)) {
            self.undo.push(Undo::Entity(id, old.cloned()));
        }
        let Some(entity) = self.scene.entity_as(id, change.kind) else { return };
        self.undo.push(Undo::Pose(id, entity.pose));
        entity.pose.position = change.position.unwrap_or(entity.pose.position);
        entity.pose.facing = change.facing.unwrap_or(entity.pose.facing);
        for (name, value) in change.attributes.iter() {
            self.undo.push(Undo::Attribute(id, name, entity.attributes.set(name, value)));
        }
    }
}

fn take_back(scene: &mut Scene, undo: Undo) {
    match undo {
        Undo::Entity(_, Some(entity)) => drop(scene.insert(entity)),
        Undo::Entity(id, None) => drop(scene.remove(id)),
        Undo::Pose(id, pose) => scene.get_mut(id).into_iter().for_each(|entity| entity.pose = pose),
        Undo::Attribute(id, name, value) => {
            if let Some(entity) = scene.get_mut(id) {
                entity.attributes.set(name, value);
            }
        }
    }
}
