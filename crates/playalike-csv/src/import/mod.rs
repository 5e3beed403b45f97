//! From tables to recordings, in stages: their columns, their rows, the game's conventions, the ticks.

mod budget;
mod clock;
mod conventions;
mod ids;
mod log;
mod maker;
pub(crate) mod names;
mod propose;
mod suspicions;
pub(crate) mod table;
mod terrain;
mod timeline;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use playalike_scene::Problem;
use playalike_scene::recording::{Recording, Source};
use playalike_sheet::Sheet;

use crate::mapping::{Field, Mapping, Role, TableMapping, Up, spelled};
use budget::Budget;
use clock::Clock;
use ids::Ids;
use log::Reader;
use maker::Maker;
use table::Table;

/// Of all the tables together, as is the next.
pub const MAX_MEGABYTES: u64 = 128;
const MAX_ROWS: usize = 2_000_000;
const MAX_ENTITIES: usize = 250_000;
const MAX_MATCHES: usize = 2000;
/// Of the columns of states that are kept, and of the controls.
const MAX_NAMES: usize = 256;
const FEWER: &str = "import fewer matches at a time";

pub struct Imported {
    pub recordings: Vec<Recording>,
    pub warnings: Vec<Problem>,
}

/// Reads files, each with its text. The mapping is filled in as far as the work gets, even if it then fails.
pub fn import(
    files: Vec<(PathBuf, String)>,
    mapping: &mut Mapping,
    source: Source,
) -> Result<Imported, Problem> {
    let mut tables = open(files, mapping)?;
    let mut warnings = Vec::new();
    let clock = Clock::propose(&tables, mapping, &mut warnings)?;
    let ids = gather_ids(&tables)?;
    tables.iter_mut().for_each(|table| table.find_references(&ids));
    let is_placed = |table: &&Table| {
        table.role == Role::States && (table.has(Field::X) || table.has(Field::Position))
    };
    let Some(states) = tables.iter().filter(is_placed).max_by_key(|table| table.has(clock.field))
    else {
        return Err(Problem::new(
            &tables[0].sheet.file,
            "no table of states has columns that look like `x` and `y`, or `position`",
        )
        .hint("`--propose mapping.toml` writes a mapping to edit; then name it among the files"));
    };
    let mut budget = Budget::default();
    let mut reader = Reader::new(&clock, &ids, &mut budget);
    tables
        .iter()
        .filter(|table| table.role != Role::Terrain)
        .try_for_each(|table| reader.read(table))?;
    let mut logs =
        reader.finish(&mut warnings).map_err(|cause| Problem::new(&states.sheet.file, cause))?;
    logs.retain(|_, log| !(log.tracks.is_empty() && log.actions.is_empty()));
    conventions::settle(&mut logs, states, &ids, mapping, &mut warnings)?;
    let mut terrains = BTreeMap::new();
    for table in tables.iter().filter(|table| table.role == Role::Terrain) {
        terrains.extend(terrain::read(table, mapping.up.unwrap_or(Up::Z), &mut budget)?);
    }
    if logs.values().any(|log| log.game.is_none()) {
        mapping.game.get_or_insert_with(|| "game".into());
    }
    let player_kinds =
        mapping.player_kinds.iter().flatten().map(|kind| kind.to_ascii_lowercase()).collect();
    let mut maker = Maker {
        file: &states.sheet.file,
        ids: &ids,
        mapping,
        terrains,
        player_kinds,
        source,
        warnings,
        budget,
    };
    let made = logs.iter().filter_map(|(name, log)| maker.recording(name, log).transpose());
    let recordings: Vec<Recording> = made.collect::<Result<_, _>>()?;
    if recordings.is_empty() || logs.values().all(|log| log.actors().next().is_none()) {
        let problem =
            Problem::new(maker.file, "no entity of this table takes an action or works a control");
        return Err(problem.hint(
            "name a table of actions too, whose actors and matches are spelled as they are here",
        ));
    }
    if recordings.iter().any(|recording| recording.header.terrain.is_none()) {
        let problem = Problem::new(
            maker.file,
            "no table gives the terrain, so every detour around a wall will be learned as hesitation",
        );
        maker.warnings.push(
            problem.hint("add a table of walls or, if there are none, pass --set open_ground=true"),
        );
    }
    Ok(Imported { recordings, warnings: maker.warnings })
}

