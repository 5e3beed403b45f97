//! What a game's scenes hold: its kinds, their attributes, and the values that those take.

use std::collections::{BTreeMap, BTreeSet};

use playalike_scene::{EntityId, Point, Scene, Symbol, Value};

/// With more, an attribute is an amount or free text, and no set of states.
const MOST_STATES: usize = 12;
/// Of a kind in a crowded scene, so many stand for all.
const MOST_COUNTED: usize = 64;

#[derive(Default)]
pub struct Census {
    pub kinds: BTreeMap<Symbol, Kind>,
    /// Where each entity was last seen. Only for one recording.
    places: BTreeMap<EntityId, Point>,
}

#[derive(Default)]
pub struct Kind {
    /// In one scene.
    pub most: usize,
    /// Whether their number changes during a match.
    pub comes_and_goes: bool,
    pub attributes: BTreeMap<Symbol, Values>,
    sightings: usize,
    moves: usize,
}

/// What one attribute of one kind has held.
#[derive(Default)]
pub struct Values {
    pub count: usize,
    pub has_flags: bool,
    pub has_entities: bool,
    has_fractions: bool,
    words: BTreeSet<Symbol>,
    whole_numbers: BTreeSet<i64>,
    /// The lowest and the highest number, each with how often it was seen.
    pub extremes: Option<[(f64, usize); 2]>,
}

impl Census {
    pub fn add(&mut self, scene: &Scene) {
        let (mut counts, is_first) = (BTreeMap::new(), self.kinds.is_empty());
        for entity in scene.entities() {
            let count = counts.entry(entity.kind()).or_insert(0);
            *count += 1;
            if *count <= MOST_COUNTED {
                let (kind, place) =
                    (self.kinds.entry(entity.kind()).or_default(), entity.pose.position);
                kind.sightings += 1;
                kind.moves += usize::from(
                    self.places.insert(entity.id(), place).is_some_and(|it| it != place),
                );
                for (name, value) in entity.attributes.iter() {
                    kind.attributes.entry(name).or_default().add(value);
                }
            }
        }
        for (name, kind) in &mut self.kinds {
            let count = counts.get(name).copied().unwrap_or(0);
            kind.comes_and_goes |= !is_first && count != kind.most;
            kind.most = kind.most.max(count);
        }
    }

    /// Frees what only served to count one recording.
    pub fn finish(self) -> Self {
        Self { places: BTreeMap::new(), ..self }
    }

    pub fn merge(&mut self, other: Self) {
        for (name, theirs) in other.kinds {
            let kind = self.kinds.entry(name).or_default();
            kind.most = kind.most.max(theirs.most);
            kind.comes_and_goes |= theirs.comes_and_goes;
            kind.sightings += theirs.sightings;
            kind.moves += theirs.moves;
            for (name, values) in theirs.attributes {
                kind.attributes.entry(name).or_default().merge(&values);
            }
        }
    }

    /// Of an attribute, over several kinds.
    pub fn values<'a>(
        &self,
        kinds: impl IntoIterator<Item = &'a Symbol>,
        attribute: Symbol,
    ) -> Values {
        let mut all = Values::default();
        let each =
            kinds.into_iter().filter_map(|kind| self.kinds.get(kind)?.attributes.get(&attribute));
        each.for_each(|values| all.merge(values));
        all
    }

    pub fn attributes<'a>(&self, kinds: impl IntoIterator<Item = &'a Symbol>) -> BTreeSet<Symbol> {
        let known = kinds.into_iter().filter_map(|kind| self.kinds.get(kind));
        known.flat_map(|kind| kind.attributes.keys().copied()).collect()
    }
}

impl Kind {
    pub fn is_mobile(&self) -> bool {
        5 * self.moves > self.sightings
    }
}

impl Values {
    fn add(&mut self, value: Value) {
        self.count += 1;
        match value {
            Value::Flag(_) => self.has_flags = true,
            Value::Entity(_) => self.has_entities = true,
            Value::Symbol(word) => insert_within_limit(&mut self.words, word),
            Value::Number(number) => {
                self.has_fractions |= number.fract() != 0.0;
                insert_within_limit(&mut self.whole_numbers, number as i64);
                self.widen([(number, 1); 2]);
            }
            _ => {}
        }
    }

    fn widen(&mut self, [low, high]: [(f64, usize); 2]) {
        let [own_low, own_high] = self.extremes.get_or_insert([(low.0, 0), (high.0, 0)]);
        let ends = [(own_low.0 > low.0, own_low, low), (own_high.0 < high.0, own_high, high)];
        for (is_beyond, own, new) in ends {
            if is_beyond {
                *own = new;
            } else if own.0 == new.0 {
                own.1 += new.1;
            }
        }
    }

    fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.has_flags |= other.has_flags;
        self.has_entities |= other.has_entities;
        self.has_fractions |= other.has_fractions;
        other.words.iter().for_each(|&it| insert_within_limit(&mut self.words, it));
        other.whole_numbers.iter().for_each(|&it| insert_within_limit(&mut self.whole_numbers, it));
        other.extremes.into_iter().for_each(|extremes| self.widen(extremes));
    }

    /// Its words, if they are few.
    pub fn states(&self) -> Vec<Symbol> {
        self.words.iter().copied().filter(|_| self.words.len() <= MOST_STATES).collect()
    }

    /// Its numbers, if they count a few things, as from 0 to 3.
    pub fn levels(&self) -> Vec<i64> {
        let is_count = self.is_whole() && self.whole_numbers.iter().all(|it| (0..=5).contains(it));
        self.whole_numbers.iter().copied().filter(|_| is_count).collect()
    }

    pub fn is_whole(&self) -> bool {
        self.extremes.is_some() && !self.has_fractions
    }

    pub fn is_amount(&self) -> bool {
        self.extremes.is_some_and(|[low, high]| low.0 < high.0)
    }

    /// Whether each value is one bit, as the tags and layers of engines are.
    pub fn is_bit(&self) -> bool {
        let is_bit = |&number: &i64| number > 0 && number.count_ones() == 1;
        self.is_whole() && self.whole_numbers.len() >= 3 && self.whole_numbers.iter().all(is_bit)
    }
}

/// One more than the limit is kept, to show that it was passed.
fn insert_within_limit<T: Ord>(set: &mut BTreeSet<T>, value: T) {
    if set.len() <= MOST_STATES {
        set.insert(value);
    }
}
