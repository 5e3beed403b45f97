//! From tables to recordings, in stages: their columns, their rows, the game's conventions, the
//! ticks, the names. A stage keeps a guess that the data confirms, and otherwise names the setting.

mod anonymize;
mod budget;
pub(crate) mod cells;
mod checks;
mod clock;
mod columns;
mod conventions;
mod durations;
mod facing;
mod findings;
mod ids;
mod key_presses;
mod log;
mod matches;
mod medians;
pub(crate) mod names;
mod outcomes;
mod players;
mod presence;
mod propose;
mod reader;
mod recording_builder;
mod removals;
mod table;
mod terrain;
mod ticks;
mod timeline;
mod up_axis;
mod walls_check;

use std::collections::BTreeSet;
use std::path::PathBuf;

use playalike_privacy::Pseudonyms;
use playalike_scene::Problem;
use playalike_scene::recording::{Recording, Source};
use playalike_sheet::Sheet;

pub use findings::Findings;

use crate::mapping::{Field, Mapping, Role, TableMapping, UNNAMED_GAME};
use anonymize::Anonymizer;
use budget::{Budget, FEWER, MAX_ENTITIES, MAX_NAMES, MAX_ROWS};
use checks::Checker;
use clock::Clock;
use ids::Ids;
use log::Log;
use players::PlayerFinder;
use reader::Reader;
use recording_builder::RecordingBuilder;
use table::Table;

/// Of all the tables together.
pub const MAX_MEGABYTES: u64 = 128;

pub struct Imported {
    pub recordings: Vec<Recording>,
    pub findings: Findings,
}

/// Reads files, each with its text. The mapping is filled in as far as the work gets, even if it then fails.
pub fn import(
    files: Vec<(PathBuf, String)>,
    mapping: &mut Mapping,
    source: Source,
    pseudonyms: &Pseudonyms,
) -> Result<Imported, Problem> {
    let (mut findings, mut budget) = (Findings::default(), Budget::default());
    let mut tables = open(files, mapping)?;
    matches::name_by_file(&mut tables, mapping, &mut findings)?;
    let clock = Clock::propose(&tables, mapping, &mut findings)?;
    let ids = gather_ids(&tables)?;
    let main = settle_cells(&mut tables, &ids, mapping, &mut findings)?;
    let (tables, states) = (&tables[..], &tables[main]);

    let mut reader = Reader::new(&clock, &ids, &mut budget, &mut findings);
    for (index, table) in tables.iter().enumerate().filter(|(_, it)| it.role != Role::Terrain) {
        reader.read(table, index)?;
    }
    let mut logs = reader.finish().map_err(|cause| Problem::new(&states.sheet.file, cause))?;
    logs.iter_mut().for_each(presence::align_frames);
    let checker = Checker { tables, states, ids: &ids };
    checker.direction_of_time(&logs, mapping, &mut findings)?;
    checker.times_of_actions(&logs, mapping)?;
    conventions::drop_repeated_actions(&mut logs, mapping, &mut findings);
    conventions::drop_actors_points(&mut logs, tables, &mut findings);
    durations::settle(&mut logs, tables, mapping, &mut findings)?;
    let is_sampled =
        conventions::settle(&mut logs, states.has(Field::Removed), mapping, &mut findings)?;
    PlayerFinder { tables, states, ids: &ids, source }.settle(&mut logs, mapping, &mut findings)?;
    let mut logs = matches::split(logs, is_sampled, states, (mapping, &mut findings, &mut budget))?;
    logs.iter().try_for_each(|log| checker.positions(log, mapping, &mut findings))?;
    checker.speed(&logs, mapping, &findings)?;
    if let Some(turned) =
        tables.iter().find(|it| it.role == Role::States && !it.rotation_heading().is_empty())
    {
        facing::settle(&mut logs, turned, mapping, &mut findings)?;
    }
    let terrains = terrain::read(tables, &logs, (mapping, &mut findings, &mut budget))?;
    if logs.iter().any(|log| log.game.is_none()) {
        mapping.game.get_or_insert_with(|| UNNAMED_GAME.into());
    }

    let ids_are_accounts = names::names_accounts(states.heading(Field::Entity));
    let pseudonyms = Some(pseudonyms).filter(|_| mapping.keep_names != Some(true));
    let mut builder = RecordingBuilder {
        file: &states.sheet.file,
        mapping,
        terrains,
        is_sampled,
        anonymizer: Anonymizer::new(&logs, &ids, pseudonyms, ids_are_accounts),
        findings: &mut findings,
        budget,
        strays: 0,
    };
    let made = logs.iter().filter_map(|log| builder.recording(log).transpose());
    let mut recordings: Vec<Recording> = made.collect::<Result<_, _>>()?;
    let RecordingBuilder { anonymizer, strays, .. } = builder;
    if recordings.is_empty() || logs.iter().flat_map(Log::actors).next().is_none() {
        let cause = "no entity of this table takes an action or works a control";
        return Err(Problem::new(&states.sheet.file, cause).hint(
            "name a table of actions too, whose actors and matches are spelled as they are here",
        ));
    }
    checker.presence_at_actions(strays, logs.iter().map(|log| log.actions.len()).sum(), mapping)?;
    anonymizer.finish(&mut recordings, mapping, &mut findings)?;
    if recordings.iter().any(|recording| recording.header.terrain.is_none()) {
        let cause = "no table gives the terrain, so `learn` will refuse play that shows detours";
        let hint = "add a table of walls or, if there are none, pass --set open_ground=true";
        findings.warnings.push(Problem::new(&states.sheet.file, cause).hint(hint));
    }
    Ok(Imported { recordings, findings })
}

