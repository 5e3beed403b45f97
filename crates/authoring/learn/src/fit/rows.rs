//! Samples as rows of cues.

use std::hash::{Hash, Hasher};

use playalike_tree::choice::{Cue, Group};
use rustc_hash::{FxHashMap, FxHasher};

use super::table::{Row, Table};

/// Whose weights a row's cues bear on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Bearing {
    Group(Group),
    /// The group's, and those of any candidate.
    Candidate(Group),
}

/// A row's cues. Most candidates look just like an earlier one, and then share its row.
#[derive(PartialEq)]
struct Readings<'a> {
    /// Kept, since a growing map hashes its keys again and again.
    hash: u64,
    cues: &'a [(Cue, f32)],
}

impl<'a> Readings<'a> {
    fn new(cues: &'a [(Cue, f32)]) -> Self {
        let mut hasher = FxHasher::default();
        cues.iter().for_each(|(cue, amount)| (cue, amount.to_bits()).hash(&mut hasher));
        Self { hash: hasher.finish(), cues }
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
    cue_index: FxHashMap<Cue, usize>,
    /// In the order of their first use, so that sums do not depend on any hash.
    cues: Vec<(Cue, Vec<(u32, f32)>)>,
}

#[derive(Default)]
pub struct Rows<'a> {
    block_index: FxHashMap<Bearing, u32>,
    blocks: Vec<Block<'a>>,
}

pub type CueFilter<'a> = dyn Fn(Cue) -> bool + Sync + 'a;

impl<'a> Rows<'a> {
    pub fn add(&mut self, bearing: Bearing, readings: &'a [(Cue, f32)]) -> Row {
        let block = *self.block_index.entry(bearing).or_insert_with(|| {
            let (rows, uses, cue_index, cues) = Default::default();
            self.blocks.push(Block { bearing, rows, uses, cue_index, cues });
            self.blocks.len() as u32 - 1
        });
        let Block { rows, uses, cue_index, cues, .. } = &mut self.blocks[block as usize];
        let index = *rows.entry(Readings::new(readings)).or_insert_with(|| {
            let row = uses.len() as u32;
            uses.push(0);
            for &(cue, amount) in readings.iter().filter(|(_, amount)| *amount != 0.0) {
                let place = cue_index.get(&cue).copied().unwrap_or_else(|| {
                    cue_index.insert(cue, cues.len());
                    cues.push((cue, Vec::new()));
                    cues.len() - 1
                });
                cues[place].1.push((row, amount));
            }
            row
        });
        uses[index as usize] += 1;
        Row { block, index }
    }

    pub fn into_table(self, may_use: &CueFilter<'_>) -> Table {
        let mut table = Table::default();
        for Block { bearing, uses, cues, .. } in self.blocks {
            let groups = match bearing {
                Bearing::Group(group) => &[group][..],
                Bearing::Candidate(group) => &[Group::Any, group],
            };
            table.add_block(groups, &uses, cues.into_iter().filter(|&(cue, _)| may_use(cue)));
        }
        table
    }
}
