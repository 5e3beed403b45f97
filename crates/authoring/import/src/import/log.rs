//! One match's rows as plain data, in the order of time.

use std::collections::BTreeMap;

use playalike_scene::recording::{Action, Event, Source};
use playalike_scene::{Attributes, EntityId, Point, Symbol, Value};

use crate::angles::Rotation;

/// Where a row was written.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    pub table: u32,
    pub line: u32,
}

/// One row of a table of states.
#[derive(Clone, Default, PartialEq)]
pub struct Sample {
    /// Minus infinity for what is there from the start.
    pub time: f64,
    pub origin: Origin,
    pub map: Option<Symbol>,
    pub kind: Option<Symbol>,
    pub position: Option<Point>,
    pub facing: Option<Rotation>,
    pub is_removed: bool,
    pub values: Vec<(Symbol, Value)>,
}

/// What the tables say of whoever plays an entity.
#[derive(Clone, Default)]
pub struct Identity {
    pub name: Option<String>,
    /// What tells one person from another better than a name does.
    pub account: Option<String>,
    pub group: Option<String>,
    pub source: Option<Source>,
    /// Whether a table of players has it.
    pub is_listed: bool,
}

/// Times are in seconds, and points have x and y on the ground.
#[derive(Clone, Default)]
pub struct Log {
    /// The match's, as the tables give it.
    pub name: String,
    /// From 1, if the match was cut into several.
    pub part: Option<usize>,
    pub game: Option<Symbol>,
    pub map: Option<Symbol>,
    /// What a table of matches says of whoever played it.
    pub usual_identity: Identity,
    pub is_open: bool,
    pub speed: Option<f32>,
    pub reach: Option<f32>,
    pub identities: BTreeMap<EntityId, Identity>,
    /// Empty until it is settled who plays.
    pub players: Vec<EntityId>,
    pub tracks: BTreeMap<EntityId, Vec<Sample>>,
    /// The times at which anything was sampled, in rising order.
    pub frames: Vec<f64>,
    pub actions: Vec<(f64, Action)>,
    pub controls: Vec<(f64, EntityId, Symbol, Value)>,
    pub events: Vec<(f64, Event)>,
    /// By player. Under None are those that a table of matches gives for all its players.
    pub outcomes: BTreeMap<Option<EntityId>, Attributes>,
}

impl Sample {
    /// None unless both have a position.
    pub fn distance(&self, other: &Self) -> Option<f32> {
        Some(self.position?.distance(other.position?))
    }
}

impl Identity {
    /// Takes from `other` what it does not say itself.
    pub fn fill_in(&mut self, other: &Self) {
        self.name = self.name.take().or_else(|| other.name.clone());
        self.account = self.account.take().or_else(|| other.account.clone());
        self.group = self.group.take().or_else(|| other.group.clone());
        self.source = self.source.or(other.source);
        self.is_listed |= other.is_listed;
    }
}

impl Log {
    pub fn samples(&self) -> impl Iterator<Item = &Sample> + Clone {
        self.tracks.values().flatten()
    }

    pub fn actors(&self) -> impl Iterator<Item = EntityId> {
        let of_controls = self.controls.iter().map(|control| control.1);
        self.actions.iter().map(|(_, action)| action.actor).chain(of_controls)
    }

    pub fn kind(&self, id: EntityId) -> Option<Symbol> {
        self.tracks.get(&id)?.first()?.kind
    }

    /// The times of its first and last states.
    pub fn span(&self) -> Option<(f64, f64)> {
        Some((*self.frames.first()?, *self.frames.last()?))
    }

    /// An entity's latest sample by this time, if that or one just before it has a position.
    pub fn placed_sample(&self, id: EntityId, time: f64) -> Option<&Sample> {
        const MOST_WITHOUT: usize = 8;
        let track = self.tracks.get(&id)?;
        let earlier = &track[..track.partition_point(|sample| sample.time <= time)];
        earlier.iter().rev().take(MOST_WITHOUT).find(|sample| sample.position.is_some())
    }

    /// After the samples' times have changed.
    pub fn find_frames(&mut self) {
        self.frames = self.samples().map(|it| it.time).filter(|it| it.is_finite()).collect();
        self.frames.sort_by(f64::total_cmp);
        self.frames.dedup();
        self.frames.shrink_to_fit();
    }

    /// Stable, so rows of one time keep their order.
    pub fn sort(&mut self) {
        for track in self.tracks.values_mut() {
            track.sort_by(|left, right| left.time.total_cmp(&right.time));
        }
        self.find_frames();
        self.actions.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.actor.cmp(&b.1.actor)));
        self.controls.sort_by(|left, right| left.0.total_cmp(&right.0).then(left.1.cmp(&right.1)));
        self.events.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.actor.cmp(&b.1.actor)));
    }
}
