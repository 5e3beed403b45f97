//! Which ids last from match to match. A weight on one that does not would fall, in play, on
//! whatever gets that id next.

use playalike_scene::recording::Recording;
use playalike_scene::{EntityId, Point, Symbol, Value};
use playalike_tree::choice::{Detail, Family, Feature};
use rustc_hash::{FxHashMap, FxHashSet};

/// Of a kind's ids that recur. With few places to start from, some agree by chance.
const LEAST_SHARE_LASTING: f64 = 0.8;
/// Fewer entities may all differ in an attribute that is no id.
const FEWEST_HOLDERS: usize = 4;

/// Where one id first appeared as one kind, over the recordings of a map.
struct Starts {
    corners: [Point; 2],
    recordings: usize,
}

/// What the entities held in one attribute as they first appeared.
#[derive(Default)]
struct Holders {
    count: usize,
    own_ids: usize,
    words: FxHashMap<Symbol, usize>,
}

/// The same whatever the order of the recordings.
#[derive(Default)]
pub struct IdCounts {
    /// By map and id.
    recordings: FxHashMap<(Symbol, EntityId), usize>,
    /// By map, id and kind.
    starts: FxHashMap<(Symbol, EntityId, Symbol), Starts>,
    attributes: FxHashMap<Symbol, Holders>,
}

#[derive(Default)]
pub struct Identities {
    lasting: FxHashSet<(Symbol, EntityId)>,
    /// The attributes that are ids by another name, each with those of its words that recur.
    aliases: FxHashMap<Symbol, FxHashSet<Symbol>>,
}

impl IdCounts {
    pub fn add(&mut self, recording: &Recording) {
        let (map, mut seen) = (recording.header.map, FxHashSet::default());
        for change in recording.ticks.iter().flat_map(|tick| &tick.set) {
            let Some((kind, place)) = change.kind.zip(change.position) else { continue };
            if !seen.insert(change.id) {
                continue;
            }
            *self.recordings.entry((map, change.id)).or_default() += 1;
            let new = Starts { corners: [place; 2], recordings: 0 };
            let Starts { corners: [low, high], recordings } =
                self.starts.entry((map, change.id, kind)).or_insert(new);
            *low = Point::new(low.x.min(place.x), low.y.min(place.y));
            *high = Point::new(high.x.max(place.x), high.y.max(place.y));
            *recordings += 1;
            for (name, value) in change.attributes.iter() {
                let holders = self.attributes.entry(name).or_default();
                holders.count += 1;
                holders.own_ids += usize::from(value == Value::Number(change.id.0.into()));
                if let Value::Symbol(word) = value {
                    *holders.words.entry(word).or_default() += 1;
                }
            }
        }
    }

    /// An id lasts if it is in several recordings of a map, and always starts as the same kind in the
    /// same place. `near` tells how far apart two places of a map may be and count as one.
    pub fn finish(self, near: impl Fn(Symbol) -> f32) -> Identities {
        let (mut lasting, mut by_kind) = (Vec::new(), FxHashMap::<_, [usize; 2]>::default());
        for (&(map, id, kind), Starts { corners: [low, high], recordings }) in &self.starts {
            let all = self.recordings[&(map, id)];
            if all > 1 {
                let lasts = *recordings == all && low.distance(*high) <= near(map);
                let [lasted, recurred] = by_kind.entry((map, kind)).or_default();
                (*lasted, *recurred) = (*lasted + usize::from(lasts), *recurred + 1);
                lasting.extend(lasts.then_some((map, id, kind)));
            }
        }
        lasting.retain(|&(map, _, kind)| {
            let [lasted, recurred] = by_kind[&(map, kind)];
            lasted as f64 >= LEAST_SHARE_LASTING * recurred as f64
        });
        let alias = |(name, Holders { count, own_ids, mut words }): (Symbol, Holders)| {
            let different = words.len();
            words.retain(|_, holders| *holders > 1);
            let unique = own_ids + different - words.len();
            (count >= FEWEST_HOLDERS && 2 * unique > count)
                .then(|| (name, words.into_keys().collect()))
        };
        let lasting = lasting.into_iter().map(|(map, id, _)| (map, id)).collect();
        Identities { lasting, aliases: self.attributes.into_iter().filter_map(alias).collect() }
    }
}

impl Identities {
    /// Whether the feature will mean the same in another match.
    pub fn lasts(&self, feature: Feature) -> bool {
        match (feature.family, feature.detail) {
            (_, Detail::Entity(id)) => self.lasting.contains(&(feature.name, id)),
            (Family::Own | Family::Target, detail) => self.aliases.get(&feature.name).is_none_or(
                |recurring| matches!(detail, Detail::Word(word) if recurring.contains(&word)),
            ),
            _ => true,
        }
    }
}
