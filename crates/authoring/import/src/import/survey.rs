//! The first pass over the rows: which ids there are, and what each column's cells are.

use std::collections::{BTreeMap, BTreeSet};

use playalike_scene::Problem;
use playalike_sheet::{Decimals, Row, RowState, short_number};
use rustc_hash::FxHashSet;

use super::ImportJob;
use super::cells::{flag, is_null, is_placeholder, key_state};
use super::findings::Findings;
use super::ids::Ids;
use super::limits::MAX_ENTITIES;
use super::scan::scan;
use super::table::{SOLE_PLAYER, Table};
use crate::mapping::{DecimalMark, Field, Mapping, Role};

/// Of different placeholders in one column.
const MOST_PLACEHOLDERS: usize = 32;
/// Of a kept column's different cells, so many tell whether they are ids.
const MOST_EXAMPLES: usize = 1000;

/// What some rows of a table hold.
struct Survey {
    decimals: Decimals,
    columns: Vec<Column>,
    /// Each with the line that first has it.
    ids: Vec<(String, usize)>,
    has_other_values_than_key_states: bool,
}

#[derive(Clone, Default)]
struct Column {
    has_numbers: bool,
    has_words: bool,
    /// What stands for no number, and how often.
    placeholders: BTreeMap<String, usize>,
    /// Of a kept column: its words and, if its name suggests entities, its numbers.
    examples: FxHashSet<String>,
    /// Whether it has a number that is neither an id nor means nobody.
    has_amounts: bool,
}

/// Tells the tables what their cells mean. Gives the ids of the states.
pub fn survey(
    tables: &mut [Table],
    mapping: &mut Mapping,
    findings: &mut Findings,
    job: &ImportJob<'_>,
) -> Result<Ids, Problem> {
    let (mut ids, mut surveys) = (Ids::default(), Vec::from_iter(tables.iter().map(Survey::new)));
    let work = |index: usize, rows: &[Row]| Survey::of(&tables[index], rows, mapping, job.skip_bad);
    let merge = |index: usize, mut more: Survey| {
        let fault = |line, cause| Problem::at(&tables[index].sheet.file, line, cause);
        for (cell, line) in more.ids.drain(..) {
            ids.add(&cell).map_err(|other| {
                fault(
                    line,
                    format!("the ids `{cell}` and `{other}` get the same number; rename one"),
                )
            })?;
            if ids.count() > MAX_ENTITIES {
                let problem = fault(
                    line,
                    format!("the tables are over the limit of {MAX_ENTITIES} entities"),
                );
                return Err(problem.hint(
                    "is this the column of their ids? If so, import fewer matches at a time",
                ));
            }
        }
        surveys[index].merge(more);
        Ok(())
    };
    scan(
        &Vec::from_iter(tables.iter().enumerate()),
        (job.monitor, "Surveying the tables"),
        work,
        merge,
    )?;
    if tables.iter().any(Table::lacks_actors) {
        _ = ids.add(SOLE_PLAYER);
    }
    tables
        .iter_mut()
        .zip(surveys)
        .for_each(|(table, survey)| survey.settle(table, &ids, mapping.decimal));
    let placeholders = || tables.iter().flat_map(|table| table.placeholders.iter().flatten());
    findings
        .leave_out(placeholders().map(|(_, count)| count).sum(), "cells that stand for no number");
    let odd =
        BTreeSet::from_iter(placeholders().map(|it| it.0).filter(|cell| !is_null(cell)).cloned());
    if !odd.is_empty() {
        findings.settle("missing", &mut mapping.missing, || {
            Ok((Vec::from_iter(odd), "they stand among numbers".into()))
        })?;
    }
    Ok(ids)
}

impl Survey {
    fn new(table: &Table) -> Self {
        Self {
            decimals: table.sheet.decimals(),
            columns: Vec::new(),
            ids: Vec::new(),
            has_other_values_than_key_states: false,
        }
    }

