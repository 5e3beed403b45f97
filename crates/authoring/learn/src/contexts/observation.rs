//! What one life of one player showed, decision by decision.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use playalike_context::{Behavior, ContextChange, ContextId, Steering};
use playalike_scene::Random;
use rustc_hash::{FxHashSet, FxHasher};

use crate::TraceOrigin;

/// One life of one player: from entering the scene until leaving it, or until a pause.
#[derive(Clone, Debug)]
pub struct Observation {
    pub origin: Arc<TraceOrigin>,
    /// The context in control at each decision.
    pub contexts: Vec<ContextId>,
    pub changes: Vec<ContextChange>,
    /// For each input, whether it was ever anything but nothing.
    pub(super) has_had_value: Vec<bool>,
    /// The same life in each of the behavior's mirrors.
    pub(super) reflections: Vec<Self>,
    /// The context at each decision whose inputs are kept. None where only a delay reaches.
    pub(super) rows: Vec<Option<ContextId>>,
    pub(super) frames: Vec<f32>,
    pub(super) frame_width: usize,
    /// For each output, its code in each row, where that is known. With steering, one more list has
    /// the move that the tree and the game's route would have made.
    pub(super) codes: Vec<Vec<Option<f32>>>,
}

impl Observation {
    /// Each player's part in each match, once however many lives it has.
    pub fn origins(lives: &[Self]) -> Vec<&TraceOrigin> {
        let mut seen = FxHashSet::default();
        let firsts = lives.iter().filter(|life| seen.insert(Arc::as_ptr(&life.origin)));
        firsts.map(|life| &*life.origin).collect()
    }

    /// The share of their decisions that networks can learn from.
    pub fn share_kept(lives: &[Self]) -> f64 {
        let kept = lives.iter().flat_map(|life| &life.rows).flatten().count();
        kept as f64 / lives.iter().map(|life| life.contexts.len()).sum::<usize>().max(1) as f64
    }

    /// Of the decisions at which a route led on to the target, the share at which they took it.
    pub fn share_by_route(lives: &[Self], behavior: &Behavior) -> f64 {
        let Some(steering) = &behavior.steering else { return 0.0 };
        let moves = lives.iter().flat_map(|life| {
            let (made, scripted) = (steering.output, behavior.outputs.len());
            life.codes[made].iter().zip(&life.codes[scripted])
        });
        let known = moves.filter_map(|(made, scripted)| made.zip(*scripted));
        let on_the_way = known.filter(|&(_, scripted)| Steering::is_step(scripted as usize));
        let alike = on_the_way.clone().filter(|(made, scripted)| made == scripted);
        alike.count() as f64 / on_the_way.count().max(1) as f64
    }

    /// Each stretch stays with the chance `share`, with the decisions that its delays reach back to.
    pub fn keep_stretches(&mut self, share: f64, (lead_in, length): (usize, usize), lots: Random) {
        let is_kept = |decision: usize| lots.fork((decision / length) as u64).unit() < share;
        let is_needed = |&decision: &usize| is_kept(decision) || is_kept(decision + lead_in);
        let needed = Vec::from_iter((0..self.contexts.len()).filter(is_needed));
        self.rows =
            needed.iter().map(|&it| Some(self.contexts[it]).filter(|_| is_kept(it))).collect();
        let mut frames = Vec::with_capacity(needed.len() * self.frame_width);
        needed.iter().for_each(|&decision| frames.extend_from_slice(self.frame(decision)));
        self.frames = frames;
        for codes in &mut self.codes {
            *codes = needed.iter().map(|&decision| codes[decision]).collect();
        }
    }

    /// The inputs in one row.
    pub(super) fn frame(&self, row: usize) -> &[f32] {
        &self.frames[row * self.frame_width..][..self.frame_width]
    }

    pub fn fingerprint(&self) -> u64 {
        let mut hasher = FxHasher::default();
        let numbers = self.frames.iter().chain(self.codes.iter().flatten().flatten());
        numbers.for_each(|number| number.to_bits().hash(&mut hasher));
        hasher.finish()
    }

    pub(super) fn new(behavior: &Behavior, origin: Arc<TraceOrigin>) -> Self {
        Self {
            origin,
            rows: Vec::new(),
            has_had_value: vec![false; behavior.inputs.len()],
            contexts: Vec::new(),
            changes: Vec::new(),
            reflections: Vec::new(),
            frames: Vec::new(),
            frame_width: behavior.frame_width,
            codes: vec![
                Vec::new();
                behavior.outputs.len() + usize::from(behavior.steering.is_some())
            ],
        }
    }
}
