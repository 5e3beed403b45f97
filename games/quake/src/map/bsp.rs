//! IBSP version 38: a table of lumps, each an array of records that refer to one another by index.

use std::io::Read;
use std::path::Path;

use glam::Vec3;
use md4::{Digest, Md4};
use playalike_scene::{Problem, text};

use super::solids::{Bounds, Brush, Contents, Plane, Solids};
use super::{BrushModel, Map, things};

const MAGIC: &[u8] = b"IBSP";
const VERSION: u32 = 38;
const MOST_SIDES: usize = 256;
/// Several times what the game's own limits allow.
const MOST_REFERENCES: usize = 1 << 20;
const MAX_ENTITY_MEGABYTES: usize = 1;
const MOST_THINGS: usize = 8192;

pub const MAX_MEGABYTES: u64 = 64;

/// A lump's name, its place in the table, and the size of its records.
type Lump = (&'static str, usize, usize);
const ENTITIES: Lump = ("entities", 0, 1);
const PLANES: Lump = ("planes", 1, 20);
const NODES: Lump = ("nodes", 4, 28);
const LEAVES: Lump = ("leaves", 8, 28);
const LEAF_BRUSHES: Lump = ("leaves' brushes", 10, 2);
const MODELS: Lump = ("models", 13, 48);
const BRUSHES: Lump = ("brushes", 14, 12);
const SIDES: Lump = ("brushes' sides", 15, 4);

/// Its fields are read by their offsets, which lie within it.
#[derive(Clone, Copy)]
struct Record<'a>(&'a [u8]);

impl Record<'_> {
    fn u32(self, at: usize) -> u32 {
        self.0[at..].first_chunk().copied().map_or(0, u32::from_le_bytes)
    }

    fn short(self, at: usize) -> usize {
        self.0[at..].first_chunk().copied().map_or(0, u16::from_le_bytes).into()
    }
}

struct File<'a> {
    bytes: &'a [u8],
    /// How many more records may be read, so that a file whose nodes form a cycle still ends.
    budget: usize,
}

impl<'a> File<'a> {
    fn lump(&self, (name, place, _): Lump) -> Result<&'a [u8], String> {
        let entry = self.bytes.get(8 + 8 * place..16 + 8 * place).map(Record);
        let lump = entry.and_then(|entry| {
            self.bytes.get(entry.u32(0) as usize..)?.get(..entry.u32(4) as usize)
        });
        lump.ok_or_else(|| format!("it is cut off or damaged: its {name} lie past its end"))
    }

    fn spend(&mut self, records: usize) -> Result<(), String> {
        let too_many = || format!("it is damaged, or has over {MOST_REFERENCES} parts");
        self.budget = self.budget.checked_sub(records).ok_or_else(too_many)?;
        Ok(())
    }

    fn record(&mut self, lump @ (name, _, size): Lump, index: usize) -> Result<Record<'a>, String> {
        self.spend(1)?;
        let record = self.lump(lump)?.chunks_exact(size).nth(index).map(Record);
        record.ok_or_else(|| format!("it is damaged: there is no number {index} among its {name}"))
    }

    fn part(&mut self, index: usize) -> Result<BrushModel, String> {
        let model = self.record(MODELS, index)?;
        let axis = |at: usize| f32::from_bits(model.u32(at)).max(-1e6);
        let corner = |at: usize| Vec3::from([at, at + 4, at + 8].map(|at| axis(at).min(1e6)));
        let brushes = self.brushes_under(model.u32(36))?.into_iter().map(|index| self.brush(index));
        let solids = Solids::new(brushes.collect::<Result<_, _>>()?);
        Ok(BrushModel { solids, bounds: Bounds { low: corner(0), high: corner(12) } })
    }

    fn brushes_under(&mut self, root: u32) -> Result<Vec<usize>, String> {
        let (mut pending, mut brushes) = (vec![root], Vec::new());
        while let Some(child) = pending.pop() {
            // A leaf is referred to by the complement of its index.
            if child.cast_signed() >= 0 {
                let node = self.record(NODES, child as usize)?;
                pending.extend([node.u32(4), node.u32(8)]);
            } else {
                let leaf = self.record(LEAVES, !child as usize)?;
                for listed in leaf.short(24)..leaf.short(24) + leaf.short(26) {
                    brushes.push(self.record(LEAF_BRUSHES, listed)?.short(0));
                }
            }
        }
        brushes.sort_unstable();
        brushes.dedup();
        Ok(brushes)
    }

    fn brush(&mut self, index: usize) -> Result<Brush, String> {
        let brush = self.record(BRUSHES, index)?;
        let (first, count) = (brush.u32(0) as usize, brush.u32(4) as usize);
        if count > MOST_SIDES {
            return Err(format!("brush {index} has over {MOST_SIDES} sides"));
        }
        let plane = |side: usize| {
            let plane = self.record(SIDES, first.saturating_add(side))?.short(0);
            let plane = self.record(PLANES, plane)?;
            match [0, 4, 8, 12].map(|at| f32::from_bits(plane.u32(at))) {
                numbers @ [x, y, z, distance]
                    if numbers.iter().all(|number| number.is_finite()) =>
                {
                    Ok(Plane { normal: Vec3::new(x, y, z), distance })
                }
                _ => Err(format!("brush {index} has a side that is not finite")),
            }
        };
        Ok(Brush::new((0..count).map(plane).collect::<Result<_, _>>()?, Contents(brush.u32(8))))
    }
}

impl Map {
    pub fn read(file: &Path, source: impl Read) -> Result<Self, Problem> {
        let bytes = text::bytes_from(file, source, MAX_MEGABYTES)?;
        parse(&bytes).map_err(|cause| Problem::new(file, cause))
    }
}

fn parse(bytes: &[u8]) -> Result<Map, String> {
    match bytes.strip_prefix(MAGIC).map(|rest| Record(rest).u32(0)) {
        Some(VERSION) => {}
        Some(version) => {
            return Err(format!("it is a map of version {version}, and Quake II's are {VERSION}"));
        }
        None => return Err("this is not a Quake II map in the original IBSP format".into()),
    }
    let mut file = File { bytes, budget: MOST_REFERENCES };
    let count = file.lump(MODELS)?.len() / MODELS.2;
    let entities = file.lump(ENTITIES)?;
    if entities.len() > MAX_ENTITY_MEGABYTES << 20 {
        return Err(format!("its entities are over the limit of {MAX_ENTITY_MEGABYTES} MB"));
    }
    let mut things = things::parse(&String::from_utf8_lossy(entities));
    if things.len() > MOST_THINGS {
        return Err(format!("it is over the limit of {MOST_THINGS} entities"));
    }
    things.retain(|thing| !thing.is_for_campaign());
    // The first model is the world itself.
    let digest = Md4::digest(bytes);
    let map = Map {
        solids: file.part(0)?.solids,
        parts: (1..count).map(|index| file.part(index)).collect::<Result<_, _>>()?,
        things,
        checksum: digest.as_chunks().0.iter().fold(0, |all, &word| all ^ i32::from_le_bytes(word)),
    };
    // Any number of things may have one shape, and finding the way takes a copy for each.
    let shapes = map.things.iter().filter_map(|thing| map.shape_of(thing));
    shapes.map(|part| part.solids.size()).try_for_each(|records| file.spend(records))?;
    Ok(map)
}