/// Tells the tables what their ids, placeholders and axes mean. Gives the main table of states.
fn settle_cells(
    tables: &mut [Table],
    ids: &Ids,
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
    let up = findings.settle("up", &mut mapping.up, || {
        up_axis::guess(&Vec::from_iter(placed.iter().map(|it| it.1)))
    })?;
    let placeholders = || tables.iter().flat_map(Table::placeholders);
    findings
        .leave_out(placeholders().map(|(_, count)| count).sum(), "cells that stand for no number");
    let odd = BTreeSet::from_iter(
        placeholders().map(|it| it.0).filter(|cell| !cells::is_null(cell)).cloned(),
    );
    if !odd.is_empty() {
        let reason = "they stand among numbers".into();
        findings.settle("missing", &mut mapping.missing, || Ok((Vec::from_iter(odd), reason)))?;
    }
    for table in tables {
        table.up = up;
        table.find_references(ids);
    }
    Ok(main)
}

fn open(files: Vec<(PathBuf, String)>, mapping: &mut Mapping) -> Result<Vec<Table>, Problem> {
    let opened = files.into_iter().map(|(file, text)| Sheet::open(&file, &text));
    let sheets: Vec<Sheet> = opened.collect::<Result<_, _>>()?;
    let proposed = propose::propose(sheets, mapping)?;
    mapping.tables = propose::merged(proposed.iter().map(|(_, table)| table));
    proposed.iter().try_for_each(|(sheet, table)| propose::check(sheet, table))?;
    check_size(&proposed)?;
    let tables = proposed.into_iter().map(|(sheet, table)| Table::new(sheet, &table, mapping));
    let mut tables: Vec<Table> = tables.collect::<Result<_, _>>()?;
    tables
        .sort_by(|left, right| (left.role, &left.sheet.file).cmp(&(right.role, &right.sheet.file)));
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

fn gather_ids(tables: &[Table]) -> Result<Ids, Problem> {
    let mut ids = Ids::default();
    for table in tables.iter().filter(|table| table.role == Role::States) {
        for row in table.sheet.rows() {
            let cell = table.required(&row, Field::Entity)?;
            ids.add(cell).map_err(|other| {
                let cause =
                    format!("the ids `{cell}` and `{other}` get the same number; rename one");
                table.sheet.fault(&row, cause)
            })?;
            if ids.count() > MAX_ENTITIES {
                let cause = format!("the tables are over the limit of {MAX_ENTITIES} entities");
                let hint = "is this the column of their ids?";
                return Err(table.sheet.fault(&row, cause).hint(hint));
            }
        }
    }
    Ok(ids)
}