    fn of(table: &Table, rows: &[Row], mapping: &Mapping, skip_bad: bool) -> Result<Self, Problem> {
        let (mut survey, mut ids) = (Self::new(table), FxHashSet::default());
        survey.columns.resize(table.sheet.header.cells.len(), Column::default());
        let is_missing = |cell: &str| match &mapping.missing {
            Some(given) => is_null(cell) || given.iter().any(|known| known == cell),
            None => is_null(cell) || is_placeholder(cell),
        };
        let is_ordinary_number = |cell: &str, decimals: Decimals| {
            short_number(cell)
                .is_some_and(|(_, has_point)| !has_point || decimals.is_point_proven())
                && mapping.missing.is_none()
                && !cell.starts_with("-999")
        };
        for row in rows {
            // The second pass counts those that are passed over here.
            if let Err(problem) = table.check_shape(row) {
                if skip_bad || matches!(row.state, RowState::CutOff | RowState::Unterminated) {
                    continue;
                }
                return Err(super::reader::with_way_out(problem));
            }
            for (cell, seen) in
                row.cells.iter().zip(&mut survey.columns).filter(|it| !it.0.is_empty())
            {
                if is_ordinary_number(cell, survey.decimals) {
                    seen.has_numbers = true;
                    continue;
                }
                if is_missing(cell)
                    && (seen.placeholders.len() < MOST_PLACEHOLDERS
                        || seen.placeholders.contains_key(cell))
                {
                    *seen.placeholders.entry(cell.into()).or_default() += 1;
                } else if cell
                    .trim_start_matches(['+', '-', '−', '.', ','])
                    .starts_with(|first: char| first.is_ascii_digit())
                {
                    seen.has_numbers = true;
                } else {
                    seen.has_words = true;
                }
                if cell.bytes().any(|byte| byte == b'.' || byte == b',') {
                    survey.decimals.see(cell);
                }
            }
            for kept in &table.kept {
                let (cell, seen) = (row.cell(kept.column), &mut survey.columns[kept.column]);
                if cell.is_empty()
                    || seen.has_amounts
                        && !kept.suggests_entities
                        && is_ordinary_number(cell, survey.decimals)
                    || seen.examples.contains(cell)
                    || seen.placeholders.contains_key(cell)
                {
                    continue;
                } else if !kept.suggests_entities
                    && !matches!(table.decimals.number(cell), Ok(None))
                {
                    seen.has_amounts = seen.has_amounts || !Ids::means_nobody(cell);
                } else if seen.examples.len() < MOST_EXAMPLES {
                    seen.examples.insert(cell.into());
                }
            }
            let id = table
                .id(row, Field::Entity)
                .filter(|id| table.role == Role::States && ids.insert(*id));
            survey.ids.extend(id.map(|id| (id.into(), row.line)));
            survey.has_other_values_than_key_states |=
                table.cell(row, Field::Value).is_some_and(|cell| key_state(cell).is_none());
        }
        Ok(survey)
    }

    fn merge(&mut self, other: Self) {
        self.decimals.merge(other.decimals);
        self.has_other_values_than_key_states |= other.has_other_values_than_key_states;
        self.columns.resize(other.columns.len(), Column::default());
        for (own, other) in self.columns.iter_mut().zip(other.columns) {
            own.has_numbers |= other.has_numbers;
            own.has_words |= other.has_words;
            own.has_amounts |= other.has_amounts;
            other
                .placeholders
                .into_iter()
                .for_each(|(cell, count)| *own.placeholders.entry(cell).or_default() += count);
            if own.examples.len() < MOST_EXAMPLES {
                own.examples.extend(other.examples);
            }
        }
    }

    fn settle(mut self, table: &mut Table, ids: &Ids, mark: Option<DecimalMark>) {
        self.columns.resize(table.sheet.header.cells.len(), Column::default());
        table.decimals = match mark {
            Some(mark) => Decimals::marked_by(if mark == DecimalMark::Comma { ',' } else { '.' }),
            None => self.decimals,
        };
        table.has_key_states = table.has(Field::Value) && !self.has_other_values_than_key_states;
        for (column, seen) in self.columns.iter_mut().enumerate() {
            let is_numeric = table.kept.iter().any(|it| it.column == column)
                && seen.has_numbers
                && !seen.has_words;
            if !is_numeric && !table.is_measured(column) {
                seen.examples.extend(
                    std::mem::take(&mut seen.placeholders).into_keys().filter(|it| !is_null(it)),
                );
            }
        }
        for kept in &mut table.kept {
            let Column { examples, has_amounts, .. } = &self.columns[kept.column];
            let is_number = |cell: &str| !matches!(table.decimals.number(cell), Ok(None));
            let is_id = |cell: &&String| {
                (kept.suggests_entities || !is_number(cell)) && ids.find(cell).is_some()
            };
            let are_ids =
                !has_amounts && examples.iter().all(|cell| is_id(&cell) || Ids::means_nobody(cell));
            kept.holds_entities = are_ids && examples.iter().any(|cell| is_id(&cell));
            kept.holds_words = kept.holds_entities
                || examples.iter().any(|cell| !is_number(cell) && flag(cell).is_none());
        }
        if self.columns.iter().any(|it| !it.placeholders.is_empty()) {
            table.placeholders = self.columns.into_iter().map(|it| it.placeholders).collect();
        }
    }
}
