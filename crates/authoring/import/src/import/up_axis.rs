//! Which axis points up. Entities go much further along the ground than up and down.

use playalike_scene::Problem;
use rustc_hash::FxHashMap;

use super::columns::MANY_ROWS;
use super::findings::Findings;
use super::table::Table;
use crate::angles::Up;
use crate::mapping::{Field, Mapping, Role};

const CLEAR_LEAD: f32 = 2.0;

/// The lowest and the highest that y and z have been.
#[derive(Default)]
struct Extent([Option<(f32, f32)>; 2]);

impl Extent {
    fn add(&mut self, axes: [Option<f32>; 2]) {
        for (range, axis) in self.0.iter_mut().zip(axes) {
            let widened =
                |axis: f32| range.map_or((axis, axis), |it| (it.0.min(axis), it.1.max(axis)));
            *range = axis.map(widened).or(*range);
        }
    }

    fn lengths(&self) -> [f32; 2] {
        self.0.map(|range| range.map_or(0.0, |(low, high)| high - low))
    }
}

/// Tells the tables. Gives the index of the main table of states.
pub fn settle(
    tables: &mut [Table],
    mapping: &mut Mapping,
    findings: &mut Findings,
) -> Result<usize, Problem> {
    let is_placed = |table: &Table| {
        table.role == Role::States && (table.has(Field::X) || table.has(Field::Position))
    };
    let mut placed =
        Vec::from_iter(tables.iter().enumerate().filter(|(_, table)| is_placed(table)));
    placed.sort_by_key(|(_, table)| !table.is_timed());
    let Some(&(main, _)) = placed.first() else {
        let cause = "no table of states has columns that look like `x` and `y`, or `position`";
        let hint =
            "`--propose mapping.toml` writes a mapping to edit; then name it among the files";
        return Err(Problem::new(&tables[0].sheet.file, cause).hint(hint));
    };
    let up = findings
        .settle("up", &mut mapping.up, || guess(&Vec::from_iter(placed.iter().map(|it| it.1))))?;
    tables.iter_mut().for_each(|table| table.up = up);
    Ok(main)
}

/// From the tables of states that have positions.
fn guess(states: &[&Table]) -> Result<(Up, String), Problem> {
    let (mut of_each, mut of_all) = (FxHashMap::<_, Extent>::default(), Extent::default());
    let is_flat = |table: &Table| table.has(Field::X) && table.has(Field::Y) != table.has(Field::Z);
    let rows = states
        .iter()
        .filter(|it| !is_flat(it))
        .flat_map(|table| table.sheet.sample(MANY_ROWS).map(move |row| (table, row)));
    for (table, row) in rows.take(MANY_ROWS) {
        let [_, y, z] = table.coordinates(&row).unwrap_or_default()[..] else { continue };
        let owner = [Field::Match, Field::Entity].map(|it| table.cell(&row, it).map(String::from));
        of_each.entry((&table.sheet.file, owner)).or_default().add([y, z]);
        of_all.add([y, z]);
    }
    if of_each.is_empty() {
        let up = if states[0].has(Field::Z) { Up::Y } else { Up::Z };
        return Ok((up, "positions have only the two axes of the ground".into()));
    }
    let sum = |axis: usize| {
        let mut lengths = Vec::from_iter(of_each.values().map(|extent| extent.lengths()[axis]));
        lengths.sort_by(f32::total_cmp);
        lengths.into_iter().sum::<f32>()
    };
    // If nothing moves along either, where things stand still tells.
    let [y, z] =
        Some([sum(0), sum(1)]).filter(|&sums| sums != [0.0; 2]).unwrap_or(of_all.lengths());
    let reason = format!("entities range over {y:.1} along y, and {z:.1} along z");
    if y >= CLEAR_LEAD * z {
        Ok((Up::Z, reason))
    } else if z >= CLEAR_LEAD * y {
        Ok((Up::Y, reason))
    } else {
        Err(states[0]
            .fault("entities go about as far along y as along z, so either could point up")
            .hint("pass --set up=y, as for Unity and Godot, or --set up=z, as for Unreal"))
    }
}
