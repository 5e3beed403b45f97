//! The same play in several recordings: a copy, a second import, or a part of a longer one.

use playalike_scene::recording::Recording;
use playalike_scene::{Point, Random};
use rustc_hash::FxHashMap;

/// A landmark stands for so many of a player's moments in a row...
const RUN: usize = 16;
/// ...and one such run in so many is kept, by its own digest, so that any excerpt keeps the same.
const SPACING: u64 = 8;
const FEWEST_LANDMARKS: usize = 3;

/// What one player did in one recording. It leaves out names, ids and the clock's origin, which an import chooses.
#[derive(Clone, Default)]
pub struct PlayDigest {
    /// The ticks on which the player moved, acted or pressed anything.
    moments: usize,
    whole: u64,
    landmarks: Vec<u32>,
}

impl PlayDigest {
    /// For each of its players.
    pub fn all(recording: &Recording) -> Vec<Self> {
        let players = &recording.header.players;
        let seats: FxHashMap<_, usize> =
            players.iter().map(|player| player.entity).zip(0..).collect();
        let mut moments = vec![Vec::<(f64, u64)>::new(); players.len()];
        let of_point = |Point { x, y, .. }| u64::from(x.to_bits()) << 32 | u64::from(y.to_bits());
        for tick in &recording.ticks {
            let moves =
                tick.set.iter().filter_map(|change| Some((change.id, of_point(change.position?))));
            let actions =
                tick.actions.iter().map(|action| (action.actor, action.verb.to_bits().into()));
            let presses = tick.controls.iter().map(|controls| {
                let values = controls.values.iter().map(|(name, value)| {
                    let word = value.symbol().map_or(0, |word| word.to_bits());
                    u64::from(name.to_bits() ^ word) ^ value.number().map_or(0, f64::to_bits)
                });
                (controls.actor, Random::digest(values))
            });
            for (entity, word) in moves.chain(actions).chain(presses) {
                let Some(&seat) = seats.get(&entity) else { continue };
                match moments[seat].last_mut().filter(|last| last.0 == tick.time.0) {
                    Some(last) => last.1 = Random::digest([last.1, word]),
                    None => moments[seat].push((tick.time.0, word)),
                }
            }
        }
        moments.iter().map(|own| Self::of(own)).collect()
    }

    fn of(moments: &[(f64, u64)]) -> Self {
        // By the time between moments, since an excerpt or another import may start the clock anew.
        let word = |pair: &[(f64, u64)]| {
            let millis = ((pair[1].0 - pair[0].0) * 1e3 + 0.499).floor() as u64;
            Random::digest([pair[0].1, pair[1].1, millis])
        };
        let words = Vec::from_iter(moments.windows(2).map(word));
        let kept = words
            .windows(RUN)
            .filter(|run| (run[0] ^ run[RUN / 2].rotate_left(7)).is_multiple_of(SPACING));
        let landmarks = kept.map(|run| Random::digest(run.iter().copied()) as u32).collect();
        Self { moments: moments.len(), whole: Random::digest(words), landmarks }
    }

    /// Whether the player did anything after coming in.
    pub fn is_active(&self) -> bool {
        self.moments > 1
    }
}

/// For each play, another one that holds all of it and is kept. Of equal ones the first is kept.
pub fn repeats(plays: &[&PlayDigest]) -> Vec<Option<usize>> {
    let mut order = Vec::from_iter((0..plays.len()).filter(|&index| plays[index].is_active()));
    order.sort_by_key(|&index| std::cmp::Reverse(plays[index].moments));
    let (mut wholes, mut owners) = (FxHashMap::default(), FxHashMap::<u32, usize>::default());
    let mut originals = vec![None; plays.len()];
    for index in order {
        let PlayDigest { whole, landmarks, .. } = plays[index];
        let holder = landmarks.get(landmarks.len() / 2).and_then(|landmark| owners.get(landmark));
        let shared = landmarks.iter().filter(|landmark| owners.get(landmark) == holder).count();
        // The first may reach back over the cut.
        let is_within =
            shared >= FEWEST_LANDMARKS && shared + 1 + landmarks.len() / 20 >= landmarks.len();
        originals[index] = wholes.get(whole).or(holder.filter(|_| is_within)).copied();
        if originals[index].is_none() {
            wholes.insert(*whole, index);
            landmarks.iter().for_each(|&landmark| _ = owners.entry(landmark).or_insert(index));
        }
    }
    originals
}
