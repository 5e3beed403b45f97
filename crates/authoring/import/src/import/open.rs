//! From files to tables whose columns have their meanings.

use std::collections::BTreeSet;

use playalike_output::Monitor;
use playalike_scene::Problem;
use playalike_sheet::{Input, Sheet};
use rayon::prelude::*;

use super::findings::Findings;
use super::limits::MAX_NAMES;
use super::table::Table;
use super::{alike, propose};
use crate::formats;
use crate::mapping::{Field, Mapping, Role, TableMapping};

/// What a file that may be anything turns out to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Contents {
    NoTable,
    OtherTable,
    States,
}

pub fn contents_of(input: Input) -> Contents {
    let of_sheet = |sheet: Sheet| match propose::guess_role(&sheet) {
        _ if formats::wide::Layout::of(&sheet).is_some() => Contents::States,
        Some(Role::States) if propose::is_timed(&sheet) => Contents::States,
        Some(role) if role != Role::Controls || propose::is_timed(&sheet) => Contents::OtherTable,
        _ => Contents::NoTable,
    };
    let is_json = input.file.to_string_lossy().to_lowercase().contains(".json");
    match formats::open(input) {
        Ok(sheets) => sheets.into_iter().map(of_sheet).max().unwrap_or(Contents::NoTable),
        // It is a log with a fault, which the import then names.
        Err(problem) if is_json && problem.line.is_some() => Contents::OtherTable,
        Err(_) => Contents::NoTable,
    }
}

pub fn tables(
    inputs: Vec<Input>,
    mapping: &mut Mapping,
    findings: &mut Findings,
    monitor: &Monitor,
) -> Result<Vec<Table>, Problem> {
    let opened: Vec<_> = monitor.progress("Opening the tables", inputs.len(), |progress| {
        inputs.into_par_iter().map(formats::open).inspect(|_| progress()).collect()
    })?;
    let sheets = opened.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten();
    let proposed = alike::propose(sheets.collect(), mapping, findings)?;
    let mut attributes = BTreeSet::new();
    for (sheet, table) in &proposed {
        attributes.extend(table.keep.iter().filter(|_| table.holds == Some(Role::States)));
        if attributes.len().max(table.keep.len()) > MAX_NAMES {
            let cause = format!("the columns to keep are over the limit of {MAX_NAMES}");
            return Err(sheet
                .fault(&sheet.header, cause)
                .hint("move some to `ignore` in the mapping"));
        }
    }
    let has_ids = |table: &TableMapping| {
        table.holds == Some(Role::States) && table.columns.contains_key(&Field::Entity)
    };
    let is_of_one_player = !proposed.iter().any(|(_, table)| has_ids(table));
    let tables: Vec<_> = proposed
        .into_par_iter()
        .map(|(sheet, table)| Table::new(sheet, &table, mapping, is_of_one_player))
        .collect();
    let mut tables: Vec<Table> = tables.into_iter().collect::<Result<_, _>>()?;
    tables
        .sort_by(|left, right| (left.role, &left.sheet.file).cmp(&(right.role, &right.sheet.file)));
    Ok(tables)
}
