//! All the traces of some recordings, of which only one batch is in memory at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use playalike_scene::recording::{Playback, RecordingSource};
use playalike_scene::{EntityId, Point, Problem, Seconds, Symbol};
use playalike_tree::Settings;
use playalike_tree::choice::Feature;
use playalike_tree::movement::Ground;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::actions::parameters_of;
use crate::identities::{IdCounts, Identities};
use crate::{Trace, TraceOrigin};

/// What is kept of a trace between the passes over its recording.
#[derive(Clone, Debug)]
pub struct TraceInfo {
    pub origin: TraceOrigin,
    pub actions: usize,
    pub interval: Seconds,
    pub ground: Ground,
    pub(crate) has_controls: bool,
    near: f32,
    /// Where the player is on the first tick, if in the scene.
    pub(crate) start: Option<Point>,
    /// How often the player used each verb, and whether ever with a point or args.
    pub verbs: BTreeMap<Symbol, (usize, bool)>,
    fingerprint: u64,
}

#[derive(Clone)]
pub struct Traces<'a> {
    pub recordings: &'a dyn RecordingSource,
    pub(crate) settings: Settings,
    identities: Arc<Identities>,
    /// In an order that depends on their contents alone.
    infos: Vec<TraceInfo>,
}

impl<'a> Traces<'a> {
    /// Of all the players who acted.
    pub fn new(
        recordings: &'a dyn RecordingSource,
        settings: &Settings,
        warnings: &mut Vec<Problem>,
    ) -> Result<Self, Problem> {
        let (mut infos, mut first, mut id_counts) = (Vec::new(), 0, IdCounts::default());
        recordings.in_batches(&mut |batch| {
            batch.iter().for_each(|recording| id_counts.add(recording));
            let traces = Trace::all(batch, settings, warnings);
            infos.extend(traces.iter().map(|trace| TraceInfo::new(first + trace.place, trace)));
            first += batch.len();
            Ok(())
        })?;
        infos.sort_by(|one, other| {
            (one.origin.order(), one.fingerprint).cmp(&(other.origin.order(), other.fingerprint))
        });
        let near: FxHashMap<Symbol, f32> =
            infos.iter().map(|it| (it.origin.map, it.near)).collect();
        let identities = Arc::new(id_counts.finish(|map| near.get(&map).copied().unwrap_or(0.0)));
        Ok(Self { recordings, settings: settings.clone(), identities, infos })
    }

    /// Whether the designer lets a model use the feature, and it will mean the same in another match.
    pub fn may_use(&self, feature: Feature) -> bool {
        !self.settings.overlooks(feature) && self.identities.lasts(feature)
    }

    pub fn infos(&self) -> &[TraceInfo] {
        &self.infos
    }

    pub fn origins(&self) -> impl ExactSizeIterator<Item = &TraceOrigin> + Clone {
        self.infos.iter().map(|info| &info.origin)
    }

    /// The players' names, in order.
    pub(crate) fn players(&self) -> Vec<String> {
        Vec::from_iter(BTreeSet::from_iter(self.origins().map(|origin| origin.player.name.clone())))
    }

    pub fn only(&self, is_wanted: impl Fn(&TraceOrigin) -> bool) -> Self {
        let mut some = self.clone();
        some.infos.retain(|info| is_wanted(&info.origin));
        some
    }

    /// One pass, in parallel. `work` is also given the trace's index, by which its results are ordered.
    pub fn map<T: Send>(
        &self,
        work: impl Fn(usize, &Trace<'_>) -> T + Sync,
    ) -> Result<Vec<T>, Problem> {
        let keys = self.origins().map(|origin| (origin.recording, origin.player.entity));
        let indices: FxHashMap<(usize, EntityId), usize> = keys.zip(0..).collect();
        let (mut results, mut first) = (Vec::from_iter(self.origins().map(|_| None)), 0);
        self.recordings.in_batches(&mut |batch| {
            let mut traces = Trace::all(batch, &self.settings, &mut Vec::new());
            // The longest first, so that no thread is left with it at the end.
            traces.sort_by_key(|trace| std::cmp::Reverse(trace.recording.ticks.len()));
            let known = traces.iter().filter_map(|trace| {
                let index = *indices.get(&(first + trace.place, trace.player.entity))?;
                (self.infos[index].fingerprint == trace.fingerprint()).then_some((index, trace))
            });
            let done = known.par_bridge().map(|(index, trace)| (index, work(index, trace)));
            for (index, result) in done.collect::<Vec<_>>() {
                results[index] = Some(result);
            }
            first += batch.len();
            Ok(())
        })?;
        let changed = |origin: &TraceOrigin| {
            let cause = "the recording changed while it was being learned from";
            Problem::new(origin.file.as_ref(), cause)
                .hint("wait until the game has finished it, or leave it out")
        };
        let with_origins = results.into_iter().zip(self.origins());
        with_origins.map(|(it, origin)| it.ok_or_else(|| changed(origin))).collect()
    }
}

impl TraceInfo {
    fn new(place: usize, trace: &Trace<'_>) -> Self {
        let mut playback = Playback::new(&trace.recording.ticks);
        let mut verbs = BTreeMap::new();
        for step in &trace.steps {
            let (count, has_parameters) = verbs.entry(step.action.verb).or_insert((0, false));
            *count += 1;
            *has_parameters |= parameters_of(step.action).next().is_some();
        }
        Self {
            origin: TraceOrigin::new(place, trace.recording, trace.player),
            actions: trace.steps.len(),
            interval: trace.interval,
            ground: Ground::of(&trace.level.terrain),
            has_controls: trace.recording.controls_of(trace.player.entity).next().is_some(),
            near: trace.near(),
            start: playback.settle(0).get(trace.player.entity).map(|entity| entity.pose.position),
            verbs,
            fingerprint: trace.fingerprint(),
        }
    }
}