fn open(files: Vec<(PathBuf, String)>, mapping: &mut Mapping) -> Result<Vec<Table>, Problem> {
    let sheets: Vec<Sheet> = files
        .into_iter()
        .map(|(file, text)| Sheet::open(&file, &text))
        .collect::<Result<_, _>>()?;
    let proposed = propose::propose(sheets, mapping)?;
    mapping.tables = propose::merged(proposed.iter().map(|(_, table)| table));
    proposed.iter().try_for_each(|(sheet, table)| propose::check(sheet, table))?;
    check_size(&proposed)?;
    let tables = proposed.into_iter().map(|(sheet, table)| Table::new(sheet, &table, mapping));
    let mut tables: Vec<Table> = tables.collect::<Result<_, _>>()?;
    tables
        .sort_by(|left, right| (left.role, &left.sheet.file).cmp(&(right.role, &right.sheet.file)));
    name_matches_by_file(&mut tables)?;
    Ok(tables)
}

/// A file that is read as two tables counts twice.
fn check_size(tables: &[(Sheet, TableMapping)]) -> Result<(), Problem> {
    let (mut rows, mut attributes) = (0, BTreeSet::new());
    for (sheet, table) in tables {
        rows += sheet.row_count;
        if rows > MAX_ROWS {
            let cause = format!("with this one, the tables are over the limit of {MAX_ROWS} rows");
            return Err(Problem::new(&sheet.file, cause).hint(FEWER));
        }
        attributes.extend(table.keep.iter().filter(|_| table.holds == Some(Role::States)));
        if attributes.len().max(table.keep.len()) > MAX_NAMES {
            let cause = format!("the columns to keep are over the limit of {MAX_NAMES}");
            return Err(sheet
                .fault(&sheet.header, cause)
                .hint("move some to `ignore` in the mapping"));
        }
    }
    Ok(())
}

/// Several tables of actions without a column for the match are a match each, and so are the
/// tables whose paths differ from theirs only by the word for what they hold.
fn name_matches_by_file(tables: &mut [Table]) -> Result<(), Problem> {
    let name = |table: &Table| {
        let stem = table.sheet.file.file_stem().unwrap_or_default().to_string_lossy();
        let folder = table
            .sheet
            .file
            .parent()
            .and_then(Path::file_name)
            .unwrap_or_default()
            .to_string_lossy();
        let words = stem
            .split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| names::role_in(word).is_none());
        Some(Vec::from_iter(words).join("-")).filter(|own| !own.is_empty()).unwrap_or(folder.into())
    };
    let is_timed = |table: &&Table| table.has(Field::Time) || table.has(Field::Tick);
    let unnamed = |table: &&Table| !table.has(Field::Match) && is_timed(table);
    let matches: BTreeSet<String> = tables
        .iter()
        .filter(unnamed)
        .filter(|table| table.role == Role::Actions)
        .map(name)
        .collect();
    for table in tables.iter_mut().filter(|table| matches.len() > 1 && !table.has(Field::Match)) {
        table.only_match = Some(name(table)).filter(|name| matches.contains(name));
    }
    let has_matches =
        matches.len() > 1 || tables.iter().filter(is_timed).any(|table| table.has(Field::Match));
    match tables.iter().filter(unnamed).find(|table| has_matches && table.only_match.is_none()) {
        Some(table) => {
            let cause = format!(
                "other tables are of several matches, and nothing tells to which these {} belong",
                spelled(table.role)
            );
            Err(table.sheet.fault(&table.sheet.header, cause).hint(
                "give it a column `match`, or say in the mapping which of its columns that is",
            ))
        }
        None => Ok(()),
    }
}

fn gather_ids(tables: &[Table]) -> Result<Ids, Problem> {
    let mut ids = Ids::default();
    for table in tables.iter().filter(|table| table.role == Role::States) {
        for row in table.sheet.rows() {
            let cell = table.required(&row, Field::Entity)?;
            ids.add(cell).map_err(|other| {
                table.sheet.fault(
                    &row,
                    format!("the ids `{cell}` and `{other}` get the same number; rename one"),
                )
            })?;
            if ids.count() > MAX_ENTITIES {
                let cause = format!("the tables are over the limit of {MAX_ENTITIES} entities");
                return Err(table
                    .sheet
                    .fault(&row, cause)
                    .hint("is this the column of their ids?"));
            }
        }
    }
    Ok(ids)
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}
