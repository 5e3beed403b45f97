//! What a report can tell of one step, once its recording is closed.

use playalike_scene::recording::Action;
use playalike_scene::{EntityId, Point, Seconds, Symbol};

use crate::ghost::Ghost;

#[derive(Clone, Debug)]
pub struct StepExcerpt {
    pub start: Seconds,
    pub acted_at: Seconds,
    pub action: Action,
    pub target: Option<EntitySnapshot>,
}

/// An entity as it was when the player acted.
#[derive(Clone, Copy, Debug)]
pub struct EntitySnapshot {
    pub id: EntityId,
    /// Unless it was gone by then.
    pub kind_and_place: Option<(Symbol, Point)>,
}

impl Ghost<'_> {
    pub(crate) fn excerpt(&mut self) -> StepExcerpt {
        let step = self.step;
        StepExcerpt {
            start: step.start,
            acted_at: self.trace.recording.ticks[step.action_tick].time,
            action: step.action.clone(),
            target: step.action.target.map(|target| self.snapshot(target)),
        }
    }

    pub(crate) fn snapshot(&mut self, id: EntityId) -> EntitySnapshot {
        let entity = self.hindsight(Seconds(f64::MAX)).and_then(|(view, _)| view.scene.get(id));
        EntitySnapshot {
            id,
            kind_and_place: entity.map(|entity| (entity.kind(), entity.pose.position)),
        }
    }
}
