//! One match's rows as plain data, in the order of time.

use std::collections::BTreeMap;

use playalike_scene::recording::{Action, Event, Source};
use playalike_scene::{Attributes, EntityId, Symbol, Value};
use rayon::prelude::*;

use super::medians::count_below;
use super::store::{Sample, Track};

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
    pub tracks: BTreeMap<EntityId, Track>,
    /// The times at which anything was sampled, in rising order.
    pub frames: Vec<f64>,
    pub actions: Vec<(f64, Action)>,
    pub controls: Vec<(f64, EntityId, Symbol, Value)>,
    pub events: Vec<(f64, Event)>,
    /// By player. Under None are those that a table of matches gives for all its players.
    pub outcomes: BTreeMap<Option<EntityId>, Attributes>,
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
    /// For guesses, which are made from a log that is in memory.
    pub fn samples(&self) -> impl Iterator<Item = &Sample> + Clone {
        self.tracks.values().flat_map(|track| track.iter())
    }

    pub fn is_on_disk(&self) -> bool {
        self.tracks.values().any(Track::is_on_disk)
    }

    /// In the order of their ids.
    pub fn each_track<T: Send>(&self, work: impl Fn(EntityId, &[Sample]) -> T + Sync) -> Vec<T> {
        self.each_of(&Vec::from_iter(self.tracks.keys().copied()), work)
    }

    pub fn each_player<T: Send>(&self, work: impl Fn(EntityId, &[Sample]) -> T + Sync) -> Vec<T> {
        self.each_of(&self.players, work)
    }

    pub fn each_of<T: Send>(
        &self,
        ids: &[EntityId],
        work: impl Fn(EntityId, &[Sample]) -> T + Sync,
    ) -> Vec<T> {
        /// Fewer are not worth another thread.
        const FEWEST_SAMPLES: usize = 10_000;
        let fewest = FEWEST_SAMPLES / ids.first().map_or(1, |id| self.tracks[id].count().max(1));
        ids.par_iter()
            .with_min_len(fewest)
            .map(|&id| self.tracks[&id].with(|it| work(id, it)))
            .collect()
    }

    /// Takes in what later rows say of the match and its players.
    pub fn update(&mut self, mut later: Self) {
        (self.game, self.map) = (later.game.or(self.game), later.map.or(self.map));
        (self.speed, self.reach) = (later.speed.or(self.speed), later.reach.or(self.reach));
        later.usual_identity.fill_in(&self.usual_identity);
        (self.usual_identity, self.is_open) = (later.usual_identity, self.is_open || later.is_open);
        later.identities.into_iter().for_each(|(id, identity)| self.identify(id, identity));
        later
            .outcomes
            .into_iter()
            .for_each(|(id, own)| self.outcomes.entry(id).or_default().set_all(own.iter()));
    }

    /// The first row of a table of players says more than any other.
    pub fn identify(&mut self, id: EntityId, mut identity: Identity) {
        let known = self.identities.entry(id).or_default();
        if identity.is_listed && !known.is_listed {
            std::mem::swap(known, &mut identity);
        }
        known.fill_in(&identity);
    }

    /// Takes in what is said of several matches, this one among them.
    pub fn inherit(&mut self, common: &Self) {
        (self.game, self.map) = (self.game.or(common.game), self.map.or(common.map));
        (self.speed, self.reach) = (self.speed.or(common.speed), self.reach.or(common.reach));
        self.usual_identity.fill_in(&common.usual_identity);
        self.is_open |= common.is_open;
        common
            .identities
            .iter()
            .for_each(|(&id, it)| self.identities.entry(id).or_default().fill_in(it));
        common
            .outcomes
            .iter()
            .for_each(|(&id, own)| self.outcomes.entry(id).or_default().set_all(own.iter()));
    }

    /// This share of its frames, in memory.
    pub fn beginning(mut self, share: f64) -> Self {
        /// Fewer show no pattern, however many entities there are.
        const FEWEST_FRAMES: usize = 20;
        let count = FEWEST_FRAMES.max((share * self.frames.len() as f64) as usize);
        let end = self.frames.get(count).copied().unwrap_or(f64::INFINITY);
        let tracks = self
            .each_track(|id, all| (id, all[..all.partition_point(|it| it.time < end)].to_vec()));
        self.tracks = tracks
            .into_iter()
            .filter(|it| !it.1.is_empty())
            .map(|(id, own)| (id, own.into()))
            .collect();
        self.frames.truncate(count);
        self.actions.retain(|row| row.0 < end);
        self.controls.retain(|row| row.0 < end);
        self.events.retain(|row| row.0 < end);
        self
    }

    pub fn actors(&self) -> impl Iterator<Item = EntityId> {
        let of_controls = self.controls.iter().map(|control| control.1);
        self.actions.iter().map(|(_, action)| action.actor).chain(of_controls)
    }

    pub fn kind(&self, id: EntityId) -> Option<Symbol> {
        self.tracks.get(&id)?.start().kind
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

    /// Stable, so rows of one time keep their order. It also finds the frames.
    pub fn sort(&mut self) {
        /// Of tracks on the disk.
        const AT_A_TIME: usize = 16;
        let (mut frames, mut new) = (Vec::new(), Vec::new());
        let merge = |frames: &mut Vec<f64>, new: &mut Vec<f64>| {
            frames.append(new);
            frames.sort_by(f64::total_cmp);
            frames.dedup();
        };
        for some in Vec::from_iter(self.tracks.values_mut()).chunks_mut(AT_A_TIME) {
            let fewest = if some[0].is_on_disk() { 1 } else { AT_A_TIME };
            let unknown = |track: &mut &mut Track| {
                let mut times = track.sort();
                times.retain(|&time| frames.get(count_below(&frames, time)) != Some(&time));
                times
            };
            new.extend(
                some.par_iter_mut().with_min_len(fewest).map(unknown).collect::<Vec<_>>().concat(),
            );
            if new.len() > frames.len() {
                merge(&mut frames, &mut new);
            }
        }
        merge(&mut frames, &mut new);
        frames.shrink_to_fit();
        self.frames = frames;
        self.sort_doings();
    }

    pub fn sort_doings(&mut self) {
        self.actions.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.actor.cmp(&b.1.actor)));
        self.controls.sort_by(|left, right| left.0.total_cmp(&right.0).then(left.1.cmp(&right.1)));
        self.events.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.actor.cmp(&b.1.actor)));
    }
}
