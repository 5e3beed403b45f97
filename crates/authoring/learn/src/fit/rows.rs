//! Samples as rows of features.

use std::hash::{Hash, Hasher};

use playalike_tree::choice::{Feature, Group};
use rustc_hash::{FxHashMap, FxHasher};

use super::table::{Row, Table};

/// Whose weights a row's features bear on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Bearing {
    Group(Group),
    /// The group's, and those of any candidate.
    Candidate(Group),
}

/// A row's features. Most candidates look just like an earlier one, and then share its row.
#[derive(PartialEq)]
struct Readings<'a> {
    /// Kept, since a growing map hashes its keys again and again.
    hash: u64,
    features: &'a [(Feature, f32)],
}

impl<'a> Readings<'a> {
    fn new(features: &'a [(Feature, f32)]) -> Self {
        let mut hasher = FxHasher::default();
        features.iter().for_each(|(feature, amount)| (feature, amount.to_bits()).hash(&mut hasher));
        Self { hash: hasher.finish(), features }
    }
}

impl Eq for Readings<'_> {}

impl Hash for Readings<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.hash);
    }
}

/// The rows of one bearing.
struct Block<'a> {
    bearing: Bearing,
    rows: FxHashMap<Readings<'a>, u32>,
    /// For each row, how often it was added.
    uses: Vec<u32>,
    feature_index: FxHashMap<Feature, usize>,
    /// In the order of their first use, so that sums do not depend on any hash.
    features: Vec<(Feature, Vec<(u32, f32)>)>,
}

#[derive(Default)]
pub struct Rows<'a> {
    block_index: FxHashMap<Bearing, u32>,
    blocks: Vec<Block<'a>>,
}

pub type FeatureFilter<'a> = dyn Fn(Feature) -> bool + Sync + 'a;

impl<'a> Rows<'a> {
    pub fn add(&mut self, bearing: Bearing, readings: &'a [(Feature, f32)]) -> Row {
        let block = *self.block_index.entry(bearing).or_insert_with(|| {
            let (rows, uses, feature_index, features) = Default::default();
            self.blocks.push(Block { bearing, rows, uses, feature_index, features });
            self.blocks.len() as u32 - 1
        });
        let Block { rows, uses, feature_index, features, .. } = &mut self.blocks[block as usize];
        let index = *rows.entry(Readings::new(readings)).or_insert_with(|| {
            let row = uses.len() as u32;
            uses.push(0);
            for &(feature, amount) in readings.iter().filter(|(_, amount)| *amount != 0.0) {
                let place = feature_index.get(&feature).copied().unwrap_or_else(|| {
                    feature_index.insert(feature, features.len());
                    features.push((feature, Vec::new()));
                    features.len() - 1
                });
                features[place].1.push((row, amount));
            }
            row
        });
        uses[index as usize] += 1;
        Row { block, index }
    }

    pub fn into_table(self, may_use: &FeatureFilter<'_>) -> Table {
        let mut table = Table::default();
        for Block { bearing, uses, features, .. } in self.blocks {
            let groups = match bearing {
                Bearing::Group(group) => &[group][..],
                Bearing::Candidate(group) => &[Group::Any, group],
            };
            let usable = features.into_iter().filter(|&(feature, _)| may_use(feature));
            table.add_block(groups, &uses, usable);
        }
        table
    }
}
